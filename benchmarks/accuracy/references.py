"""Accuracy of the references found in whole PDFs, in their lists and in their footnotes."""

import json
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import ecrf
from benchmarks.suite.setting import Setting
from benchmarks.suite.tables import Cells, Table
from ecrf.text.typography import mend

SAME_REFERENCE = 0.7  # the share of the labelled reference's words that the found one has
MAX_LENGTH_RATIO = 3  # a publisher's XML leaves out addresses and other parts that the page prints
FILES = ("headers/references.jsonl", "headers/whole")
FOOTNOTES = "footnotes/gold.jsonl"
PARTLY_LABELLED = "4930.pdf"  # a volume of 111 pages, most of whose notes have no labels


@dataclass
class Tally:
    """Counts of references, and of the labelled titles among them."""

    labelled: int = 0
    found: int = 0
    right: int = 0
    titles: int = 0
    right_titles: int = 0

    @property
    def f1(self) -> float:
        return 200 * self.right / (self.found + self.labelled)

    @property
    def title_share(self) -> float:
        return 100 * self.right_titles / self.titles


def words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text)).casefold())


def pair_references(found: list[str], labelled: list[dict]) -> dict[int, int]:
    """Map the index of each labelled reference to that of a found one. Each is used once, best pairs first."""
    ours = [(set(tokens), "".join(tokens)) for tokens in map(words, found)]
    pairs = []
    for wanted, reference in enumerate(labelled):
        their = set(words(reference.get("raw") or reference["text"]))
        title = "".join(words(reference.get("title", "")))  # it stands in where the page has "et al." for many names
        pairs += [
            (len(our & their) / len(our | their), wanted, place)
            for place, (our, letters) in enumerate(ours)
            if (len(our & their) >= SAME_REFERENCE * len(their) or (title and title in letters))
            and len(our) <= MAX_LENGTH_RATIO * len(their)
        ]
    places: dict[int, int] = {}
    for _, wanted, place in sorted(pairs, reverse=True):
        if wanted not in places and place not in places.values():
            places[wanted] = place
    return places


def tally_papers(papers: list[dict], folder: Path) -> Tally:
    """Extract each paper's references, and count those that pair with a labelled one."""
    parser, tally = ecrf.load("citation"), Tally()
    for paper in papers:
        try:
            results = list(parser.extract_file(folder / paper["file"]))
        except ecrf.EcrfError:
            results = []
        labelled = paper["references"]
        places = pair_references([mend(result.text) for result in results], labelled)
        tally.labelled += len(labelled)
        tally.found += len(results)
        tally.right += len(places)
        for wanted, reference in enumerate(labelled):
            if "title" in reference:
                title = results[places[wanted]].record.get("title", "") if wanted in places else ""
                tally.titles += 1
                tally.right_titles += "".join(words(title)) == "".join(words(reference["title"]))
    return tally


def read_papers(data: Path, name: str = FILES[0]) -> list[dict]:
    return list(map(json.loads, (data / name).read_text(encoding="utf-8").splitlines()))


def score_papers(papers: list[dict], folder: Path) -> Cells:
    tally = tally_papers(papers, folder)
    return {
        "papers": len(papers),
        "references": tally.labelled,
        "found, F1": tally.f1,
        "titles right": tally.title_share,
    }


def score_references(setting: Setting) -> Iterator[Table]:
    data, rows = setting.need(*FILES), {}
    for split in ("train", "dev", "test") if setting.split == "test" else ("train", "dev"):
        rows[split] = score_papers([paper for paper in read_papers(data) if paper["split"] == split], data / "headers")
    if setting.has(FOOTNOTES):
        papers = read_papers(data, FOOTNOTES)
        labelled = [paper for paper in papers if paper["file"] != PARTLY_LABELLED]
        rows["footnotes"] = score_papers(papers, data / "footnotes")
        rows["footnotes, without the partly labelled volume"] = score_papers(labelled, data / "footnotes")
    yield Table("References of whole PDFs", rows, decimals=1)
