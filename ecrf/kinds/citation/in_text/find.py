"""Splitting a stream of lines into a stream of references, in bounded memory."""

import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, count, islice, repeat

from ecrf.datatypes import Block
from ecrf.errors import EcrfWarning, LimitError
from ecrf.extraction.columnar import make_many
from ecrf.extraction.stated import ListedBlock
from ecrf.kinds.citation.in_text.lines import Line, nonblank_lines
from ecrf.kinds.citation.in_text.markers import strip_back_links
from ecrf.kinds.citation.in_text.model import FURNITURE, LINE_MODEL_PATH, MIDDLE, STRAY, load_line_model
from ecrf.kinds.citation.in_text.numbering import cut_at_numbers
from ecrf.limits import MAX_BLOCK_CHARACTERS

_WINDOW_LINES = 1000
_WINDOW_CHARACTERS = 4_000_000
_CONTEXT_LINES = 30  # lines at each end of a window that serve only as context
_MAX_HELD_CHARACTERS = 2_000_000  # of the text that is held back until the first reference is found
_MAX_RANGES = 8  # of line numbers, in the warning

_Labelled = tuple[list[Line], list[int]]  # some lines, and their labels


def split_list(lines: Iterable[str], source: str | None = None) -> Iterator[Block]:
    """Yield a block for each reference of a pasted list, lazily and in order. `lines` have no line ends.

    Headings, page furniture and the prose around the list are set aside, with one warning that names their lines. Stray
    lines among the references are yielded as blocks, and so is every line of a text that has no reference.
    """
    nonblank = _check_lengths(nonblank_lines(cut_at_numbers(lines)), source)
    first_lines = list(islice(nonblank, 2))
    if len(first_lines) < 2:
        yield from (ListedBlock(strip_back_links(line.text.strip()), source) for line in first_lines)
        return
    set_aside, numbers = _SetAsideLines(), count(1)
    for texts in _join_references(_keep_all_unless_list(_label_windows(chain(first_lines, nonblank))), set_aside):
        yield from make_many(
            ListedBlock, len(texts), text=map(strip_back_links, texts), source=repeat(source), number=numbers
        )
    if set_aside.count:
        warnings.warn(f"{source}: {set_aside}" if source else str(set_aside), EcrfWarning, stacklevel=2)


def _check_lengths(lines: Iterable[Line], source: str | None) -> Iterator[Line]:
    for line in lines:
        if len(line.text) > MAX_BLOCK_CHARACTERS:
            raise LimitError(
                f"{source or 'the text'}: line {line.number} has {len(line.text):,} characters, over the limit of "
                f"{MAX_BLOCK_CHARACTERS:,} for a reference; put each reference on a line of its own"
            )
        yield line


def label_lines(lines: Iterable[Line]) -> Iterator[tuple[Line, int]]:
    """Yield each line with its label from the line model."""
    for window, labels in _label_windows(lines):
        yield from zip(window, labels, strict=True)


def _label_windows(lines: Iterable[Line]) -> Iterator[_Labelled]:
    """Yield the lines in batches, with their labels.

    Lines are labelled in overlapping windows, and each takes its label from a window that has context on both sides.
    """
    model = load_line_model(LINE_MODEL_PATH)
    window: list[Line] = []
    done = characters = 0  # the first `done` lines of the window have already been yielded
    for line in lines:
        window.append(line)
        characters += len(line.text)
        if len(window) >= _WINDOW_LINES or (characters > _WINDOW_CHARACTERS and len(window) > 3 * _CONTEXT_LINES):
            yield window[done:-_CONTEXT_LINES], model.label(window)[done:-_CONTEXT_LINES].tolist()
            window, done, characters = window[-2 * _CONTEXT_LINES :], _CONTEXT_LINES, 0
    yield window[done:], model.label(window)[done:].tolist()


def _keep_all_unless_list(batches: Iterator[_Labelled]) -> Iterator[_Labelled]:
    """Pass labelled lines through, but relabel them all as strays if there is no reference, so that none is lost.

    Lines are held back until the first reference is seen, or until they take too much memory.
    """
    held: list[_Labelled] = []
    characters = 0
    for lines, labels in batches:
        held.append((lines, labels))
        if min(labels) < STRAY:
            yield from chain(held, batches)
            return
        characters += sum(len(line.text) + 40 for line in lines)  # a short line costs more memory than its text
        if characters > _MAX_HELD_CHARACTERS:
            yield from ((lines, [STRAY] * len(lines)) for lines, _ in held)
            held, characters = [], 0
    yield from ((lines, [STRAY] * len(lines)) for lines, _ in held)


@dataclass(slots=True)
class _SetAsideLines:
    """A tally of the lines that are in no block, in bounded memory. Its `str` is the warning's text."""

    count: int = 0
    last: int = 0
    ranges: list[tuple[int, int]] = field(default_factory=list)

    def add(self, number: int, *, extends_range: bool) -> None:
        if number == self.last:  # another piece of a line that was cut
            return
        self.count += 1
        self.last = number
        if extends_range and len(self.ranges) <= _MAX_RANGES:
            self.ranges[-1] = (self.ranges[-1][0], number)
        elif len(self.ranges) <= _MAX_RANGES:
            self.ranges.append((number, number))

    def __str__(self) -> str:
        ranges = [str(first) if first == last else f"{first}-{last}" for first, last in self.ranges[:_MAX_RANGES]]
        listing = ", ".join(ranges) + (", ..." if len(self.ranges) > _MAX_RANGES else "")
        noun = "line" if self.count == 1 else "lines"
        return (
            f"set aside {self.count:,} {noun} of headings, page numbers or text around the list ({noun} {listing}); "
            "--one-per-line keeps every line"
        )


def _join_references(batches: Iterable[_Labelled], set_aside: _SetAsideLines) -> Iterator[list[str]]:
    """Yield the texts of the references and stray lines in batches, and tally the other lines.

    Furniture does not end a reference.
    """
    parts: list[str] = []
    size = previous_label = 0
    for lines, labels in batches:
        texts = []
        for line, label in zip(lines, labels, strict=True):
            continues = MIDDLE <= label < STRAY and size + len(line.text) <= MAX_BLOCK_CHARACTERS
            if parts and not continues and label != FURNITURE:
                texts.append("\n".join(parts).strip())
                parts, size = [], 0
            if label > STRAY:
                set_aside.add(line.number, extends_range=previous_label > STRAY)
            else:
                parts.append(line.text)
                size += len(line.text) + 1
            previous_label = label
        yield texts
    if parts:
        yield ["\n".join(parts).strip()]
