"""Writing a file so that it is either whole or untouched."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO

from ecrf.errors import EcrfError


@contextmanager
def replace_atomically(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """Yield a binary file whose content replaces `path` once the block ends without an error.

    A symbolic link is followed, and an existing file keeps its permissions. Devices, pipes and open descriptors
    (/dev/stdout) cannot be replaced, so they are written to directly.
    """
    try:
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
        raise EcrfError(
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


def _names_descriptor(path: str | os.PathLike[str]) -> bool:
    return os.path.abspath(path).startswith(("/dev/stdout", "/dev/stderr", "/dev/fd/", "/proc/self/fd/"))


@contextmanager
def _write_and_rename(target: str, mode: int | None) -> Iterator[BinaryIO]:
    if mode is not None:
        os.close(os.open(target, os.O_WRONLY))  # Renaming alone would overwrite a read-only file.
    temporary = os.path.join(os.path.dirname(target), f".ecrf-{os.urandom(8).hex()}.tmp")
    try:
        with open(temporary, "xb") as file:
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
