"""Opening and writing a database: other programs' files, killed processes, full disks and competing writers."""

import os
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path, PureWindowsPath

import pytest

from ecrf import Database, EcrfError
from ecrf.database import connection
from ecrf.database import store as store_module
from tests.database.invented import paper, write_library

posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and resource limits")
BATCH, WORKS = 20, [n % 50 for n in range(60)]
PRELUDE = f"""
import os, signal, sqlite3, sys
import ecrf, ecrf.cli, ecrf.database.store
ecrf.database.store.BATCH_MENTIONS = {BATCH}
"""
# Imports once to count the SQL statements, then forks importers that are killed at statements throughout that run.
KILLS = """
count, last, real = 0, None, sqlite3.connect
def trace(statement):
    global count
    count += 1
    if last is None and statement == "COMMIT":
        commits.append(count)
    if count == last:
        os.kill(os.getpid(), signal.SIGKILL)
def connect(*arguments, **options):
    connection = real(*arguments, **options)
    connection.set_trace_callback(trace)
    return connection
def run(path):
    with ecrf.Database(path) as database:
        database.import_file("a.jsonl")
sqlite3.connect, commits = connect, []
run("counted.db")
for last in sorted({*range(3, count, count // 8), *commits, *(commit + 1 for commit in commits)} - {count + 1}):
    count = 0
    if not os.fork():
        run(f"killed-{last}.db")
        os._exit(0)
    print(last, os.waitstatus_to_exitcode(os.wait()[1]))
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(store_module, "BATCH_MENTIONS", BATCH)
    write_library("a.jsonl", WORKS)


def start(code, *arguments):
    environment = os.environ | {"PYTHONPATH": str(Path(connection.__file__).parents[2]), "OPENBLAS_NUM_THREADS": "1"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([sys.executable, "-c", PRELUDE + code, *arguments], env=environment, text=True, **pipes)


def finish_import(path):
    """Import again, and return the number of mentions that were already there and all the objects."""
    with Database(path) as database:
        kept = database.stats()["mentions"]
        done = database.import_file("a.jsonl")
        assert done.new_mentions == done.entries - kept
        every = list(database)
        assert [database.search(each.record["title"], limit=1) for each in every[::9]] == [[e] for e in every[::9]]
    assert execute(path, "PRAGMA integrity_check") == [("ok",)]
    return kept, every


def execute(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as raw:
        return raw.execute(statement).fetchall()


def read_files():
    return {path.name: path.read_bytes() for path in Path().iterdir() if path.is_file()}


@posix
def test_an_import_killed_at_any_statement_is_completed_by_running_it_again():
    out, errors = start(KILLS).communicate(timeout=300)
    assert not errors
    expected, kept = finish_import("whole.db")[1], set()
    for last, status in map(str.split, out.splitlines()):
        assert int(status) == -signal.SIGKILL
        before, every = finish_import(f"killed-{last}.db")
        assert every == expected
        kept.add(before)
    assert kept >= {0, BATCH, 2 * BATCH}


@posix
def test_an_import_killed_from_outside_keeps_its_finished_batches():
    write_library("a.jsonl", range(200))
    process = start("ecrf.Database('a.db').import_file('a.jsonl', progress=lambda n: print(n, flush=True)); input()")
    done = int(process.stdout.readline())
    process.kill()
    process.communicate()
    kept, every = finish_import("a.db")
    assert kept >= done
    assert [each.record for each in every] == list(map(paper, range(200)))


@posix
@pytest.mark.parametrize(("size", "anything_kept"), [(10_000, False), (300_000, True)])
def test_an_import_stopped_by_the_system_for_lack_of_space(size, anything_kept):
    write_library("a.jsonl", range(200))
    limit = f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({size}, {size})); ecrf.cli.main()"
    # Python would cache modules that the limit has cut short.
    process = start(f"sys.dont_write_bytecode = True; {limit}", "db", "import", "a.db", "a.jsonl")
    [message] = process.communicate(timeout=120)[1].splitlines()
    assert (process.returncode, message[:35]) == (1, "ecrf: error: a.db: the disk is full")
    assert not list(Path().glob(".ecrf-*"))
    kept, every = finish_import("a.db")
    assert (kept > 0, every) == (anything_kept, finish_import("whole.db")[1])


def test_a_full_database_goes_on_once_there_is_room():
    with Database("a.db") as database:
        with database._store.read_transaction() as raw:
            pass
        raw.execute(f"PRAGMA max_page_count = {raw.execute('PRAGMA page_count').fetchone()[0] + 3}")
        with pytest.raises(EcrfError, match="the disk is full; what was stored is kept"):
            database.import_file("a.jsonl")
        raw.execute("PRAGMA max_page_count = 100000")
        database.import_file("a.jsonl")
        assert list(database) == finish_import("whole.db")[1]


def test_two_processes_create_and_write_at_once_while_another_reads():
    # Each waits for the word before every batch, so the two contend for each of them.
    code = """
def wait(done):
    print(done, flush=True)
    input()
wait(0)
with ecrf.Database("a.db") as database:
    database.import_file(sys.argv[1], progress=wait)
"""
    writers = [start(code, name) for name in ("a.jsonl", write_library("b.jsonl", WORKS[::-1]))]
    for done in range(0, len(WORKS) + 1, BATCH):
        assert [writer.stdout.readline() for writer in writers] == [f"{done}\n"] * 2
        for writer in writers:
            print(file=writer.stdin, flush=True)
        for _ in range(5 if done else 0):
            with Database("a.db", create=False) as reader:
                assert reader.stats()["mentions"] in (2 * done, 2 * done + BATCH, 2 * done + 2 * BATCH)
                assert reader.search(paper(0)["title"])[0].record == paper(0)
    assert [(*writer.communicate(timeout=120), writer.returncode) for writer in writers] == [("", "", 0)] * 2
    with Database("a.db") as database:
        assert (len(database), database.stats()["mentions"]) == (50, 120)


def test_a_writer_gives_up_on_a_lock_that_is_never_released():
    with Database("a.db", timeout=0.01) as database, closing(sqlite3.connect("a.db")) as rival:
        rival.execute("BEGIN IMMEDIATE")
        with pytest.raises(EcrfError, match="locked"):
            database.import_file("a.jsonl")
        rival.rollback()
        assert database.import_file("a.jsonl").new_objects == 50


def make_foreign_with_a_log(path):
    """Make another program's database with its write-ahead log, as a crash would leave it."""
    with closing(sqlite3.connect("live", isolation_level=None)) as raw:
        raw.executescript("PRAGMA journal_mode = WAL; CREATE TABLE notes (text)")
        for ending in ("", "-wal"):
            Path(path + ending).write_bytes(Path(f"live{ending}").read_bytes())


def make_newer(path):
    Database(path).close()
    execute(path, "PRAGMA user_version = 3")


@pytest.mark.parametrize("create", [True, False])
@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda path: Path(path).write_text("@book{a, title = {Peat}}\n" * 99), "not an ecrf database"),
        (lambda path: Path(path).write_text("x"), "not an ecrf database"),
        (lambda path: execute(path, "CREATE TABLE objects (id)"), "not an ecrf database"),
        (make_foreign_with_a_log, "not an ecrf database"),
        (make_newer, "format 3, and this ecrf reads 2; upgrade"),
        (os.mkdir, "not a file"),
    ],
)
def test_a_file_that_is_not_ours_is_refused_and_left_untouched(make, message, create):
    make("a.db")
    before = read_files()
    with pytest.raises(EcrfError, match=f"^a.db: .*{message}"):
        Database("a.db", create=create)
    assert read_files() == before


@pytest.mark.parametrize(("path", "create"), [("a.db", False), ("absent/a.db", True), ("absent/", True), ("", True)])
def test_a_wrong_path_creates_nothing(path, create):
    with pytest.raises(EcrfError, match=r"path|folder"):
        Database(path, create=create)
    assert os.listdir() == ["a.jsonl"]


@pytest.mark.parametrize("name", ["a b%20#é.db", "file:a.db?mode=memory"] if os.name == "posix" else ["a b%20#é.db"])
def test_a_closed_database_is_one_file_of_just_that_name(name):
    assert finish_import(name)[0] == 0
    assert sorted(os.listdir()) == sorted(["a.jsonl", name])


def test_an_empty_file_becomes_a_database_only_for_a_writer():
    Path("a.db").touch()
    with pytest.raises(EcrfError, match="not an ecrf database"):
        Database("a.db", create=False)
    assert len(finish_import("a.db")[1]) == 50


def test_a_read_only_database_is_read_and_not_changed(monkeypatch):
    every, before = finish_import("a.db")[1], read_files()
    monkeypatch.setattr(os, "access", lambda *_: False)  # Permissions would not hold for an administrator.
    with Database("a.db") as database:
        assert (list(database), read_files()) == (every, before)
        with pytest.raises(EcrfError, match="cannot be changed"):
            database.merge(1, 2)


def test_a_truncated_database_is_called_damaged():
    finish_import("a.db")
    os.truncate("a.db", 20_000)
    with pytest.raises(EcrfError, match="damaged; restore"), Database("a.db") as database:
        list(database)


def test_a_windows_share_is_no_host_to_sqlite():
    assert connection._make_uri(PureWindowsPath(r"\\mill\home\a #1.db")) == "file:////mill/home/a%20%231.db"
    assert connection._make_uri(PureWindowsPath(r"C:\a.db")) == "file:///C:/a.db"


def test_an_old_sqlite_is_named_as_the_cause(monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 22, 0))
    with pytest.raises(EcrfError, match=r"needs 3\.24 or later"):
        Database(":memory:")
