"""A header, through every writer, and back as a corpus."""

import csv
import io
import json
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest
from pybtex.database import parse_string

import ecrf
from ecrf.datatypes import Look, Run
from ecrf.formats.corpora import read_corpus

ANN = {"family": "Lee", "given": "Ann", "affiliation": ["Tide Lab, Hull"], "email": ["ann@example.org"]}
HEADER = ecrf.Result(
    kind="header",
    text="Tides <b>\nAnn Lee1, Bo Ray\nPage",
    spans=(ecrf.Span("title", 0, 9), ecrf.Span("author", 10, 17), ecrf.Span("author", 20, 26, 0.5)),
    record={
        "type": "article",
        "title": "Tides <b>",
        "author": [ANN, {"family": "Ray", "given": "Bo"}],
        "abstract": "They rise.",
        "affiliation": ["Tide Lab, Hull", "Sea & Co"],
        "email": ["ann@example.org"],
        "custom": {"arxiv": "1706.03762"},
    },
    confidence=0.5,
    source="paper.pdf",
    runs=(
        Run(0, 9, Look(17.25, bold=True), (100, 50, 200, 70), "O'Neil <&> \ud800"),
        Run(10, 17, Look(), (100, 80, 150, 92)),
        Run(17, 18, Look(8.0, colour=0xFF), (150, 78, 154, 86), raised=True),
        Run(18, 26, Look(), (154, 80, 210, 92)),
        Run(27, 31),
    ),
    page_size=(612.0, 792.0),
)


def test_csl_has_only_csl_keys_and_loses_nothing(written):
    [item] = json.loads(written(HEADER, "csl"))
    assert item.keys() == {"id", "type", "title", "author", "abstract", "custom"}
    assert item["author"][0] == {"family": "Lee", "given": "Ann"}
    assert item["custom"] == {"arxiv": "1706.03762"} | {k: HEADER.record[k] for k in ("affiliation", "email", "author")}


def test_bibtex_and_ris(written):
    [entry] = parse_string(written(HEADER, "bibtex"), "bibtex").entries.values()
    assert list(map(str, entry.persons["author"])) == ["Lee, Ann", "Ray, Bo"]
    assert (entry.fields["affiliation"], entry.fields["abstract"]) == (r"Tide Lab, Hull; Sea \& Co", "They rise.")
    lines = set(written(HEADER, "ris").splitlines())
    assert {"AU  - Lee, Ann", "AD  - Tide Lab, Hull", "AD  - Sea & Co", "N1  - email: ann@example.org"} <= lines


def test_csv_and_text_tie_each_author_to_their_details(written):
    details = "Lee, Ann | affiliation: Tide Lab, Hull | email: ann@example.org"
    [row] = csv.DictReader(io.StringIO(written(HEADER, "csv")))
    assert (row["author-details"], row["abstract"], row["source"]) == (details, "They rise.", "paper.pdf")
    assert details in written(HEADER, "text")


def test_the_report_draws_each_labelled_piece_in_its_place(written):
    report = written(HEADER, "html")
    page = ElementTree.fromstring(report[report.index("<svg") : report.index("</svg>") + 6])
    pieces = {each.findtext("text"): each for each in page.iter("g")}
    assert [each.findtext("title") for each in pieces.values()] == ["title 100%", "author 100%", "author 50%"]
    assert pieces["Tides <b>"].find("rect").attrib == {"x": "100.0", "y": "50.0", "width": "100.0", "height": "20.0"}
    assert 154 < float(pieces["Bo Ray"].find("rect").get("x")) < 170
    assert "doubtful" in pieces["Bo Ray"].get("class")
    assert "<svg" not in written(replace(HEADER, runs=(), page_size=None), "html")


@pytest.mark.parametrize(("name", "options"), [("corpus.jsonl", {"runs": True}), ("corpus.xml", {})])
def test_a_corpus_keeps_the_runs(tmp_path, name, options):
    ecrf.write([HEADER, replace(HEADER, runs=(), page_size=None)], tmp_path / name, **options)
    first, second = read_corpus(tmp_path / name)
    assert (first.text, first.runs, first.page_size) == (HEADER.text, HEADER.runs, HEADER.page_size)
    assert [span[:3] for span in first.spans] == [span[:3] for span in HEADER.spans]
    assert (second.runs, second.page_size) == ((), None)


def test_json_lines_have_no_runs_unless_asked(written):
    assert json.loads(written(HEADER, "jsonl")).keys() == {"source", "text", "spans", "record", "confidence"}


def test_a_text_that_was_changed_under_its_look_is_refused(tmp_path, written):
    Path(tmp_path, "corpus.xml").write_text(written(HEADER, "xml").replace("Ann Lee", "Anne Lee"))
    with pytest.raises(ecrf.EcrfError, match=r"corpus\.xml:5: the text was changed"):
        read_corpus(tmp_path / "corpus.xml")


@pytest.mark.parametrize(
    "damage",
    [
        {"runs": 3},
        {"runs": [[0, 1]]},
        {"runs": [{"start": 0, "end": 9}]},
        {"runs": [{"start": 1, "end": 2}, {"start": 0, "end": 1}]},
        {"runs": [{"start": 0, "end": 1, "box": [1, 2]}]},
        {"runs": [{"start": 0, "end": 1, "size": float("nan")}]},
        {"runs": [{"start": 0, "end": 1, "bold": "yes"}]},
        {"page_size": [0, 0]},
    ],
)
def test_damaged_runs_are_refused_with_their_line(tmp_path, damage):
    Path(tmp_path, "corpus.jsonl").write_text(json.dumps({"text": "Tides", "spans": []} | damage))
    with pytest.raises(ecrf.EcrfError, match=r"corpus\.jsonl:1: "):
        read_corpus(tmp_path / "corpus.jsonl")
