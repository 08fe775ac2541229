"""Compressed files, read as a stream that cannot grow without bound."""

import bz2
import gzip
import lzma
import os
import zlib
from collections.abc import Callable
from typing import Any, BinaryIO, cast

from ecrf.errors import EcrfError
from ecrf.limits import MAX_EXPANSION, UNPACKED_ALLOWANCE

_UNPACKERS: dict[bytes, Callable[[BinaryIO], Any]] = {b"\x1f\x8b": gzip.open, b"\xfd7zXZ": lzma.open, b"BZh": bz2.open}


def unpacked(file: BinaryIO, name: str) -> BinaryIO:
    """The content of a file that can seek, from its start. Its first bytes tell gzip, xz and bzip2."""
    size = file.seek(0, os.SEEK_END)
    file.seek(0)
    magic = file.read(5)
    file.seek(0)
    unpack = next((unpack for start, unpack in _UNPACKERS.items() if magic.startswith(start)), None)
    return cast(BinaryIO, _Unpacking(unpack(file), UNPACKED_ALLOWANCE + MAX_EXPANSION * size, name)) if unpack else file


class _Unpacking:
    def __init__(self, stream: BinaryIO, room: int, name: str) -> None:
        self._stream, self._room, self._name = stream, room, name

    def read(self, size: int) -> bytes:
        try:
            chunk = self._stream.read(size)
        except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
            raise EcrfError(f"{self._name}: the file is damaged or cut short ({error}); fetch it again") from None
        self._room -= len(chunk)
        if self._room < 0:
            raise EcrfError(
                f"{self._name}: it unpacks to over {MAX_EXPANSION} times its size; if that is right, unpack it first"
            )
        return chunk
