"""Accuracy of the titles found in homepages' publication lists, with and without looks."""

import json
import warnings
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

import ecrf
from benchmarks.accuracy.counts import Counts
from benchmarks.accuracy.homepages import FILES
from benchmarks.suite.setting import Setting
from benchmarks.suite.tables import Table
from ecrf.errors import EcrfWarning

MIN_SIMILARITY = 0.9

Titles = Callable[[Path], list[str]]


def _read_rows(data: Path, name: str) -> list[dict[str, Any]]:
    return list(map(json.loads, (data / "homepages" / name).read_text(encoding="utf-8").splitlines()))


def extract_titles(page: Path) -> list[str]:
    with warnings.catch_warnings(action="ignore", category=EcrfWarning):
        return [result.record.get("title", "") for result in ecrf.load("citation").extract_file(page)]


def titles_without_looks(page: Path) -> list[str]:
    """Find the page's publications, and return the titles that parsing them as plain text gives."""
    parser = ecrf.load("citation")
    with warnings.catch_warnings(action="ignore", category=EcrfWarning):
        return [parser.extract(result.text).record.get("title", "") for result in parser.extract_file(page)]


def is_same_title(first: str, second: str) -> bool:
    first, second = ("".join(filter(str.isalnum, title.casefold())) for title in (first, second))
    matcher = SequenceMatcher(None, first, second, autojunk=False)
    return matcher.quick_ratio() >= MIN_SIMILARITY and matcher.ratio() >= MIN_SIMILARITY


def count_titles(data: Path, split: str, titles: Titles = extract_titles) -> Counts:
    """Pair the titles that `titles` finds on each page of a split with the labelled ones, and count them."""
    right = found = wanted = 0
    for row in _read_rows(data, "publications.jsonl"):
        if row["split"] == split:
            unpaired = titles(data / "homepages" / row["file"])
            found, wanted = found + len(unpaired), wanted + len(row["titles"])
            for title in row["titles"]:
                if same := [other for other in unpaired if is_same_title(title, other)]:
                    unpaired.remove(same[0])
                    right += 1
    return Counts(right, found, wanted)


def webqa_recall(data: Path, files: Sequence[str], titles: Titles) -> tuple[int, int]:
    """Return how many of WebQA's answers are found as titles, and how many there are. "NA" is no answer."""
    hits = []
    for row in _read_rows(data, "webqa_papers.jsonl"):
        if row["file"] in files:
            found = titles(data / "homepages" / row["file"])
            answers = [forms for value in row.values() if isinstance(value, list) for forms in value]
            hits += [
                any(is_same_title(form, title) for form in forms for title in found)
                for forms in answers
                if forms and "NA" not in forms
            ]
    return sum(hits), len(hits)


def score_publications(setting: Setting) -> Iterator[Table]:
    data = setting.need(*FILES, "homepages/publications.jsonl", "homepages/webqa_papers.jsonl")
    split = "test" if setting.split == "test" else "train"  # there is no dev split
    files, table_rows = [row["file"] for row in _read_rows(data, "gold.jsonl") if row["split"] == split], {}
    for name, titles in (("with looks", extract_titles), ("without looks", titles_without_looks)):
        counts, (hits, answers) = count_titles(data, split, titles), webqa_recall(data, files, titles)
        table_rows[name] = {"title F1": counts.f1, **counts._asdict(), "WebQA's answers found": hits, "of": answers}
    yield Table("Publication lists", table_rows, decimals=1)
