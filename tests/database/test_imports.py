"""A file that is imported again: its edited entries, its path's spellings, and files of the same name."""

import json
import os
import shutil
from pathlib import Path

import pytest

import ecrf
from ecrf.database import store
from tests.database.invented import cited, paper

ONE = paper(1, DOI="10.1000/wrong", note="Lent")


@pytest.fixture
def db(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with ecrf.Database("a.db") as database:
        yield database


def load(db, *records, path="a.json", keys=None):
    Path(path).parent.mkdir(exist_ok=True)
    keyed = [record | {"id": key} for record, key in zip(records, keys, strict=True)] if keys else records
    Path(path).write_text(json.dumps(keyed))
    return db.import_file(path)


def held(db):
    return {each.id: [mention.record for mention in each.mentions] for each in db}


@pytest.mark.parametrize("keys", [["k"], None])
@pytest.mark.parametrize(
    "changes",
    [
        {"DOI": "10.1000/right"},
        {"DOI": None, "note": None},
        {"issued": {"date-parts": [[2020]]}, "volume": "70"},
        {"title": "A wholly new title for the same pages"},
        {"author": [{"family": "Other", "given": "Ann"}]},
    ],
)
def test_an_edited_entry_replaces_its_earlier_self(db, keys, changes):
    load(db, ONE, keys=keys)
    edited = {key: value for key, value in (ONE | changes).items() if value}
    done = load(db, edited, keys=keys)
    assert (done, done.updated, held(db)) == ((1, 0, 0, 0), 1, {1: [edited]})
    assert db.search(edited["title"]) == [db.get(1)]
    load(db, ONE, keys=keys)
    assert held(db) == {1: [ONE]}


@pytest.mark.parametrize("keys", [["k"], ["17"], None])
@pytest.mark.parametrize(
    ("first", "second"),
    [
        (paper(1), paper(2)),
        (paper(1), paper(1, title=paper(2)["title"], page="80-90")),
        (paper(1, page=None), paper(1, title=paper(2)["title"], page=None)),
        (paper(1, title="Editorial"), paper(2, title="Editorial")),
        (paper(1, title=None, page=None), paper(2, title=None, page=None, issued=paper(1)["issued"])),
    ],
)
def test_another_work_with_the_same_id_or_place_replaces_nothing(db, keys, first, second):
    load(db, first, keys=keys)
    assert load(db, second, keys=keys).updated == 0
    assert held(db) == {1: [first], 2: [second]}


def test_next_years_report_in_the_same_place_replaces_nothing(db):
    report = {"title": "Global report on upland peat", "author": [{"literal": "Fen Council"}], "type": "report"}
    for year in (2015, 2022):
        load(db, report | {"issued": {"date-parts": [[year]]}})
    assert len(db) == 2


def test_the_same_work_from_another_database_joins_and_replaces_nothing(db):
    core = {"title": paper(1)["title"], "DOI": "10.1000/x"}
    first, second = (core | dict.fromkeys(("note", "keyword", "source"), name) for name in ("Embase", "Scopus"))
    load(db, first)
    load(db, second)
    assert held(db) == {1: [first, second]}


def test_entries_that_move_are_followed_even_if_edited(db, monkeypatch):
    monkeypatch.setattr(store, "BATCH_MENTIONS", 2)
    load(db, paper(1), paper(2), paper(2), paper(3))
    edited = paper(3, note="New")
    assert load(db, paper(9), edited, paper(1), paper(2), paper(2)).new_mentions == 1
    assert held(db) == {1: [paper(1)], 2: [paper(2), paper(2)], 3: [edited], 4: [paper(9)]}
    assert [mention.id for each in db for mention in each.mentions] == ["3", "4", "5", "2", "1"]


def test_an_entry_that_is_still_in_the_file_is_not_replaced_by_its_duplicate(db):
    load(db, ONE, keys=["k"])
    load(db, ONE | {"note": "Copy"}, ONE, keys=["k", "k"])
    assert db.get(1).record["note"] == "Lent; Copy"


def test_a_change_that_only_the_original_shows_is_kept(db):
    for title, updated in (("Mills in Wales", 0), ("Mills in {Wales}", 1), ("Mills in {Wales}", 0)):
        Path("a.bib").write_text(f"@book{{k, title = {{{title}}}, year = 1999}}")
        assert db.import_file("a.bib").updated == updated
    db.export("out.bib")
    assert "{Wales}" in Path("out.bib").read_text()


def test_an_edit_that_makes_a_duplicate_merges_it_and_keeps_what_was_set(db):
    right = paper(1, DOI="10.1000/right")
    load(db, right, path="b.json")
    load(db, paper(1, title=paper(2)["title"]), keys=["k"])  # from the wrong line
    db.set(2, note="Mine")
    load(db, right, keys=["k"])
    assert held(db) == {1: [right, right]}
    assert db.get(2).record["note"] == "Mine"


def test_every_spelling_of_a_path_is_one_source(db, tmp_path, monkeypatch):
    load(db, ONE)
    db.add(cited(2, source="a.json"))
    os.mkdir("sub")
    os.symlink(tmp_path / "a.json", "sub/link.json")
    monkeypatch.chdir("sub")
    for path in ("../a.json", "./../sub/../a.json", tmp_path / "a.json", "link.json"):
        assert db.import_file(path).new_mentions == 0
        db.add(cited(2, source=str(path)))
    assert db.stats()["sources"] == [{"source": "a.json", "mentions": 2}]
    os.unlink("../a.json")
    assert db.remove(source="../a.json") == (2, 2)


def test_files_of_one_name_in_two_folders_are_two_sources(db, tmp_path, monkeypatch):
    for folder in ("embase", "scopus"):
        (tmp_path / folder).mkdir()
        monkeypatch.chdir(tmp_path / folder)
        load(db, ONE | {"note": folder})
    assert db.get(1).record["note"] == "embase; scopus"
    assert db.remove(source="a.json") == (0, 1)
    assert db.get(1).record["note"] == "embase"


@pytest.mark.parametrize("transfer", [shutil.move, shutil.copytree])
def test_a_source_is_found_after_its_folder_is_moved_or_copied_with_the_database(tmp_path, monkeypatch, transfer):
    (tmp_path / "old").mkdir()
    with ecrf.Database(tmp_path / "old/a.db") as db:
        load(db, ONE, path=tmp_path / "old/a.json")
    transfer(tmp_path / "old", tmp_path / "new")
    monkeypatch.chdir(tmp_path / "new")
    with ecrf.Database("a.db") as db:
        assert load(db, ONE | {"note": "Back"}).updated == 1
