"""Publication lists on homepages: the titles found, with and without looks, and the time that pages take.

python -m benchmarks.publications DATA [--split train]
"""

import argparse
import json
import time
import warnings
from collections.abc import Callable, Sequence
from difflib import SequenceMatcher
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple

import ecrf
from ecrf.errors import EcrfWarning

SAME = 0.9

Titles = Callable[[Path], list[str]]


class Counts(NamedTuple):
    right: int
    found: int
    wanted: int

    @property
    def f1(self) -> float:
        return 200 * self.right / (self.found + self.wanted)


def rows(data: Path, name: str) -> list[dict[str, Any]]:
    return list(map(json.loads, (data / "homepages" / name).read_text(encoding="utf-8").splitlines()))


def titles_on(page: Path) -> list[str]:
    with warnings.catch_warnings(action="ignore", category=EcrfWarning):
        return [result.record.get("title", "") for result in ecrf.load("citation").extract_file(page)]


def titles_without_looks(page: Path) -> list[str]:
    """The same publications, parsed as plain text."""
    parser = ecrf.load("citation")
    with warnings.catch_warnings(action="ignore", category=EcrfWarning):
        return [parser.extract(result.text).record.get("title", "") for result in parser.extract_file(page)]


def are_same(first: str, second: str) -> bool:
    first, second = ("".join(filter(str.isalnum, title.casefold())) for title in (first, second))
    matcher = SequenceMatcher(None, first, second, autojunk=False)
    return matcher.quick_ratio() >= SAME and matcher.ratio() >= SAME


def count_titles(data: Path, split: str, titles: Titles = titles_on) -> Counts:
    right = found = wanted = 0
    for row in rows(data, "publications.jsonl"):
        if row["split"] == split:
            unpaired = titles(data / "homepages" / row["file"])
            found, wanted = found + len(unpaired), wanted + len(row["titles"])
            for title in row["titles"]:
                if same := [other for other in unpaired if are_same(title, other)]:
                    unpaired.remove(same[0])
                    right += 1
    return Counts(right, found, wanted)


def webqa_recall(data: Path, files: Sequence[str], titles: Titles) -> tuple[int, int]:
    """How many of WebQA's answers are found as titles, and how many there are. "NA" is no answer."""
    hits = []
    for row in rows(data, "webqa_papers.jsonl"):
        if row["file"] in files:
            found = titles(data / "homepages" / row["file"])
            answers = [forms for value in row.values() if isinstance(value, list) for forms in value]
            hits += [
                any(are_same(form, title) for form in forms for title in found)
                for forms in answers
                if forms and "NA" not in forms
            ]
    return sum(hits), len(hits)


def seconds_for(count: int) -> float:
    """CPU time for a page that lists so many publications."""
    item = "<li><a href=p>Sorting {} parcels by weight</a><br>Ann Oake and Bo Elm<br><i>Journal of Parcels</i>, 2020"
    page = f"<html><h2>Publications</h2><ul>{''.join(map(item.format, range(count)))}".encode()
    start = time.process_time()
    list(ecrf.load("citation").extract_file(BytesIO(page)))
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the reading of publication lists.")
    parser.add_argument("data", type=Path, help="the folder that holds homepages/")
    parser.add_argument("--split", choices=("train", "test"), default="test")
    arguments = parser.parse_args()
    files = [row["file"] for row in rows(arguments.data, "gold.jsonl") if row["split"] == arguments.split]
    for name, titles in (("with looks", titles_on), ("without looks", titles_without_looks)):
        counts, (hits, answers) = (
            count_titles(arguments.data, arguments.split, titles),
            webqa_recall(arguments.data, files, titles),
        )
        print(f"{name}: {counts}, F1 {counts.f1:.1f}; WebQA's answers: {hits} of {answers}")
    for count in (1000, 10_000):
        print(f"{count:,} publications: {seconds_for(count):.2f} s")


if __name__ == "__main__":
    main()
