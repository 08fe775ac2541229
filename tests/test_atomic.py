import os
import sqlite3
import stat
from contextlib import closing

import pytest

from ecrf import EcrfError
from ecrf.atomic import check_writable, replace_atomically

posix = pytest.mark.skipif(os.name != "posix", reason="needs links, pipes and permission bits")


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "out"
    path.write_bytes(b"old")
    return path


def test_content_appears_only_at_the_end(old):
    with replace_atomically(old) as file:
        file.write(b"new")
        file.flush()
        assert old.read_bytes() == b"old"
    assert old.read_bytes() == b"new"
    assert list(old.parent.iterdir()) == [old]


@pytest.mark.parametrize("fault", [RuntimeError, KeyboardInterrupt, BrokenPipeError])
def test_a_fault_leaves_the_old_file_and_nothing_else(old, fault):
    def write():
        with replace_atomically(old) as file:
            file.write(b"half")
            raise fault

    with pytest.raises(fault):
        write()
    assert old.read_bytes() == b"old"
    assert list(old.parent.iterdir()) == [old]


def test_a_full_disk_is_one_error(old, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(EcrfError, match=r"cannot write .*out: No space left"), replace_atomically(old) as file:
        file.write(b"new")
    assert old.read_bytes() == b"old"


@posix
def test_links_and_permissions_survive(old):
    old.chmod(0o640)
    link = old.with_name("link")
    link.symlink_to(old)
    with replace_atomically(link) as file:
        file.write(b"new")
    assert link.is_symlink()
    assert old.read_bytes() == b"new"
    assert stat.S_IMODE(old.stat().st_mode) == 0o640


@posix
def test_a_named_pipe_is_written_to_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    check_writable(pipe)  # would wait for a reader if it opened the pipe
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        with replace_atomically(pipe) as file:
            file.write(b"new")
        assert reader.read() == b"new"


@pytest.mark.parametrize("name", ["absent/out", ".", "out/below", "absent/"])
def test_impossible_paths_are_found_out_early(old, name):
    with pytest.raises(EcrfError, match="cannot write"):
        check_writable(f"{old.parent}/{name}")


def test_checking_changes_nothing(old):
    check_writable(old)
    check_writable(old.with_name("new"))
    assert old.read_bytes() == b"old"
    assert list(old.parent.iterdir()) == [old]


@pytest.mark.parametrize("ending", ["", "-wal", "-shm", "-journal"])
def test_a_database_and_its_companions_are_refused(tmp_path, ending):
    path = tmp_path / "my 100% #1?.bib".replace("?", "" if os.name == "nt" else "?")
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript("PRAGMA journal_mode = WAL; CREATE TABLE notes (text); INSERT INTO notes VALUES (1)")
        with pytest.raises(EcrfError, match=r"database.*write to another file"), replace_atomically(f"{path}{ending}"):
            pass
        assert connection.execute("SELECT * FROM notes").fetchall() == [(1,)]


def test_a_database_that_is_cut_short_is_refused(tmp_path):
    with closing(sqlite3.connect(path := tmp_path / "cut")) as connection:
        connection.execute("CREATE TABLE notes (text)")
    os.truncate(path, 1000)
    with pytest.raises(EcrfError, match="is a database"), replace_atomically(path):
        pass


def test_a_file_that_is_only_named_like_a_database_is_replaced(tmp_path):
    for path in (tmp_path / "notes.db", tmp_path / "notes.db-wal"):
        path.write_bytes(b"text" * 1024)
        with replace_atomically(path) as file:
            file.write(b"new" * 1024)
        assert path.read_bytes() == b"new" * 1024
