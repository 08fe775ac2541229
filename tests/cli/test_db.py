import json
import math
import os
import shutil
from pathlib import Path

import pytest

from ecrf import Database
from ecrf.api import batches
from ecrf.database.matching.schema import Schema
from ecrf.formats.writers.table import WRITERS

LIBRARY = """\
@article{smith, author = {Smith, John}, title = {A Study of Plain References}, journal = {Journal of Testing},
  year = 2001, volume = 12, pages = {45--67}, doi = {10.1000/plain}}
@book{oake, author = {Oake, Cai}, title = {Peat and its uses}, year = 1999}
"""


@pytest.fixture(autouse=True)
def filled(folder, ecrf):
    Path("lib.bib").write_text(LIBRARY)
    done = ecrf("db import a.db lib.bib")
    assert (done.status, done.out, done.errors) == (0, "", [])


def mentions(ecrf):
    rows = ecrf("db export a.db").rows
    return {row["object"]: [(each["source"], each["id"]) for each in row["mentions"]] for row in rows}


def test_export(ecrf):
    assert ecrf("db import a.db lib.bib").status == 0
    record = {"type": "book", "author": [{"family": "Oake", "given": "Cai"}], "title": "Peat and its uses"}
    assert ecrf("db export a.db").rows[1] == {
        **{"object": 2, "kind": "paper", "record": record | {"issued": {"date-parts": [[1999]]}}},
        "mentions": [{"source": "lib.bib", "id": "oake"}],
    }


@pytest.mark.parametrize("format", [name for name in WRITERS if name != "vcard"])
def test_export_has_every_format(ecrf, format):
    name = f"out{WRITERS[format].extensions[0]}"
    assert ecrf(f"db export a.db -o {name}").status == 0
    written = Path(name).read_bytes().decode("utf-8-sig")
    assert all(words in written for words in ("Peat and its uses", "10.1000/plain"))
    assert ecrf(f"db export a.db -f {format}").out == written
    Database("empty.db").close()
    assert ecrf(f"db export empty.db -f {format}").status == 0


def test_incomplete_entries_are_not_damaged(ecrf):
    Path("b.bib").write_text("@misc{a, title = {Mosses}}\n@inproceedings{b, author = {Lind, Bo}, crossref = {absent}}")
    assert ecrf("db import a.db b.bib").status == 0
    assert len(mentions(ecrf)) == 4


def test_a_damaged_entry_is_reported_with_its_line_and_the_rest_come_in(ecrf):
    Path("b.bib").write_text("@misc{a, title = {Mosses}}\n@misc{b, title = {Open\n@misc{c, title = {Ferns}}\n")
    assert ecrf("db import a.db b.bib").failed(1, "b.bib", "2")
    assert list(mentions(ecrf).values())[2:] == [[("b.bib", "a")], [("b.bib", "c")]]


@pytest.mark.parametrize("bad", ["absent.bib", "refs.txt", "empty"])
def test_a_bad_file_does_not_stop_the_others(ecrf, bad):
    os.mkdir("empty")
    assert ecrf(f"db import b.db {bad} lib.bib").failed(1, bad)
    assert ecrf("db stats b.db").rows[0]["objects"] == 2


def test_macros_are_taken_from_the_other_files(ecrf):
    Path("b.bib").write_text("@article{a, title = {Mosses}, journal = jb}")
    Path("strings.bib").write_text('@string{jb = "Journal of Bogs"}')
    assert ecrf("db import a.db b.bib strings.bib").status == 0
    assert ecrf("db show a.db 3").rows[0]["record"]["container-title"] == "Journal of Bogs"


def test_search(ecrf):
    assert [row["object"] for row in ecrf("db search a.db peet and its use").rows] == [2]
    assert ecrf("db search a.db -w author=smith -w author=john -f bibtex").out.startswith("@article{smith,")
    done = ecrf("db search a.db glaciers")
    assert (done.status, done.out) == (0, "")


def test_save_adds_each_block_once(ecrf):
    for _ in range(2):
        assert [row["object"] for row in ecrf("extract citation refs.txt --db a.db --save").rows] == [1, 3]
    assert mentions(ecrf) == {
        1: [("lib.bib", "smith"), ("refs.txt", 1)],
        2: [("lib.bib", "oake")],
        3: [("refs.txt", 2)],
    }


def test_db_alone_only_reads_and_the_record_is_the_texts(ecrf):
    before = Path("a.db").read_bytes()
    rows = ecrf("extract citation refs.txt --db a.db").rows
    assert [row["object"] for row in rows] == [1, None]
    assert "DOI" not in rows[0]["record"]
    assert Path("a.db").read_bytes() == before


def test_save_commits_batch_by_batch(ecrf, monkeypatch):
    def add_once(database, results, add_many=Database.add_many, **options):
        if database.stats()["mentions"]:
            raise KeyboardInterrupt
        return add_many(database, results)

    monkeypatch.setattr(batches, "BATCH_CHARACTERS", 1)
    monkeypatch.setattr(Database, "add_many", add_once)
    done = ecrf("extract citation refs.txt --db new.db --save")
    assert (done.status, len(done.rows)) == (130, 1)
    assert ecrf("db stats new.db").rows[0]["mentions"] == 1


def test_a_folder_may_hold_its_own_database(ecrf):
    os.mkdir("papers")
    shutil.copy("refs.txt", "papers")
    for _ in range(2):
        done = ecrf("extract citation papers --db papers/b.db --save")
        assert (done.status, len(done.rows), done.errors) == (0, 2, [])


def test_show_tells_where_each_value_came_from(ecrf):
    ecrf("extract citation refs.txt --db a.db --save")
    done = ecrf("db show a.db 1 9 -f text")
    assert done.failed(1, "no object 9")
    shown = " ".join(done.out.split())
    assert all(words in shown for words in ("12 (from 1-2)", "issue 3 (from 2)", "mention 2 refs.txt #1 Smith, J."))
    [row] = ecrf("db show a.db 1").rows
    assert (row["provenance"]["DOI"], row["mentions"][1]["record"]["issue"]) == ([1], "3")


def test_show_takes_any_keys(ecrf):
    record = {"title": "Mosses", "issued": {"date-parts": [[1999]], "season": 1}, "custom": {"title": "b", "a-b": "c"}}
    Path("b.json").write_text(json.dumps([record]))
    ecrf("db import a.db b.json")
    assert ecrf("db show a.db 3 -f text").out.count("(from 1)") == 5


def test_merge_and_split(ecrf):
    assert ecrf("db undo a.db").failed(1, "nothing to undo")
    ecrf("db merge a.db 2 1")
    assert ecrf("db undo a.db --list").out == "decision 1: merge 1 2\n"
    assert ecrf("db undo a.db 1").out == "Undid decision 1: merge 1 2.\n"
    assert ecrf("db merge a.db 2 1").out == "1\n"
    assert ecrf("db show a.db 2").rows[0]["object"] == 1
    assert ecrf("db split a.db 1 2").out == "2\n"
    assert "1 split pairs 2 from lib.bib" in " ".join(ecrf("db stats a.db -f text").out.split())


def test_review_lists_doubts_until_they_are_settled(ecrf, monkeypatch):
    monkeypatch.setattr(Schema, "log_odds", lambda _, a, *__: 0.0 if "Peat" in a.record["title"] else -math.log(3))
    Path("b.bib").write_text(LIBRARY.replace("year =", "note = {Another copy}, year ="))
    ecrf("db import a.db b.bib")
    assert [(row["objects"], row["probability"]) for row in ecrf("db review a.db").rows] == [
        ([2, 4], 0.5),
        ([1, 3], 0.25),
    ]
    assert ecrf("db review a.db -n 1 -f text").out.startswith("50% likely the same")
    assert "\n        2  Oake, Cai. Peat" in ecrf("db review a.db -n 1 -f text").out
    assert (ecrf("db merge a.db 2 4").status, ecrf("db split a.db 1 --apart-from 3").status) == (0, 0)
    assert ecrf("db review a.db").out == ""


@pytest.mark.parametrize(
    ("line", "status", "words"),
    [
        *((f"db {name} b.db", 1, "b.db: no such database") for name in ("export -o out.bib", "stats", "review")),
        *((f"db {name} b.db 1 2", 1, "b.db: no such database") for name in ("search", "show", "merge", "split")),
        ("extract citation refs.txt --db b.db", 1, "b.db: no such database"),
        ("evaluate citation corpus.txt --db b.db", 1, "b.db: no such database"),
        ("train citation corpus.txt -o my.ecrf --db b.db", 1, "b.db: no such database"),
        ("db import b.db absent.bib", 1, "absent.bib: no such file"),
        ("db import lib.bib a.db", 1, "the database comes first"),
        ("db import absent.bib lib.bib", 2, "the database comes first"),
        ("db import a.db a.db", 2, "both an input and the output"),
        ("db import b.db lib.bib --from word", 2, "no library format"),
        ("db import b.db lib.bib --kind planet", 2, "no kind of object"),
        ("db export a.db -f csv -o a.db", 2, "both an input and the output"),
        ("db search a.db", 2, "nothing to search for"),
        ("db search a.db -w Knuth", 2, "as in author=Knuth"),
        ("db merge a.db 1", 2, "two objects"),
        ("db split a.db 1", 2, "numbers of mentions"),
        ("extract citation refs.txt --save", 2, "--save needs a database"),
        ("extract citation refs.txt --db lib.bib --save", 1, "not an ecrf database"),
        ("extract citation refs.txt --db b.db --save -f csv -o b.db", 2, "both the database and the output"),
        *((f"extract {name}", 2, f"ecrf extract citation {name}") for name in ("p.pdf", "refs.txt", ".", "-")),
    ],
)
def test_a_mistake_gets_one_line_and_changes_no_file(ecrf, line, status, words):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert ecrf(line).failed(status, words)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize(
    "command",
    ["db import new.db notes.txt", "db import new.db empty", "extract citation absent.txt --db new.db --save"],
)
def test_no_database_is_made_for_input_that_cannot_be_read(ecrf, command):
    Path("notes.txt").write_text("Remember the peat.\n")
    os.mkdir("empty")
    done = ecrf(command)
    assert (done.status, len(done.errors), os.path.exists("new.db")) == (1, 1, False)


def test_an_export_never_replaces_the_log(ecrf):
    with Database("a.db") as database:
        database.merge(1, 2)
        assert ecrf("db export a.db -f csv -o a.db-wal").status == 1
    assert list(mentions(ecrf)) == [1]
