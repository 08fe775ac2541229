"""Reads the labelled products, and matches mined tuples to their labels. Training and the benchmarks share this.

A product has a `domain`, its `pages`, and the attributes that are `important`. Each page has `tuples`, which are its
labels, and `neutral` passages, in which a mined tuple is neither right nor wrong. A label has a `feature`, a `value`,
an attribute id `attr`, and a `source`, which is "spec" for a row of a data sheet and "heading" for a title.
"""

import json
import re
import tarfile
import unicodedata
from collections import Counter
from functools import cache
from pathlib import Path
from typing import NamedTuple

GOLD_FILES = ("products/gold.jsonl", "products/public_labels/nba_gold.jsonl")
MIN_SIMILARITY = 0.666


class Row(NamedTuple):
    """A tuple from any method, with the fields of `MinedTuple` that are scored."""

    feature: str | None
    value: str
    attribute: str | None = None
    important: bool = True


def unpack_pages(data: Path, folder: Path, archives=("camera", "phone", "modern", "nba", "nonproduct")) -> Path:
    """Unpack those archives of pages that are not yet in the folder, and return the folder."""
    for name in archives:
        if not (folder / name).exists():
            with tarfile.open(data / "products" / f"{name}.tar.xz") as archive:
                archive.extractall(folder, filter="data")
    return folder


def read_products(data: Path, split: str, *domains: str) -> list[dict]:
    """Read the labelled products of these domains in one split."""
    labelled = [json.loads(line) for file in GOLD_FILES for line in (data / file).read_text("utf-8").splitlines()]
    return [product for product in labelled if product["split"] == split and product["domain"] in domains]


def lexicon_path(data: Path, domain: str) -> Path:
    """Return the path of a domain's lexicon."""
    return data / "products" / "lexicons" / f"{domain}.txt"


@cache
def split_words(text: str | None) -> tuple[str, ...]:
    """Return the words and numbers of a text, in lower case."""
    return tuple(re.findall(r"[^\W\d_]+|\d+", unicodedata.normalize("NFKC", text or "").casefold()))


@cache
def _dice(one: tuple[str, ...], other: tuple[str, ...]) -> float:
    """Return Dice's coefficient of two multisets."""
    if set(one).isdisjoint(other):
        return 0.0
    return 2 * sum((Counter(one) & Counter(other)).values()) / len(one + other)


def label_similarity(row, label: dict) -> float:
    """Score a row against a label, from 0 to 1. In a data sheet, both the name and the value must agree."""
    name, value, gold_name = split_words(row.feature), split_words(row.value), split_words(label["feature"])
    scores = [0.0]
    for gold_value in (label["value"], *label.get("items", ())):
        if by_value := _dice(value, split_words(gold_value)):
            if label["source"] == "spec" and gold_name:
                scores.append(min(by_value, _dice(name, gold_name)))
            else:
                scores += [by_value, _dice(name + value, gold_name + split_words(gold_value))]
    return max(scores)


def match_label(row, labels: list[dict], preferred=()) -> dict | None:
    """Return the label that the row matches best, or None. A tie goes to a label whose attribute is `preferred`."""
    ranked = [(label_similarity(row, label), label["attr"] in preferred, -index) for index, label in enumerate(labels)]
    score, _, index = max(ranked, default=(0, False, 0))
    return labels[-index] if score >= MIN_SIMILARITY else None


def is_neutral(row, passages: list[dict]) -> bool:
    """Return whether one of the passages holds both the row's name and its value."""
    phrases = [f" {' '.join(split_words(text))} " for text in (row.feature, row.value) if split_words(text)]
    return any(
        all(phrase in f" {' '.join(split_words(passage['text']))} " for phrase in phrases) for passage in passages
    )
