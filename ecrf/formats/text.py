"""The readable view: each text with its fields in colour, its record, and what to check."""

import os
import textwrap
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import groupby
from typing import TextIO

from ecrf.formats.colours import colour_of
from ecrf.formats.items import flattened, one_line
from ecrf.formats.printable import printable
from ecrf.formats.segments import DOUBTFUL, percent, place, segments
from ecrf.patterns import lazy
from ecrf.results import Result

# The terminal's own palette, which suits its background.
_CODES = {"red": 31, "green": 32, "yellow": 33, "blue": 94, "magenta": 35, "cyan": 36, "grey": 2, "bold": 1}
_KEY_WIDTH = 16
_MARGIN = "  "
_SPACES = lazy(r" {2,}")


def render_results(results: Iterable[Result], *, stream: TextIO | None = None) -> Iterator[str]:
    """If `stream` is a terminal, lines fit its width, and are coloured unless NO_COLOR is set."""
    terminal = stream is not None and stream.isatty()
    wanted = bool(os.environ.get("FORCE_COLOR")) or (terminal and os.environ.get("TERM") != "dumb")
    coloured = stream is not None and wanted and not os.environ.get("NO_COLOR")
    width = 0
    if stream is not None and terminal:
        with suppress(OSError):
            width = os.get_terminal_size(stream.fileno()).columns
    for result in results:
        yield "\n".join(_lines(result, coloured, width if width > 2 * _KEY_WIDTH else 0)) + "\n\n"


def _lines(result: Result, coloured: bool, width: int) -> Iterator[str]:
    def paint(text: str, colour: str | None) -> str:
        return f"\x1b[{_CODES[colour]}m{text}\x1b[0m" if coloured and colour else text

    def row(key: str, value: str, colour: str) -> Iterator[str]:
        key = one_line(key).ljust(_KEY_WIDTH)
        indent = len(_MARGIN) + len(key) + 1
        # An address is left whole, so that it can be clicked or copied.
        first, *rest = _wrapped(value, width - indent) if width else [value]
        yield f"{_MARGIN}{paint(key, colour)} {first}"
        yield from (" " * indent + line for line in rest)

    fields = flattened(result.record)
    confidence = paint(f"confidence {percent(result.confidence)}", "red" if result.confidence < DOUBTFUL else "grey")
    yield f"{paint(one_line(place(result)), 'bold')}  {fields.pop('type', result.kind)}  {confidence}"
    pieces = [(_SPACES.sub(" ", printable(text)), span and colour_of(span.label)) for text, span in segments(result)]
    for line in _broken(pieces, width - len(_MARGIN)) if width else [pieces]:
        yield _MARGIN + "".join(paint(*piece) for piece in line)
    for key, value in fields.items():
        yield from row(key, value, colour_of(key))
    for text, span in segments(result):
        if span and span.confidence < DOUBTFUL:
            yield from row("? check", one_line(f"“{text}” as {span.label} ({percent(span.confidence)})"), "red")


def _wrapped(text: str, width: int) -> list[str]:
    return textwrap.wrap(text, max(width, 1), break_long_words=False, break_on_hyphens=False) or [""]


def _broken(pieces: list[tuple[str, str | None]], width: int) -> Iterator[list[tuple[str, str | None]]]:
    """Wrap the plain text, then cut the (text, colour) pieces at the same places."""
    plain = "".join(text for text, _ in pieces)
    colours = [colour for text, colour in pieces for _ in text]
    end = 0
    for line in _wrapped(plain, width):
        start = plain.index(line, end)
        end = start + len(line)
        runs = groupby(range(start, end), colours.__getitem__)
        yield [("".join(plain[at] for at in run), colour) for colour, run in runs]
