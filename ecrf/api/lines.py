"""Finds the blocks of plain text, or of corrected results. A line that is too long becomes a failure."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, repeat

from ecrf.api.exports import TABLE_EXTENSIONS, pick_references, refuse_export, warn_of_markup
from ecrf.datatypes import Block, Failed, Item
from ecrf.document.detect import Document
from ecrf.document.text import LONG_LINE_MESSAGE, read_lines, strip_terminal_codes
from ecrf.errors import LimitError, source_name
from ecrf.extraction.kind import KindSpec
from ecrf.limits import MAX_BLOCK_CHARACTERS
from ecrf.text.patterns import lazy

_TOO_LONG = "\uffff\ufffe"  # stands for a line that was not kept; Unicode sets both aside for such use
_MARKUP_START = lazy(r"\s*+(?:<(?:\?xml|!--|dataset|sequence)|\{|\[\s*+(?:\{|$))")
_HEAD_LINES = 50


def find_in_string(kind: KindSpec, text: str, source: str | None, one_per_line: bool) -> Iterator[Item]:
    """Find the blocks in a pasted text."""
    lines = re.split(r"\r\n?|\n", strip_terminal_codes(text).removeprefix("\ufeff"))
    return _find_in_lines(kind, lines, source, one_per_line)


def find_in_text_file(
    kind: KindSpec, document: Document, source: str | None, one_per_line: bool, encoding: str | None
) -> Iterator[Item]:
    """Find the blocks in a plain text file, which is read as a stream."""
    lines = read_lines(document.stream, encoding=encoding, name=document.name, too_long=_TOO_LONG)
    return _find_in_lines(kind, lines, source, one_per_line)


def _find_in_lines(kind: KindSpec, lines: Iterable[str], source: str | None, one_per_line: bool) -> Iterator[Item]:
    """Tell from the first lines whether they are markup or plain text, and find the blocks of either."""
    lines, blank_count = iter(lines), 0
    while (first := next(lines, None)) is not None and not first.strip():
        blank_count += 1
    head = [] if first is None else [first]
    if is_markup := _MARKUP_START.match(first or ""):
        head += islice(lines, _HEAD_LINES)
    lines, name = chain(repeat("", blank_count), head, lines), source_name(source, "the text")
    if is_markup:
        from ecrf.api.corrected import is_corrected, read_corrected  # Plain text needs none of it.

        if is_corrected(head):
            yield from read_corrected(kind, _number_lines(lines, source), name, source)
            return
    if kind.shape.is_csl:
        lines = refuse_export(lines, name)
    if name.lower().endswith(TABLE_EXTENSIONS):
        lines, is_column = pick_references(lines, name) if kind.division else (lines, False)
        one_per_line |= is_column
        if not is_column:
            warn_of_markup(name)
    yield from _find_in_plain_lines(kind, lines, source, one_per_line)


def _number_lines(lines: Iterable[str], source: str | None) -> Iterator[tuple[int, str]]:
    """Yield (number, line) for each line that is not blank. One that is too long is an error."""
    for number, line in enumerate(lines, 1):
        if _is_long(line):
            raise _fail_line(source, number, 0).error
        if line.strip():
            yield number, line


def _find_in_plain_lines(
    kind: KindSpec, lines: Iterable[str], source: str | None, one_per_line: bool
) -> Iterator[Item]:
    """With one block a line, a long line's failure keeps its place and its number. In a list it comes at the end."""
    if one_per_line:
        number = 0
        for line_number, line in enumerate(lines, 1):
            if text := line.strip():
                number += 1
                yield _fail_line(source, line_number, number) if _is_long(line) else Block(text, source, number)
        return
    long_lines: list[int] = []

    def blank_long_lines() -> Iterator[str]:
        for line_number, line in enumerate(lines, 1):
            if _is_long(line):
                long_lines.append(line_number)
                line = ""
            yield line

    yield from kind.find_blocks(blank_long_lines(), source)
    yield from (_fail_line(source, line_number, 0) for line_number in long_lines)


def _is_long(line: str) -> bool:
    return line == _TOO_LONG or len(line) > MAX_BLOCK_CHARACTERS


def _fail_line(source: str | None, line_number: int, number: int) -> Failed:
    name = source_name(source, "the text")
    return Failed(LimitError(f"{name}:{line_number}: {LONG_LINE_MESSAGE}"), source, number)
