"""From plain text to blocks, past any line that is too long."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ecrf.api.batches import Failed, Item
from ecrf.datatypes import Block
from ecrf.document.detect import Document
from ecrf.document.text import LONG_LINE, read_lines
from ecrf.errors import EcrfError, source_name
from ecrf.extraction.kind import KindSpec
from ecrf.limits import MAX_BLOCK_CHARACTERS

_TOO_LONG = "\uffff\ufffe"  # stands for a line that was not kept; Unicode sets both aside for such use


def file_items(
    kind: KindSpec, document: Document, source: str | None, one_per_line: bool, encoding: str | None
) -> Iterator[Item]:
    lines = read_lines(document.stream, encoding=encoding, name=document.name, too_long=_TOO_LONG)
    return line_items(kind, lines, source, one_per_line)


def line_items(kind: KindSpec, lines: Iterable[str], source: str | None, one_per_line: bool) -> Iterator[Item]:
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
    name = source_name(source, "the text")
    return Failed(EcrfError(f"{name}:{place}: {LONG_LINE}"), source, number)
