"""Readers of the labelled record-linkage sets in DATA/linking, and of DBLP's records."""

import csv
import json
import lzma
import re
import tempfile
import zlib
from collections import defaultdict
from collections.abc import Container, Iterable, Mapping
from pathlib import Path

from ecrf.datatypes import Record
from ecrf.formats.readers import Entry, read_library
from ecrf.formats.readers.vocabulary import csl_type
from ecrf.text.names import split_name

Pair = tuple[Record, Record, bool]

DBLP_PARTS = 16
DBLP_DEV_PART, DBLP_TEST_PART = 1, 15  # No weights are fitted on these.
# DBLP-ACM and DBLP-Scholar are drawn from these, so their test pairs are among their records.
_MEASURED_VENUES = ("conf/sigmod/", "conf/vldb/", "journals/sigmod/", "journals/vldb/", "journals/tods/")
_DBLP_KEYS = {
    **{"title": "title", "venue": "container-title", "volume": "volume", "issue": "issue", "pages": "page"},
    **{"doi": "DOI", "publisher": "publisher", "series": "collection-title"},
}


def read_cora_strings(data: Path, split: str) -> tuple[list[str], list[int]]:
    """Read Cora's references of the "dev" or "test" split, and the cluster of each."""
    lines = (data / "linking" / "cora1879" / "citations.jsonl").read_text(encoding="utf-8").splitlines()
    rows = [row for row in map(json.loads, lines) if row["split"] == split]
    return [row["text"] for row in rows], [row["cluster"] for row in rows]


def read_labelled_pairs(data: Path, name: str) -> list[Pair]:
    """Read the pairs of a split, such as "dblp_scholar/train". A record that is in several pairs is one dict."""
    with lzma.open(data / "linking" / f"{name}.txt.xz", "rt", encoding="utf-8") as lines:
        rows = [line.rstrip("\n").split("\t") for line in lines]
    texts = list(dict.fromkeys((side, row[side]) for row in rows for side in (0, 1)))
    fields = [read_columns(text) for _, text in texts]
    records = dict(zip(texts, import_rows(fields, ("title", "authors", "venue", "year")), strict=True))
    return [(records[0, left], records[1, right], label == "1") for left, right, label in rows]


def read_columns(text: str) -> dict[str, str]:
    """Read one record of a pair, which has the form "COL name VAL value COL ..."."""
    return {name: value.strip().removesuffix(".0") for name, value in _COLUMN.findall(text)}


def read_dblp_groups(data: Path, parts: Container[int]) -> list[list[Record]]:
    """Read the DBLP records whose first authors fall in some of DBLP_PARTS parts, grouped by first author.

    A paper's "event-title" is the whole title of its proceedings.
    """
    groups, titles, parents = defaultdict(list), {}, []
    with lzma.open(data / "references" / "dblp.jsonl.xz", "rt", encoding="utf-8") as lines:
        for row in map(json.loads, lines):
            if row["type"] == "proceedings":
                titles[row["id"]] = row["title"]
            first_author = row["authors"][0] if row["authors"] else row.get("venue", "")
            part = zlib.crc32(first_author.encode()) % DBLP_PARTS
            if part not in parts or row["id"].startswith(_MEASURED_VENUES) or not row["title"]:
                continue
            record = {key: str(row[name]) for name, key in _DBLP_KEYS.items() if row.get(name)}
            record |= {"type": csl_type(row["type"]), "issued": {"date-parts": [[row["year"]]]}}
            for key, names in (("author", row["authors"]), ("editor", [row["editor"]] if "editor" in row else [])):
                if names:
                    record[key] = [split_name(name) for name in names]
            groups[first_author].append(record)
            parents.append((record, row.get("crossref")))
    for record, parent in parents:
        if parent in titles:
            record["event-title"] = titles[parent]
    return list(groups.values())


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
