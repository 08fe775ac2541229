"""Writing a file so that it is either whole or untouched, and never in the place of a database."""

import errno
import os
import re
import stat
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from typing import BinaryIO

from ecrf.errors import EcrfError, InputError

_DISK_FAULTS = (errno.ENOSPC, errno.EDQUOT, errno.EIO)
_SMALLEST_DATABASE_BYTES = 512
_BUFFER_BYTES = 1 << 18


@contextmanager
def replace_atomically(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """Yield a binary file whose content replaces `path` once the block ends without an error.

    A symbolic link is followed, and an existing file keeps its permissions. Devices, pipes and open descriptors
    (/dev/stdout) cannot be replaced, so they are written to directly. An SQLite database is refused.
    """
    try:
        _refuse_database(path)
        try:
            mode = os.stat(path).st_mode
        except FileNotFoundError:
            if not os.path.basename(path):  # "absent/" names a folder, not a file to make
                raise
            mode = None
        if mode is not None and (not stat.S_ISREG(mode) or _names_descriptor(path)):
            with open(path, "ab") as file:
                yield file
        else:
            with _write_and_rename(os.path.realpath(path), mode) as file:
                yield file
    except BrokenPipeError:
        raise  # The reader has gone, which is no fault of the path.
    except OSError as error:
        if error.errno in _DISK_FAULTS:
            raise EcrfError(
                f"cannot write {os.fspath(path)}: {error.strerror}; make room, or use another disk"
            ) from error
        raise InputError(
            f"cannot write {os.fspath(path)}: {error.strerror or error}; give a file in a folder that you can write to"
        ) from error


def check_writable(path: str | os.PathLike[str]) -> None:
    """Raise now, before a long job, the error that `replace_atomically` would raise after it. Nothing is changed."""

    class Abandoned(Exception):
        pass

    # Opening and closing a named pipe would end its reader.
    if not os.path.exists(path) or os.path.isfile(path) or os.path.isdir(path):
        with suppress(Abandoned), replace_atomically(path):
            raise Abandoned


def _refuse_database(path: str | os.PathLike[str]) -> None:
    """Raise `EcrfError` if the path leads to an SQLite database, or to a file that SQLite keeps beside one."""
    target = os.path.realpath(path)
    if _is_database(target):
        raise InputError(f"{os.fspath(path)} is a database, which would be lost; write to another file")
    owner = re.sub(r"(?i)-(?:wal|shm|journal)\Z", "", target)
    if owner != target and _is_database(owner):
        raise InputError(f"{os.fspath(path)} belongs to the database {os.path.basename(owner)}; write to another file")


def _is_database(path: str) -> bool:
    """Ask SQLite. To open and close the file here would release the locks that this process holds on it."""
    if not os.path.isfile(path) or os.path.getsize(path) < _SMALLEST_DATABASE_BYTES:
        return False
    import sqlite3
    from urllib.parse import quote_from_bytes

    try:
        uri = f"file:{quote_from_bytes(os.fsencode(path), safe='')}?immutable=1&mode=ro"
        with closing(sqlite3.connect(uri, uri=True)) as connection:
            connection.execute("PRAGMA schema_version")
    except sqlite3.Error as error:
        return error.sqlite_errorcode == sqlite3.SQLITE_CORRUPT  # A damaged one may yet be recovered.
    return True


def _names_descriptor(path: str | os.PathLike[str]) -> bool:
    return os.path.abspath(path).startswith(("/dev/stdout", "/dev/stderr", "/dev/fd/", "/proc/self/fd/"))


@contextmanager
def _write_and_rename(target: str, mode: int | None) -> Iterator[BinaryIO]:
    if mode is not None:
        os.close(os.open(target, os.O_WRONLY))  # Renaming alone would overwrite a read-only file.
    temporary = os.path.join(os.path.dirname(target), f".ecrf-{os.urandom(8).hex()}.tmp")
    try:
        with open(temporary, "xb", _BUFFER_BYTES) as file:
            if mode is not None:
                os.chmod(temporary, stat.S_IMODE(mode))
            yield file
            file.flush()
            os.fsync(file.fileno())
        os.replace(temporary, target)
    except BaseException:
        with suppress(OSError):
            os.unlink(temporary)
        raise
