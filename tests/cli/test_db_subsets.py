import csv
import io
import json
from dataclasses import replace
from pathlib import Path

import pytest

from ecrf import Database, EcrfError
from ecrf.formats.writers.keys import make_key
from tests.database.invented import cited, header, paper


@pytest.fixture(autouse=True)
def library(folder):
    """Objects 1 and 2 are imported. Document 3 cites 1 and 4, document 5 cites 4, and a list cites 4 twice and 6."""
    Path("a.json").write_text(json.dumps([paper(1), paper(2)]))
    with Database("a.db") as db:
        db.import_file("a.json")
        db.add_many([cited(1, 1, "30.pdf"), cited(4, 2, "30.pdf")], listed_by=header(30, []))
        db.add(cited(4, 7, "50.pdf"), listed_by=header(50, []))
        db.add_many(
            [cited(4, 1, "refs.txt"), cited(4, 2, "refs.txt"), replace(cited(6, 3, "refs.txt"), confidence=0.5)]
        )


@pytest.mark.parametrize(
    ("filters", "ids"),
    [
        ("--source ./a.json", [1, 2]),
        ("--source a.json --source 50.pdf", [1, 2, 4, 5]),
        ("--years 1952-1954", [2, 4]),
        ("--years 1954-", [4, 6]),
        ("--years -1951", [1]),
        ("--years 1952", [2]),
        ("--min-confidence 0.95", [1, 2]),
        ("--max-confidence 0.6", [6]),
        ("--only documents", [3, 5]),
        ("--only cited", [1, 4, 6]),
        ("--only documents --only imported", [1, 2, 3, 5]),
        ("--only cited --years 1950-1955 --source refs.txt", [4]),
        ("-w volume=3", [2]),
    ],
)
@pytest.mark.parametrize("command", ["export", "search"])
def test_filters_choose_a_subset(ecrf, command, filters, ids):
    assert [row["object"] for row in ecrf(f"db {command} a.db {filters}").rows] == ids


def test_a_search_fills_its_limit_with_objects_that_pass(ecrf):
    assert [row["object"] for row in ecrf("db search a.db journal --years 1954- -n 1").rows] == [4]


@pytest.mark.parametrize(
    "filters",
    [
        *("--years 90s", "--years 2000-1990", "--years -", "--years 1990-99", "--source b.json", "--only mine"),
        *("--min-confidence 80", "--min-confidence nan", "--min-confidence 0.9 --max-confidence 0.1"),
        *("-w year>=1950", "-w year=>1950", "-w year=1950-1960", "-w year!=1950", "-w colour=red", "-w year>1950"),
        *("--kind person --years 1950", "--years 1951 --years 1954"),
    ],
)
@pytest.mark.parametrize("command", ["export", "search"])
def test_a_filter_that_is_not_understood_is_an_error(ecrf, command, filters):
    assert ecrf(f"db {command} a.db {filters} -o out.csv").failed(2)
    assert not Path("out.csv").exists()


def test_python_takes_the_same_filters():
    with Database("a.db") as db:
        assert [each.id for each in db.objects(years=(None, 1952), source=Path("a.json"), only="cited")] == [1]
        assert db.export(io.StringIO(), years=1954) == 1
        for wrong in ({"year": 1950}, {"years": (1950,)}, {"years": True}, {"source": 3}, {"min_confidence": "high"}):
            with pytest.raises(EcrfError):
                db.objects(**wrong)


def test_the_citation_graph_is_a_table_of_links(ecrf):
    assert ecrf("db links a.db -o graph.csv").status == 0
    rows = list(csv.DictReader(Path("graph.csv").read_text("utf-8-sig").splitlines()))
    assert [(row["citing"], row["cited"], row["number"]) for row in rows] == [
        ("3", "1", "1"),
        ("3", "4", "2"),
        ("5", "4", "7"),
    ]
    assert (rows[0]["citing_title"], rows[0]["cited_year"]) == (paper(30)["title"], "1951")
    assert ecrf("db links a.db").rows[2]["cited_record"] == paper(4)
    assert ecrf("db links a.db -o graph.bib").failed(2, "cannot be written as bibtex")


def test_works_are_ranked_by_the_papers_and_lists_that_cite_them(ecrf):
    assert [(row["object"], row["citations"]) for row in ecrf("db cited a.db").rows] == [(4, 3), (1, 1), (6, 1)]
    ecrf("db remove a.db --source 50.pdf")
    assert ecrf("db cited a.db -n 1 -f text").out.split()[:3] == ["2", "object", "4"]
    ecrf("db remove a.db 3")
    assert [(row["object"], row["citations"]) for row in ecrf("db cited a.db").rows] == [(4, 1), (6, 1)]


@pytest.mark.parametrize("format", ["bibtex", "ris", "csl", "csv"])
def test_a_work_has_one_key_in_every_subset(ecrf, format):
    first = paper(7)
    twins = [first | {"title": f"{first['title'].split()[0]} {paper(n)['title']}", "page": f"{n}0"} for n in (8, 9)]
    Path("b.json").write_text(json.dumps(twins))
    Path("c.bib").write_text("@book{k, title = {Mills of the north}, year = 1800}")
    Path("d.bib").write_text("@book{k, title = {Drainage of peat bogs}, year = 1801}")
    ecrf("db import a.db b.json c.bib d.bib")
    assert f"{make_key(first)}-2" in ecrf(f"db search a.db -w page=90 -f {format}").out
    assert "k-2" in ecrf(f"db export a.db --source d.bib -f {format}").out
    owner = ecrf(f"db export a.db --source c.bib -f {format}")
    assert ("k-2" in owner.out, owner.errors) == (False, [])
    assert [row["object"] for row in ecrf("db export a.db -w key=K").rows] == [9, 10]
    assert [row["object"] for row in ecrf(f"db search a.db -w key={make_key(paper(2))}").rows] == [2]


@pytest.mark.parametrize("command", ["export a.db --years 1800", "search a.db zzzz"])
def test_finding_nothing_leaves_an_earlier_file_alone(ecrf, command):
    Path("out.bib").write_text("earlier")
    assert "was left as it was" in ecrf(f"db {command} -o out.bib").errors[0]
    assert Path("out.bib").read_text() == "earlier"


@pytest.mark.parametrize("command", ["links", "cited"])
def test_an_empty_table_leaves_an_earlier_file_alone(ecrf, command):
    ecrf("db import b.db a.json")
    Path("out.csv").write_text("earlier")
    assert "was left as it was" in ecrf(f"db {command} b.db -o out.csv").errors[0]
    assert Path("out.csv").read_text() == "earlier"


def test_a_search_says_when_its_default_limit_cuts_a_file_short(ecrf):
    Path("b.json").write_text(json.dumps([paper(number) for number in range(100, 112)]))
    ecrf("db import a.db b.json")
    [warning] = ecrf("db search a.db --source b.json -o found.jsonl").errors
    assert "only the first 10; give -n" in warning
    assert len(Path("found.jsonl").read_text().splitlines()) == 10
    assert ecrf("db search a.db --source b.json -n 10 -o found.jsonl").errors == []
    assert ecrf("db search a.db --source a.json -o found.jsonl").errors == []
