"""The citations and DBLP records that a shipped model may learn from, kept apart from those that measure it."""

import hashlib
import json
import lzma
import os
import unicodedata
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from rapidfuzz import fuzz, process

Row = dict[str, Any]

SHIPPABLE_SETS = frozenset({"anystyle-core", "anystyle-good", "grobid"})  # their licences allow a derived model
SHIPPABLE_LICENCES = frozenset({"CC BY", "CC BY 4.0 (this copy: MIT)", "CC0"})
CACHE = Path(__file__).resolve().parents[2] / "build"
SIMILARITY = 90  # per cent
_CITATIONS = Path("citations", "citations.jsonl.xz")
_LISTS = Path("lists", "lists.jsonl.xz")
_DBLP = Path("references", "dblp.jsonl.xz")


def read_citations(data: Path) -> list[Row]:
    """Read every labelled citation, of every set and split."""
    return _read_rows(data / _CITATIONS)


def read_shippable_citations(data: Path) -> list[Row]:
    """Read the training citations whose licence lets a model ship.

    Rows marked `exclude` are left out: they are at least 90% similar to a dev or test citation.
    """
    return [
        row
        for row in read_citations(data)
        if row["set"] in SHIPPABLE_SETS and row["split"] in ("train", "extra") and not row.get("exclude")
    ]


def read_lists(data: Path) -> list[Row]:
    """Read every reference of the tagged reference lists, of every set and split."""
    return _read_rows(data / _LISTS)


def read_shippable_lists(data: Path) -> list[Row]:
    """Read the training references of the lists that are under CC BY or CC0, less those marked `exclude`."""
    return [
        row
        for row in read_lists(data)
        if row["licence"] in SHIPPABLE_LICENCES and row["split"] == "train" and not row.get("exclude")
    ]


def read_dblp(data: Path) -> list[Row]:
    """Read every DBLP record."""
    return _read_rows(data / _DBLP)


def read_training_dblp(data: Path) -> list[Row]:
    """Read the DBLP records, leaving out those whose title is nearly that of a dev or test citation.

    Finding them is slow, so their ids are cached under build/.
    """
    records = read_dblp(data)
    digest = hashlib.sha256()
    for path in (data / _CITATIONS, data / _DBLP, Path(__file__)):  # this file too: it defines "nearly"
        digest.update(path.read_bytes())
    cache = CACHE / f"dblp-dropped-{digest.hexdigest()[:16]}.json"
    if cache.exists():
        dropped = set(json.loads(cache.read_text(encoding="utf-8")))
    else:
        close = find_near_copies([record["title"] for record in records], _held_out_titles(data))
        dropped = {records[index]["id"] for index in close}
        CACHE.mkdir(parents=True, exist_ok=True)
        unfinished = cache.with_suffix(f".{os.getpid()}.tmp")
        unfinished.write_text(json.dumps(sorted(dropped)), encoding="utf-8")
        unfinished.replace(cache)
    return [record for record in records if record["id"] not in dropped]


def find_near_copies(titles: Sequence[str], others: Iterable[str]) -> set[int]:
    """Return the indices of the titles that are at least 90% similar to one of `others`, on letters and digits."""
    queries_by_length = defaultdict(list)
    for query in set(map(_letters_and_digits, others)) - {""}:
        queries_by_length[len(query)].append(query)
    keys = [_letters_and_digits(title) for title in titles]
    order = sorted(range(len(keys)), key=lambda index: len(keys[index]))
    keys = [keys[index] for index in order]

    # The ratio is at most 2 * shorter / (shorter + longer), so only a band of lengths can reach the cutoff.
    close: set[int] = set()
    for length, queries in queries_by_length.items():
        first = bisect_left(keys, length * SIMILARITY // (200 - SIMILARITY), key=len)
        last = bisect_right(keys, length * (200 - SIMILARITY) // SIMILARITY, key=len)
        # The cutoff only saves time. It lies below the limit because it is compared after rounding.
        scores = process.cdist(queries, keys[first:last], scorer=fuzz.ratio, score_cutoff=SIMILARITY - 0.1)
        close.update(order[first + column] for column in (scores.max(axis=0) >= SIMILARITY).nonzero()[0])
    return close


def _held_out_titles(data: Path) -> set[str]:
    titles = set()
    for row in read_citations(data):
        if row["split"] in ("dev", "test"):
            titles.add(row["fields"].get("title", ""))
            titles.update(row["text"][start:end] for start, end, label in row["spans"] if label == "title")
    return titles


def _letters_and_digits(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def _read_rows(path: Path) -> list[Row]:
    with lzma.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]
