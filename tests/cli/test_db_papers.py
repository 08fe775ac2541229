"""Saving a whole PDF: its header, its people and what it cites."""

import shutil
from pathlib import Path

import pytest

from ecrf import Database

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
TITLE = "Reading Harbour Tide Ledgers with Conditional Random Fields"
CITED = ["Shannon", "Lafferty", "Rabiner", "van der Maaten", "Kahneman"]


@pytest.fixture(autouse=True)
def paper(folder):
    shutil.copy(EXAMPLES / "paper.pdf", "paper.pdf")


def linked(source):
    """The people and the first authors that the one citing paper is linked to, and the number of mentions."""
    with Database("a.db") as db:
        [citing] = [each for each in db if "cites" in each.links]
        assert (citing.record["title"], [each.source for each in citing.mentions]) == (TITLE, [source])
        for name, inverse in (("cites", "cited by"), ("authors", "wrote")):
            assert {db.get(link.id).links[inverse][0].id for link in citing.links[name]} == {citing.id}
        assert [link.record["author"][0]["family"] for link in citing.links["cites"]] == CITED
        people = [link.record["name"] for link in citing.links["authors"]]
        assert people == [["Marit Solvang"], ["Tomás Ferreiro"], ["Anjali Raghunath"]]
        return db.stats()["mentions"], db.stats(kind="person")["mentions"]


@pytest.mark.parametrize("kinds", ["citation", "header citation", "citation header citation"])
def test_any_order_of_commands_gives_the_same_links(ecrf, kinds):
    for kind in kinds.split():
        done = ecrf(f"extract {kind} paper.pdf --db a.db --save")
        assert (done.status, done.errors, len(done.rows)) == (0, [], 1 if kind == "header" else 5)
    assert linked("paper.pdf") == (6, 3)


def test_a_piped_paper_is_linked_and_plain_text_is_not(ecrf):
    done = ecrf("extract citation - refs.txt --db a.db --save -j 2", stdin=Path("paper.pdf").read_bytes())
    assert (done.status, done.errors, len(done.rows)) == (0, [], 7)
    assert linked("-") == (8, 3)


def test_a_header_is_recognised_in_a_library(ecrf):
    authors = "Solvang, M. and Ferreiro, T. and Raghunath, A."
    Path("lib.bib").write_text(f"@article{{a, title={{{TITLE}}}, author={{{authors}}}, journal={{Tides}}, year=2020}}")
    ecrf("db import a.db lib.bib")
    for option in ("", "--save"):
        assert ecrf(f"extract header paper.pdf --db a.db {option}").rows[0]["object"] == 1
