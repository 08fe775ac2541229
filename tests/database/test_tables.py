"""version1.db is what fill() made with the code of that format, and version2.db what fill_more() then added to it.

Once released, neither must be made again.
"""

import io
import os
import shutil
import signal
from dataclasses import replace
from pathlib import Path

import pytest

import ecrf
from ecrf.database import queries
from ecrf.database.search import terms
from ecrf.database.store import Store
from ecrf.formats.readers import read_library
from ecrf.schemas.paper import PAPER
from ecrf.text.folding import fold
from tests.database.invented import author, cited, header, imported, paper, parsed, sources
from tests.database.test_connection import execute, posix, start

RECORDS = [paper(1, DOI="10.1000/xyz"), paper(2, title="Über Moore und 泥炭"), paper(3), paper(4)]
MENTIONS = [*map(imported, RECORDS, "abcd"), parsed(paper(1), "e"), parsed(paper(4), "f")]
HEADER = header(20, [author("Ann Reed", email="ann@mill.example"), author("Bo Lind", affiliation="Fen University")])


def fill(path):
    store = Store(path)
    store.add(PAPER, MENTIONS)
    store.merge(PAPER, [2, 3])
    store.split(PAPER, 4, [2])
    with store.write_transaction() as connection:
        connection.execute("INSERT INTO doubts VALUES (3, 1, 0.25)")
    store.close()
    with ecrf.Database(path) as db:
        db.add(cited(21), listed_by=HEADER)


BIB = """@preamble{"\\newcommand{\\fen}{Fen}"}
@book{fen, title = {The \\fen{} at $\\frac{1}{2}$ tide}, note = {Lent}}
@book{gone, title = {A book that was removed again}}
"""
MENDED = replace(cited(21), record=paper(21, volume="99"), confidence=1.0, corrected=True)


def fill_more(path):
    Path("a.bib").write_text(BIB)
    with ecrf.Database(path) as db:
        db.import_file("a.bib")
        db.set(10, year=1999, note=None)
        db.remove(11)
        db.add(MENDED)


def copy_of(version):
    return shutil.copy(Path(__file__).with_name(f"version{version}.db"), "a.db")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(params=["version 1", "new"])
def store(request, tmp_path):
    if request.param == "new":
        fill(tmp_path / "a.db")
    else:
        copy_of(1)
    return Store(tmp_path / "a.db", create=False)


def test_it_opens_whole(store):
    *every, citing, work = queries.iter_objects(store, PAPER)
    assert {each.id: [MENTIONS.index(mention) for mention in each.mentions] for each in every} == {
        1: [0, 4],
        2: [1, 2],
        4: [3],
        5: [5],
    }
    assert store.read_records([1, 3]) == {1: RECORDS[0], 3: every[1].record}
    assert queries.list_near_misses(store, PAPER, 9) == [(every[0], every[1], 0.25)]
    assert [link.record["name"] for link in citing.links["authors"]] == [["Ann Reed"], ["Bo Lind"]]
    assert citing.links["cites"] == ((9, "paper", paper(21)),)
    assert work.links == {"cited by": ((6, "paper", citing.record),)}


def test_its_hashes_are_those_of_this_code(store):
    assert store.find_similar(PAPER, [fold(RECORDS[1]["title"])], 1) == [[(2, 1.0)]]
    by_keys = [{"DOI": "10.1000/xyz", "author": paper(1)["author"]}, paper(1, title=None)]
    assert store.match_records(PAPER, by_keys, candidates=[[], []]) == [1, 1]
    assert store.count_terms(PAPER, terms.make_term_keys(PAPER, RECORDS)).all()
    assert [added.new_mentions for added in store.add_batches(PAPER, MENTIONS)] == [0]


def test_it_can_be_added_to(store):
    store.add(PAPER, [imported(paper(4), "g"), imported(paper(3), "h"), imported(paper(9), "i")])
    found = sources(store)
    assert (found.pop(4), found.pop(5)) in [(["d", "g"], ["f"]), (["d"], ["f", "g"])]
    assert found == {1: ["a", "e"], 2: ["b", "c", "h"], 6: ["20.pdf"], 9: ["1.pdf"], 10: ["i"]}


def test_its_people_are_found_again(store):
    with ecrf.Database(store.path) as db:
        db.add_many([HEADER, header(22, HEADER.record["author"][:1]), header(23, HEADER.record["author"][1:])])
        assert {each.id: len(each.mentions) for each in db.objects(kind="person")} == {7: 2, 8: 2}


def read_all(path):
    with ecrf.Database(path) as db:
        return [*db, *db.objects(kind="person")], db.stats(), db.review(), db.most_cited(), list(db.citations())


@pytest.mark.parametrize("mode", [0o644, 0o444])
def test_format_1_is_read_as_it_is(mode):
    os.chmod(copy_of(1), mode)
    before = Path("a.db").read_bytes()
    assert len(read_all("a.db")[0]) == 8
    with ecrf.Database("a.db") as db:
        assert [each.id for each in db.objects(source="./c")] == [2]
        assert [each.id for each in db.objects(only="documents")] == [6]
        assert db.export(io.StringIO(), format="bibtex") == 6
        with pytest.raises(ecrf.EcrfError):
            db.remove(99)
    assert Path("a.db").read_bytes() == before


def test_the_first_write_migrates_even_under_an_open_reader():
    with ecrf.Database(copy_of(1)) as reader, ecrf.Database("a.db") as writer:
        assert reader.get(1).edits == {}
        writer.set(1, note="Mine")
        assert reader.get(1).edits == {"note": "Mine"}
        assert writer.remove(source="e") == (0, 1)
    assert execute("a.db", "PRAGMA user_version") == [(2,)]


KILLED_MIGRATIONS = """
import shutil
for last in range(1, 999):
    shutil.copy("a.db", f"{last}.db")
    if not os.fork():
        db, statements = ecrf.Database(f"{last}.db"), []
        def trace(statement):
            statements.append(statement)
            if len(statements) == last:
                os.kill(os.getpid(), signal.SIGKILL)
        with db._store.read_transaction() as raw:
            raw.execute("PRAGMA cache_size = 1")  # so that pages reach the disk before the commit
        raw.set_trace_callback(trace)
        db.keep_apart(4, 5)
        os._exit(0)
    print(last, status := os.waitstatus_to_exitcode(os.wait()[1]), flush=True)
    if not status:
        break
"""


@posix
def test_a_migration_that_is_killed_at_any_statement_loses_nothing():
    expected = read_all(copy_of(1))
    out, errors = start(KILLED_MIGRATIONS).communicate(timeout=300)
    *killed, finished = map(str.split, out.splitlines())
    assert (errors, finished[1], len(killed) > 20) == ("", "0", True)
    for last, status in killed:
        assert (int(status), execute(f"{last}.db", "PRAGMA user_version")) == (-signal.SIGKILL, [(1,)])
        assert read_all(f"{last}.db") == expected
        with ecrf.Database(f"{last}.db") as db:
            db.keep_apart(4, 5)
        assert read_all(f"{last}.db") == read_all(f"{finished[0]}.db") == expected


def test_an_import_gives_format_1s_entries_their_originals_and_drops_their_earlier_versions():
    Path("b.bib").write_text("@book{k, title = {Drainage of upland peat bogs}, year = 1999, note = {Third}}")
    [entry] = read_library("b.bib")
    versions = [("b.bib", "First"), ("./b.bib", "Second")]
    store = Store(copy_of(1))
    store.add(PAPER, [imported(entry.record | {"note": note}, source, "k") for source, note in versions])
    with store.write_transaction() as connection:  # as the migration lists them
        connection.executemany(
            """INSERT INTO sources VALUES (?, '"b.bib"', 'null', 'null')""", [('"b.bib"',), ('"./b.bib"',)]
        )
    store.close()
    with ecrf.Database("a.db") as db:
        assert db.import_file("b.bib").updated == 1
        assert [(mention.record, mention.original) for mention in db.get(10).mentions] == [
            (entry.record, entry.original)
        ]


@pytest.mark.parametrize("is_new", [False, True])
def test_format_2_opens_whole(is_new):
    copy_of(2 - is_new)
    if is_new:
        fill_more("a.db")
    with ecrf.Database("a.db") as db:
        assert [each.id for each in db] == [1, 2, 4, 5, 6, 9, 10]
        assert db.get(10).edits == {"issued": {"date-parts": [[1999]]}, "note": None}
        db.export(exported := io.StringIO(), format="bibtex", years=1999)
        assert all(text in exported.getvalue() for text in (r"\newcommand{\fen}", r"The \fen{} at $\frac{1}{2}$ tide"))
        assert [(each.record, each.corrected) for each in db.get(9).mentions] == [(MENDED.record, True)]
        assert not db._store.count_terms(PAPER, terms.make_term_keys(PAPER, [{"title": "removed again"}])).any()
        Path("a.bib").write_text(BIB)
        assert db.import_file("a.bib") == (2, 1, 1, 0)
        assert db.search("A book that was removed again")[0].id == 12
