"""A paper is never merged with a work that it cites, unless a user does so."""

import io
from dataclasses import replace
from itertools import permutations
from pathlib import Path

import pytest

import ecrf
from ecrf.cli import run
from ecrf.database.matching.schema import Schema
from ecrf.object_types import Verdict
from ecrf.schemas.paper import PAPER
from tests.database.invented import cited, header, imported, paper
from tests.database.test_connection import execute
from tests.database.test_storage import dump

OWN = header(1, paper(1)["author"], source="own.pdf")  # It names no venue, and so matches the work that it cites.
EARLIER = cited(1, source="own.pdf")
COPY = replace(OWN, source="copy.pdf")
STEPS = {
    "header": lambda db: db.add(OWN),
    "references": lambda db: db.add(EARLIER, listed_by=OWN),
    "copy": lambda db: db.add(replace(EARLIER, source="copy.pdf"), listed_by=COPY),
    "import": lambda db: db._store.add(PAPER, [imported(paper(1))]),
}


@pytest.fixture
def db(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with ecrf.Database("a.db") as database:
        yield database


def list_groups(db):
    """Name each object's mentions: "h" for a header, "r" for a reference and "i" for an import."""
    names = ([("h", "r")["issued" in each.record] if each.parsed else "i" for each in work.mentions] for work in db)
    return sorted("".join(sorted(letters)) for letters in names)


def test_the_two_match_if_neither_cites_the_other(db):
    assert db.add(OWN) == db.add(EARLIER)


@pytest.mark.parametrize("order", list(permutations(STEPS)), ids=" ".join)
def test_they_stay_two_in_any_order_and_when_matched_again(order):
    with ecrf.Database(":memory:") as db:
        for step in order:
            STEPS[step](db)
        assert list_groups(db) == ["hh", "irr"]
        assert len(list(db.citations())) == 1
        assert db.rematch() == ({}, {}, [])


def test_a_record_that_fits_both_does_not_join_them(db):
    db.add(EARLIER, listed_by=OWN)
    db._store.add(PAPER, [imported({key: paper(1)[key] for key in ("title", "author", "issued")})])
    db.rematch()
    assert not any({"h", "r"} <= set(group) for group in list_groups(db))


def test_an_erratum_with_the_identifier_of_the_original_stays_apart(db):
    erratum = header(1, paper(1)["author"], DOI="10.1000/x", title=f"Erratum: {paper(1)['title']}")
    original = replace(EARLIER, record=paper(1, DOI="10.1000/x"))
    assert db.add(original, listed_by=erratum) != db.add(erratum)


def test_a_citation_settles_a_near_miss(db, monkeypatch):
    monkeypatch.setattr(Schema, "log_odds", lambda *_: -1.0)
    db.add_many([OWN, EARLIER])
    assert len(db.review()) == 1
    db.add(EARLIER, listed_by=OWN)
    assert db.review() == []


def test_saving_again_changes_nothing(db):
    id_ = db.add(EARLIER, listed_by=OWN)
    before = dump(db)
    assert (db.add(EARLIER, listed_by=OWN), db.add(OWN), dump(db)) == (id_, 1, before)


def test_references_that_were_saved_alone_are_parted_once_they_are_linked(db):
    db.add_many([EARLIER, OWN])
    assert db.add(EARLIER, listed_by=OWN) != db.add(OWN)


@pytest.mark.parametrize("results", [(OWN, EARLIER), (EARLIER, OWN)])
def test_a_header_and_references_from_one_file_are_linked(db, results):
    Path("own.pdf").write_text("A paper")
    for result in results:
        db.add(result)
    assert (list_groups(db), len(list(db.citations()))) == (["h", "r"], 1)


def test_references_from_another_file_at_the_same_path_are_not_linked(db):
    for text, result in (("A paper", OWN), ("Another paper", EARLIER)):
        Path("own.pdf").write_text(text)
        db.add(result)
    assert list_groups(db) == ["hr"]


def test_a_users_merge_wins_also_for_later_copies_until_it_is_undone(db):
    db.merge(1, db.add(EARLIER, listed_by=OWN))
    for step in STEPS.values():
        step(db)
    assert (db.rematch(), list_groups(db), db.review()) == (({}, {}, []), ["hhirr"], [])
    db.split(1, [1, 3])
    assert (db.rematch(), list_groups(db)) == (({}, {}, []), ["hh", "irr"])


def test_matching_again_parts_what_an_earlier_release_merged(db):
    db.add_many([OWN, EARLIER])
    execute("a.db", "INSERT INTO relations VALUES ('cites', 'cited by')")
    execute("a.db", "INSERT INTO links SELECT 1, 'cites', max(id), 1 FROM mentions")
    assert (list(db.rematch().split), list_groups(db)) == ([1], ["h", "r"])


def test_a_merge_that_a_user_may_have_made_with_that_release_is_disputed(db):
    db.merge(1, db.add(EARLIER, listed_by=OWN))
    execute("a.db", "UPDATE merges SET made_by = 'unknown'")
    assert (db.rematch(), list_groups(db)) == (({}, {}, [1]), ["hr"])


def test_a_paper_that_fitted_two_entries_joins_the_one_that_it_does_not_cite(db):
    later = paper(1, volume="99", page="501-520", issued={"date-parts": [[2031]]}) | {"container-title": "Fen Studies"}
    db._store.add(PAPER, [imported(paper(1)), imported(later, id_="later")])
    assert db.add(OWN) > 2
    assert (db.add(EARLIER, listed_by=OWN), db.add(OWN)) == (1, 2)


def test_the_pair_is_listed_with_its_reason_and_can_be_settled(db, capsys):
    id_ = db.add(EARLIER, listed_by=OWN)
    assert [(doubt.first.id, doubt.second.id, doubt.verdict) for doubt in db.review()] == [(1, id_, Verdict.CITES)]
    assert db.compare(id_, 1).verdict == db.explain(1).doubts[0].verdict == Verdict.CITES
    assert run(["db", "show", "a.db", "1", "-f", "text"]) == 0
    assert "one cites the other" in capsys.readouterr().out
    db.export_doubts(table := io.StringIO())
    assert "cites" in table.getvalue()
    Path("pairs.csv").write_text(table.getvalue().replace("\r\n,", "\r\nyes,", 1), "utf-8")
    assert (db.settle("pairs.csv").merged, list_groups(db)) == (1, ["hr"])
