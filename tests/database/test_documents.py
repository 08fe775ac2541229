"""A saved paper has the path of its file."""

import csv
import io
import json
import os
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import ecrf
from tests.database.invented import cited, header, paper
from tests.database.test_connection import posix


@pytest.fixture
def db(tmp_path, monkeypatch):
    (tmp_path / "home").mkdir()
    monkeypatch.chdir(tmp_path / "home")
    with ecrf.Database("a.db") as database:
        yield database


def save(db, path, number=1):
    """Save a paper that cites one work, and return the full path of its file, which is made if it is absent."""
    if not (file := Path(path)).exists():
        file.parent.mkdir(exist_ok=True)
        file.write_text(f"Paper {number}")
    own = header(number, paper(number)["author"], source=str(path), abstract=f"We dig pit {number}.")
    db.add(cited(number + 10, source=str(path)), listed_by=own)
    return str(file.resolve())


def list_files(db):
    return [work.record.get("custom", {}).get("file") for work in db]


def export(db, format):
    db.export(text := io.StringIO(), format=format)
    return text.getvalue()


def test_only_the_paper_has_it_in_every_format_and_from_any_folder(db):
    path = save(db, "papers/a.pdf")
    os.chdir("..")
    assert (list_files(db), db.get(1).provenance["custom.file"]) == ([path, None], (1,))
    assert "file = {" in export(db, "bibtex")
    assert f"L1  - {path}\r\n" in export(db, "ris")
    assert [row["file"] for row in csv.DictReader(io.StringIO(export(db, "csv")))] == [path, ""]
    assert json.loads(export(db, "csl"))[0]["custom"] == {"file": path}
    assert [work.id for work in db.search(where={"file": "papers"})] == [1]


@pytest.mark.parametrize("source", [None, "-", "pasted"])
def test_what_is_no_file_has_none(db, source):
    Path("-").touch()
    db.add(replace(header(1, []), source=source))
    assert list_files(db) == [None]


def test_copies_are_listed_once_each_and_go_with_their_sources(db):
    first, second, _ = (save(db, path) for path in ("a.pdf", "b.pdf", "./a.pdf"))
    assert list_files(db) == [f"{first}; {second}", None]
    db.remove(source="a.pdf")
    assert list_files(db) == [second, None]


def test_a_deleted_file_is_kept_only_while_there_is_no_other(db):
    first, second = save(db, "a.pdf"), save(db, "b.pdf")
    os.remove(first)
    assert list_files(db)[0] == second
    os.remove(second)
    assert list_files(db)[0] == f"{first}; {second}"


def test_a_moved_file_is_the_same_source_and_leaves_its_place_free(db):
    old = save(db, Path("a.pdf").resolve())
    os.rename(old, "../renamed.pdf")
    new = save(db, "../renamed.pdf")
    assert (list_files(db), db.stats()["mentions"]) == ([new, None], 2)
    save(db, old, 2)
    assert list_files(db) == [new, None, old, None]
    assert db.remove(source=new).mentions == 4
    assert list_files(db) == [old, None]


def test_it_follows_a_folder_that_is_copied_with_the_database(db):
    path = save(db, "papers/a.pdf")
    db.close()
    shutil.copytree(".", "../away")
    shutil.copy("a.db", "../alone.db")
    with ecrf.Database("../away/a.db") as away, ecrf.Database("../alone.db") as alone:
        assert (list_files(away)[0], list_files(alone)[0]) == (os.path.realpath("../away/papers/a.pdf"), path)


def test_a_path_belongs_to_the_paper_that_was_last_saved_from_it(db):
    for number, place in ((1, 0), (2, 2), (1, 0)):
        Path("a.pdf").write_text(f"Paper {number}")
        path = save(db, "a.pdf", number)
        assert {at: file for at, file in enumerate(list_files(db)) if file} == {place: path}


@posix
@pytest.mark.parametrize(
    ("link", "is_same"),
    [(":other.pdf:PDF", False), ("Text:../a b.pdf:PDF", True), ("{}/a b.pdf", True), ("file://{}/a%20b.pdf", True)],
)
def test_an_imported_entry_keeps_its_link_and_gains_another_file(db, link, is_same):
    link, names = link.format(os.getcwd()), " and ".join(f"{a['family']}, {a['given']}" for a in paper(1)["author"])
    os.mkdir("bib")
    Path("bib/a.bib").write_text(
        f"@misc{{k, title = {{{paper(1)['title']}}}, author = {{{names}}}, file = {{{link}}}}}"
    )
    db.import_file("bib/a.bib")
    path = save(db, "a b.pdf")
    assert f"file = {{{link if is_same else f'{link};{path}'}}}," in export(db, "bibtex")


@posix
@pytest.mark.parametrize("format", ["bibtex", "ris", "csv", "csl", "jsonl"])
def test_an_export_that_is_imported_again_adds_no_file(db, format):
    save(db, "a: b;c  {d} 5%_e\\f.pdf")
    Path("again").write_text(export(db, format), "utf-8", newline="")
    db.import_file("again", format=format)
    [written] = (line for line in export(db, "ris").splitlines() if line.startswith("L1"))
    assert written == f"L1  - {next(Path.cwd().glob('a: *')).as_uri()}"


def test_what_a_user_sets_outranks_it(db):
    path = save(db, "a.pdf")
    assert db.set(1, file=None) == [("custom.file", path, None)]
    assert db.unset(1, "file") == [("custom.file", None, path)]


def test_format_1_gives_the_files_that_can_be_found_from_the_database(db):
    old = shutil.copy(Path(__file__).with_name("version1.db"), "../old.db")
    for name in ("20.pdf", "../1.pdf"):  # The first is not beside the database, and the second gave only a reference.
        Path(name).touch()
    with ecrf.Database(old) as released:
        assert not any(list_files(released))
        os.rename("20.pdf", "../20.pdf")
        expected = [None] * 4 + [os.path.realpath("../20.pdf"), None]
        assert list_files(released) == expected
        released.set(1, note="Migrated")
        assert list_files(released) == expected
