"""A homepage, its publications and a header, as the database links them."""

from itertools import permutations

import pytest

import ecrf
from ecrf.text.names import split_name

MILLS, WEIRS = "Water mills of the northern dales", "A census of ruined weirs and sluices"


def result(kind, record, source="ann.html", number=1):
    return ecrf.Result(kind=kind, text=str(record), spans=(), record=record, confidence=1, source=source, number=number)


def paper(title, *names, number=1):
    return result("citation", {"title": title, "author": list(map(split_name, names))}, number=number)


def header(title, **details):
    authors = [{"given": "Ann", "family": "Reed", **details}, {"given": "Bo", "family": "Lund"}]
    return result("header", {"title": title, "author": authors}, "paper.pdf")


def people(db):
    return {each.record["name"][0]: each for each in db.objects(kind="person")}


def titles(each, relation):
    return sorted(link.record["title"] for link in each.links.get(relation, ()))


PAGE = result("homepage", {"name": ["Ann Reed"]})
LIST = [paper(MILLS, "A. Reed", "B. Lund"), paper(WEIRS, "B. Lund", "A. Reed", number=2)]


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_any_order_gives_the_same_objects_and_a_repeat_adds_nothing(order):
    with ecrf.Database(":memory:") as db:
        steps = [lambda: db.add(PAGE), lambda: db.add(header(MILLS)), lambda: db.add_many(LIST, listed_by=PAGE)]
        for step in order:
            steps[step]()
        found = list(db.objects(kind="person"))
        assert [titles(each, "wrote") for each in found] == [[WEIRS, MILLS]] * 2
        assert [len(each.links["authors"]) for each in db] == [2, 2]
        assert not any("lists" in each.links for each in found)
        for step in steps:
            step()
        assert list(db.objects(kind="person")) == found


@pytest.mark.parametrize("names", [["B. Lund"], ["Alan Reed"], ["A. Reed", "A. B. Reed"], []])
def test_a_paper_that_does_not_single_out_the_owner_is_only_listed(names):
    with ecrf.Database(":memory:") as db:
        db.add(paper(MILLS, *names), listed_by=PAGE)
        owner = db.get(db.add(PAGE))
        assert (titles(owner, "lists"), titles(owner, "wrote")) == ([MILLS], [])


@pytest.mark.parametrize("name", ["Reed", "R. Ann", "An Reed", "A. B. Reed"])
def test_little_is_enough_to_know_the_owner_on_their_own_page(name):
    with ecrf.Database(":memory:") as db:
        db.add(paper(MILLS, "B. Lund", name), listed_by=PAGE)
        assert titles(people(db)["Ann Reed"], "wrote") == [MILLS]


def test_a_page_without_an_owner_saves_only_its_papers_and_their_authors():
    nobody = result("homepage", {})
    with ecrf.Database(":memory:") as db:
        assert db.add_many([nobody]) == [None]
        assert people(db) == {}
        db.add(LIST[0], listed_by=nobody)
        assert list(people(db)) == ["A. Reed", "B. Lund"]


@pytest.mark.parametrize(
    ("details", "expected"),
    [
        ({"email": ["ann@mill.example"]}, 1),
        ({"affiliation": ["Department of History", "Mill University"]}, 1),
        ({"affiliation": ["Department of Physics", "Mill University"]}, 2),
        ({"affiliation": ["College of Arts", "Weir University"]}, 2),
        ({}, 2),
    ],
)
def test_a_profile_joins_an_author_by_the_rules_for_namesakes(details, expected):
    with ecrf.Database(":memory:") as db:
        affiliation = ["Department of History, College of Arts, Mill University"]
        db.add(header(MILLS, email=["ann@mill.example"], affiliation=affiliation))
        db.add(result("homepage", {"name": ["Ann Reed"], **details}))
        assert sum(each.record["name"] == ["Ann Reed"] for each in db.objects(kind="person")) == expected
