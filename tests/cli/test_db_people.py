"""People and links, as the db commands show them."""

import csv
import io
from pathlib import Path

import pytest

from ecrf import Database, EcrfError, write
from tests.database.invented import author, cited, header, paper

ANN = author("Ann Reed", affiliation="=Mill <b> University", email="ann@mill.example")


@pytest.fixture(autouse=True)
def filled(folder):
    """Papers 1 and 5 are by Ann Reed (2) and a namesake (6). The first is by Bo Lind (3) too, and cites 4."""
    with Database("a.db") as db:
        db.add(cited(9), listed_by=header(1, [ANN, author("Bo Lind")], email=["desk@mill.example"]))
        db.add(header(2, [author("Ann Reed")]))


def test_show_lists_both_directions(ecrf):
    rows = ecrf("db show a.db 1 2 4").rows
    assert [{name: [link["object"] for link in links] for name, links in row["links"].items()} for row in rows] == [
        {"authors": [2, 3], "cites": [4]},
        {"wrote": [1]},
        {"cited by": [1]},
    ]
    assert rows[0]["links"]["authors"][1] == {"object": 3, "kind": "person", "record": {"name": ["Bo Lind"]}}
    lines = [" ".join(line.split()) for line in ecrf("db show a.db 1 3 4 -f text").out.splitlines()]
    citing = f"paper 1 Reed, Ann; Lind, Bo. {paper(1)['title']}"
    assert {
        "authors person 2 Ann Reed; =Mill <b> University; ann@mill.example",
        "person 3 Bo Lind",
        "name Bo Lind (from 1)",
        "mention 1 1.pdf #1 Bo Lind",
        f"wrote {citing}",
        f"cited by {citing}",
    } <= set(lines)


def test_people_are_exported(ecrf):
    rows = ecrf("db export a.db --kind person").rows
    assert rows[1] == {
        **{"object": 3, "kind": "person", "record": {"name": ["Bo Lind"]}},
        "mentions": [{"source": "1.pdf", "id": 1}],
    }
    table = list(csv.DictReader(io.StringIO(ecrf("db export a.db --kind people -f csv").out)))
    assert [row["object"] for row in table] == ["2", "3", "6"]
    assert (table[0]["affiliation"], table[0]["office"]) == ("'=Mill <b> University", "")
    page = ecrf("db export a.db --kind person -f html").out
    assert "=Mill &lt;b&gt; University</mark>" in page
    assert "<summary>wrote: 1</summary>" in page
    assert "object 6  person  1 mention" in ecrf("db export a.db --kind person -f text").out


@pytest.mark.parametrize("format", ["bibtex", "ris", "csl", "xml"])
def test_the_formats_of_references_refuse_people(ecrf, format):
    for command in ("export a.db", "search a.db nobody"):
        assert ecrf(f"db {command} --kind person -f {format} -o out").failed(2, "only papers", format, "csv")
    with Database("a.db") as db:
        for ids in ([2], [1, 2]):
            with pytest.raises(EcrfError, match=format):
                write(map(db.get, ids), "out", format=format)
    assert not Path("out").exists()
    assert ecrf(f"db export a.db -f {format}").out.count(paper(1)["title"]) == 1


def test_people_are_searched_by_their_own_values(ecrf):
    def found(*words):
        return [row["object"] for row in ecrf("db search a.db --kind person", *words).rows]

    assert found("lind") == [3]  # and not his co-author
    assert found("Ann Reid") == [2, 6]
    assert found("--where", "E-mail=mill.example") == [2]
    assert ecrf("db search a.db --kind person --where title=x").failed(2, "no attribute 'title'", "affiliation")


def test_namesakes_are_reviewed_and_merged(ecrf):
    [totals] = ecrf("db stats a.db --kind person").rows
    assert (totals["kind"], totals["objects"], totals["doubtful_pairs"]) == ("person", 3, 1)
    assert [row["objects"] for row in ecrf("db review a.db --kind person").rows] == [[2, 6]]
    assert "6  Ann Reed\n" in ecrf("db review a.db --kind person -f text").out
    assert ecrf("db merge a.db 2 1").failed(1, "paper", "person")
    assert ecrf("db merge a.db 2 6").out == "2\n"
    assert [link["object"] for link in ecrf("db show a.db 6").rows[0]["links"]["wrote"]] == [1, 5]


def test_people_cannot_be_imported(ecrf):
    assert ecrf("db import b.db refs.txt --kind person").failed(2, "holds papers")
    assert not Path("b.db").exists()
