"""Whether real lists and title pages, in manuscripts that pandoc writes, give what they should."""

import json
import shutil
import subprocess
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from io import StringIO
from itertools import cycle
from pathlib import Path
from typing import Any

import ecrf
from benchmarks.accuracy.references import words
from benchmarks.suite.setting import LISTS, Setting, SkipJob
from benchmarks.suite.tables import Table
from training.shared.sources import Row, read_lists

TYPES = ("docx", "odt", "rtf")
HEADERS = "headers/gold.jsonl"
_MAX_LISTS = 90
_PROSE_PARAGRAPHS = 6

Node = dict[str, Any]  # of pandoc's syntax tree


def _inline(text: str, style: str = "") -> list[Node]:
    nodes: list[Node] = [{"t": "Str", "c": text}]
    return [{"t": style, "c": nodes}] if style else nodes


def _paragraphs(texts: Sequence[str]) -> list[Node]:
    return [{"t": "Para", "c": _inline(text)} for text in texts]


def _heading(text: str) -> Node:
    return {"t": "Header", "c": [1, ["", [], []], _inline(text)]}


def _title_page(paper: Row) -> dict[str, Node]:
    """Return the metadata of a title page, on which raised numbers tie the authors to their affiliations."""
    places = paper.get("affiliations", [])
    ties = {each["name"]: each.get("affiliations", []) for each in paper.get("author_details", [])}
    byline = []
    for name in paper["authors"]:
        marks = ",".join(str(index + 1) for index in ties.get(name, []))
        byline += _inline(", " * bool(byline) + name) + _inline(marks, "Superscript") * bool(marks)
    lines = [byline, *(_inline(str(n), "Superscript") + _inline(place) for n, place in enumerate(places, 1))]
    authors = {"t": "MetaList", "c": [{"t": "MetaInlines", "c": line} for line in lines]}
    return {"title": {"t": "MetaInlines", "c": _inline(paper["title"])}, "author": authors}


class _Pandoc:
    """Writes manuscripts."""

    def __init__(self, folder: Path) -> None:
        if not shutil.which("pandoc"):
            raise SkipJob("it needs pandoc: install that, and put it on the PATH")
        self._folder = folder
        self._empty = json.loads(subprocess.check_output(["pandoc", "--to", "json"], input=b""))

    def write(self, file_type: str, blocks: list[Node], paper: Row | None = None) -> Path:
        path = self._folder / f"manuscript.{file_type}"
        tree = json.dumps(self._empty | {"meta": _title_page(paper) if paper else {}, "blocks": blocks})
        subprocess.run(["pandoc", "--standalone", "--from", "json", "-o", path], input=tree.encode(), check=True)
        return path


def _read_papers(setting: Setting) -> list[Row]:
    rows = map(json.loads, (setting.need(HEADERS) / HEADERS).read_text(encoding="utf-8").splitlines())
    return [row for row in rows if row["split"] == setting.split and row.get("abstract")]


def _count_records(parser: ecrf.Extractor, file: Path | StringIO) -> Counter[str]:
    with warnings.catch_warnings(action="ignore", category=ecrf.EcrfWarning):
        results = parser.extract_files([file], on_error=lambda _: None)
        return Counter(json.dumps(result.record, sort_keys=True) for result in results)


def score_lists(setting: Setting) -> Iterator[Table]:
    """Compare each list's records with those of its plain text. The prose around it is that of real abstracts."""
    documents = defaultdict(list)
    for row in read_lists(setting.need(LISTS, HEADERS)):
        if row["split"] == setting.split:
            documents[row["set"], row["document"]].append(row["text"])
    lists = list(documents.values())
    lists = lists[:: -(-len(lists) // setting.size(_MAX_LISTS))]
    pandoc, parser, papers = _Pandoc(setting.folder("manuscripts")), ecrf.load("citation"), _read_papers(setting)
    abstracts = cycle(paper["abstract"] for paper in papers)
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    for texts, paper, file_type in zip(lists, cycle(papers), cycle(TYPES), strict=False):
        wanted, listed = _count_records(parser, StringIO("\n".join(texts))), _paragraphs(texts)
        body = [_heading("Introduction"), *_paragraphs([next(abstracts) for _ in range(_PROSE_PARAGRAPHS)])]
        back = [*_paragraphs([f"Figure 1. {paper['title']}"]), _heading("Appendix"), *_paragraphs([next(abstracts)])]
        trials = {f"alone, .{each}": (each, listed, None) for each in TYPES}
        trials["in a manuscript"] = file_type, [*body, _heading("References"), *listed, *back], paper
        trials["the same, without its heading"] = file_type, body + listed + back, paper
        for name, trial in trials.items():
            found = _count_records(parser, pandoc.write(*trial))
            tallies[name].update(lists=1, works=wanted.total(), same=(found & wanted).total())
            tallies[name].update(others=(found - wanted).total())
    rows = {
        name: {"lists": t["lists"], "works": t["works"], "same record, %": 100 * t["same"] / t["works"]}
        | {"other records": t["others"]}
        for name, t in tallies.items()
    }
    yield Table("Lists in manuscripts, beside their plain text", rows, decimals=2)


def score_headers(setting: Setting) -> Iterator[Table]:
    """Set real papers' titles, authors, affiliations and abstracts in pandoc's styles, and read them back."""
    pandoc, reader, papers = _Pandoc(setting.folder("manuscripts")), ecrf.load("header"), _read_papers(setting)
    papers, rows = papers[: setting.size(len(papers))], {}
    for file_type in TYPES:
        right: Counter[str] = Counter()
        for paper in papers:
            blocks = [_heading("Abstract"), *_paragraphs([paper["abstract"]]), _heading("Introduction")]
            record = next(reader.extract_file(pandoc.write(file_type, blocks, paper))).record
            names = [" ".join(filter(None, map(each.get, ("given", "family")))) for each in record.get("author", [])]
            right["authors"] += list(map(words, names)) == list(map(words, paper["authors"]))
            right.update({key: words(record.get(key, "")) == words(paper[key]) for key in ("title", "abstract")})
        shares = {key: 100 * right[key] / len(papers) for key in ("title", "authors", "abstract")}
        rows[f".{file_type}"] = {"papers": len(papers)} | shares
    yield Table("Headers of manuscripts", rows, "The share of papers whose field is wholly right, in per cent.", 1)
