"""Readers of the labelled record-linkage sets in DATA/linking."""

import csv
import json
import lzma
import re
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path

from ecrf.datatypes import Record
from ecrf.formats.readers import Entry, read_library

Pair = tuple[Record, Record, bool]


def read_cora_strings(data: Path, split: str) -> tuple[list[str], list[int]]:
    """Read Cora's references of the "dev" or "test" split, and the cluster of each."""
    lines = (data / "linking" / "cora1879" / "citations.jsonl").read_text(encoding="utf-8").splitlines()
    rows = [row for row in map(json.loads, lines) if row["split"] == split]
    return [row["text"] for row in rows], [row["cluster"] for row in rows]


def read_dblp_acm_pairs(data: Path, split: str) -> list[Pair]:
    """Read DBLP-ACM's pairs of "train", "valid" or "test". A record that is in several pairs is one dict."""
    with lzma.open(data / "linking" / "dblp_acm" / "pairs" / f"{split}.txt.xz", "rt", encoding="utf-8") as lines:
        rows = [line.rstrip("\n").split("\t") for line in lines]
    texts = list(dict.fromkeys(text for row in rows for text in row[:2]))
    fields = [{name: value.strip() for name, value in _COLUMN.findall(text)} for text in texts]
    records = dict(zip(texts, import_rows(fields, ("title", "authors", "venue", "year")), strict=True))
    return [(records[left], records[right], label == "1") for left, right, label in rows]


def import_rows(rows: Iterable[Mapping[str, str]], columns: Iterable[str]) -> list[Record]:
    """Return the records that importing the rows as a CSV file gives."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "rows.csv")
        with path.open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, list(columns), extrasaction="ignore")
            writer.writeheader()
            writer.writerows(rows)
        return [entry.record for entry in read_library(path) if isinstance(entry, Entry)]


_COLUMN = re.compile(r"COL (\w+) VAL (.*?)(?=COL \w+ VAL |$)")
