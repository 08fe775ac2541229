"""From plain text to blocks, past any line that is too long."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import BinaryIO, cast

from ecrf.document.block import Block
from ecrf.document.foreign import SAVE_AS_TEXT
from ecrf.document.sorts import Document
from ecrf.document.text import decoded_chunks, read_lines
from ecrf.errors import EcrfError
from ecrf.extraction.batches import Failed, Item
from ecrf.extraction.kind import Kind
from ecrf.limits import MAX_BLOCK_CHARACTERS

_TOO_LONG = "\uffff\ufffe"  # stands for a line that was not kept; Unicode sets both aside for such use


def file_items(
    kind: Kind, document: Document, source: str | None, one_per_line: bool, encoding: str | None
) -> Iterator[Item]:
    stream = cast(BinaryIO, _Stream(_clipped(document, encoding)))
    return line_items(kind, read_lines(stream, encoding="utf-8", name=document.name), source, one_per_line)


def line_items(kind: Kind, lines: Iterable[str], source: str | None, one_per_line: bool) -> Iterator[Item]:
    """One to a line, a long line keeps its place and its number. In a list it is named at the end."""
    if one_per_line:
        number = 0
        for place, line in enumerate(lines, 1):
            if text := line.strip():
                number += 1
                yield _too_long(source, place, number) if _is_long(line) else Block(text, source, number)
        return
    places: list[int] = []

    def short_lines() -> Iterator[str]:
        for place, line in enumerate(lines, 1):
            if _is_long(line):
                places.append(place)
                line = ""
            yield line

    yield from kind.find_blocks(short_lines(), source)
    yield from (_too_long(source, place, 0) for place in places)


def _is_long(line: str) -> bool:
    return line == _TOO_LONG or len(line) > MAX_BLOCK_CHARACTERS


def _too_long(source: str | None, place: int, number: int) -> Failed:
    message = f"the line is longer than {MAX_BLOCK_CHARACTERS:,} characters; break it into shorter lines"
    name = "standard input" if source == "-" else source or "the text"
    return Failed(EcrfError(f"{name}:{place}: {message}"), source, number)


def _clipped(document: Document, encoding: str | None) -> Iterator[str]:
    """The text in pieces of whole lines, with a mark for each line that `read_lines` would stop at."""
    line, length = "", 0
    for text, last in decoded_chunks(document.stream, encoding, document.name, SAVE_AS_TEXT):
        if "\0" in text:  # Binary data is refused at once.
            yield text
        head, end, rest = re.split(r"([\r\n]|\Z)", text, maxsplit=1)
        length += len(head)
        line = line + head if length <= MAX_BLOCK_CHARACTERS else _TOO_LONG
        if end or last:
            cut = max(rest.rfind("\n"), rest.rfind("\r")) + 1
            yield line + end + rest[:cut]
            line, length = rest[cut:], len(rest) - cut


class _Stream:
    def __init__(self, pieces: Iterator[str]) -> None:
        self._pieces = filter(None, pieces)

    def read(self, size: int) -> bytes:
        return next(self._pieces, "").encode("utf-8", "replace")
