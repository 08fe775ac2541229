import os
import stat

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
