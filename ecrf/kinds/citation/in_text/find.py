"""From a stream of lines to a stream of references."""

import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice

from ecrf.datatypes import Block
from ecrf.errors import EcrfError, EcrfWarning
from ecrf.kinds.citation.in_text.lines import Line, printed_lines
from ecrf.kinds.citation.in_text.markers import numbered_lines, without_back_links
from ecrf.kinds.citation.in_text.model import FURNITURE, LINE_MODEL, MIDDLE, STRAY, shipped_model
from ecrf.kinds.citation.in_text.paragraphs import cut_paragraphs
from ecrf.limits import MAX_BLOCK_CHARACTERS

_WINDOW_LINES = 1000
_WINDOW_CHARACTERS = 4_000_000
_MARGIN = 30  # lines at each end of a window that serve only as context
_HELD_CHARACTERS = 2_000_000  # of text above the first reference
_RANGES_NAMED = 8


def split_list(lines: Iterable[str], source: str | None = None) -> Iterator[Block]:
    """The references of a pasted list, lazily and in order. `lines` have no line ends.

    Headings, page furniture and the prose around the list are set aside, with one warning that names their lines.
    Stray lines among the references come back as blocks, and so does every line of a text that has no reference.
    """
    printed = cut_paragraphs(_within_limit(printed_lines(numbered_lines(lines)), source))
    opening = list(islice(printed, 2))
    if len(opening) < 2:
        yield from (Block(without_back_links(line.text.strip()), source) for line in opening)
        return
    aside = _SetAside()
    for number, text in enumerate(_texts(_unless_no_list(labelled_lines(chain(opening, printed))), aside), 1):
        yield Block(without_back_links(text), source, number)
    if aside.count:
        warnings.warn(f"{source}: {aside}" if source else str(aside), EcrfWarning, stacklevel=2)


def _within_limit(lines: Iterable[Line], source: str | None) -> Iterator[Line]:
    for line in lines:
        if len(line.text) > MAX_BLOCK_CHARACTERS:
            raise EcrfError(
                f"{source or 'the text'}: line {line.number} has {len(line.text):,} characters, over the limit of "
                f"{MAX_BLOCK_CHARACTERS:,} for a reference; put each reference on a line of its own"
            )
        yield line


def labelled_lines(lines: Iterable[Line]) -> Iterator[tuple[Line, int]]:
    """Label overlapping windows, and keep from each the labels that had context on both sides."""
    model = shipped_model(LINE_MODEL)
    window: list[Line] = []
    done = characters = 0  # the first `done` lines of the window have been given out
    for line in lines:
        window.append(line)
        characters += len(line.text)
        if len(window) >= _WINDOW_LINES or (characters > _WINDOW_CHARACTERS and len(window) > 3 * _MARGIN):
            yield from zip(window[done:-_MARGIN], model.label(window)[done:-_MARGIN].tolist(), strict=True)
            window, done, characters = window[-2 * _MARGIN :], _MARGIN, 0
    yield from zip(window[done:], model.label(window)[done:].tolist(), strict=True)


def _unless_no_list(labelled: Iterator[tuple[Line, int]]) -> Iterator[tuple[Line, int]]:
    """Hold lines back until a reference shows that there is a list; without one, they are all strays."""
    held: list[tuple[Line, int]] = []
    characters = 0
    for line, label in labelled:
        if label < STRAY:
            yield from chain(held, [(line, label)], labelled)
            return
        held.append((line, label))
        characters += len(line.text) + 40  # a short line costs more memory than its text
        if characters > _HELD_CHARACTERS:
            yield from ((line, STRAY) for line, _ in held)
            held, characters = [], 0
    yield from ((line, STRAY) for line, _ in held)


@dataclass(slots=True)
class _SetAside:
    """A tally, of bounded size, of the lines that are in no block."""

    count: int = 0
    last: int = 0
    ranges: list[tuple[int, int]] = field(default_factory=list)

    def add(self, number: int, *, runs_on: bool) -> None:
        if number == self.last:  # another piece of a line that was cut
            return
        self.count += 1
        self.last = number
        if runs_on and len(self.ranges) <= _RANGES_NAMED:
            self.ranges[-1] = (self.ranges[-1][0], number)
        elif len(self.ranges) <= _RANGES_NAMED:
            self.ranges.append((number, number))

    def __str__(self) -> str:
        named = [str(first) if first == last else f"{first}-{last}" for first, last in self.ranges[:_RANGES_NAMED]]
        which = ", ".join(named) + (", ..." if len(self.ranges) > _RANGES_NAMED else "")
        lines = "line" if self.count == 1 else "lines"
        return (
            f"set aside {self.count:,} {lines} of headings, page numbers or text around the list ({lines} {which}); "
            "--one-per-line keeps every line"
        )


def _texts(labelled: Iterable[tuple[Line, int]], aside: _SetAside) -> Iterator[str]:
    parts: list[str] = []
    size = 0
    previous = 0  # label
    for line, label in labelled:
        continues = MIDDLE <= label < STRAY and size + len(line.text) <= MAX_BLOCK_CHARACTERS
        if parts and not continues and label != FURNITURE:
            yield "\n".join(parts).strip()
            parts, size = [], 0
        if label > STRAY:
            aside.add(line.number, runs_on=previous > STRAY)
        else:
            parts.append(line.text)
            size += len(line.text) + 1
        previous = label
    if parts:
        yield "\n".join(parts).strip()
