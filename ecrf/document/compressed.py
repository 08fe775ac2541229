"""Decompression of gzip, xz and bzip2 files, with a limit on how far they may expand."""

import bz2
import gzip
import lzma
import os
import zlib
from collections.abc import Callable
from typing import Any, BinaryIO, cast

from ecrf.errors import InputError, LimitError
from ecrf.limits import MAX_EXPANSION, UNPACKED_ALLOWANCE

_OPENERS: dict[bytes, Callable[[BinaryIO], Any]] = {b"\x1f\x8b": gzip.open, b"\xfd7zXZ": lzma.open, b"BZh": bz2.open}


def open_unpacked(file: BinaryIO, name: str) -> BinaryIO:
    """Return a stream of a seekable file's content from its start, decompressed if its first bytes call for it."""
    size = file.seek(0, os.SEEK_END)
    file.seek(0)
    magic = file.read(5)
    file.seek(0)
    opener = next((opener for signature, opener in _OPENERS.items() if magic.startswith(signature)), None)
    if opener is None:
        return file
    return cast(BinaryIO, _BoundedStream(opener(file), UNPACKED_ALLOWANCE + MAX_EXPANSION * size, name))


class _BoundedStream:
    """A decompressing stream that raises `EcrfError` if the data is damaged or grows past `max_bytes`."""

    def __init__(self, stream: BinaryIO, max_bytes: int, name: str) -> None:
        self._stream, self._bytes_left, self._name = stream, max_bytes, name

    def read(self, size: int) -> bytes:
        try:
            chunk = self._stream.read(size)
        except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
            raise InputError(f"{self._name}: the file is damaged or cut short ({error}); fetch it again") from None
        self._bytes_left -= len(chunk)
        if self._bytes_left < 0:
            raise LimitError(
                f"{self._name}: it unpacks to over {MAX_EXPANSION} times its size; if that is right, unpack it first"
            )
        return chunk
