"""Pieces joined into lines. A line never crosses from one column into the next."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import pairwise

from ecrf.document.pdf.pieces import Piece
from ecrf.text.patterns import lazy

# In ems.
WIDE_GAP = 0.8  # more than a space between words, unless the line is stretched
_FAR = 4.0  # more than any stretched space
_LABEL = lazy(r"[\[(]?\w{0,4}[\]).:]?|\[.{1,24}\]|\W")  # of a list's item, or a heading's number
_ADDRESS = lazy(r"[^\s@]+ ?@ ?\S+(?: \S+){0,4}")
_NEIGHBOURS = 64  # the most lines at one height that are compared with a line


class Line:
    """Pieces from left to right. The size and the baseline are those of its main text."""

    __slots__ = ("baseline", "left", "main", "pieces", "right", "size")

    def __init__(self, piece: Piece) -> None:
        self.pieces = [piece]
        self.left, self.right = piece.left, piece.right
        self.main, self.baseline, self.size = piece, piece.baseline, piece.look.size

    @property
    def text(self) -> str:
        return " ".join([piece.text for piece in self.pieces])

    def add(self, piece: Piece) -> None:
        self.pieces.append(piece)
        self.left, self.right = min(self.left, piece.left), max(self.right, piece.right)
        if _weight(piece) > _weight(self.main):
            self.main, self.baseline, self.size = piece, piece.baseline, piece.look.size

    def extend(self, other: "Line") -> None:
        for piece in other.pieces:
            self.add(piece)

    def is_level_with(self, baseline: float, size: float, *, is_mark: bool = False) -> bool:
        """Whether text there is on this line, perhaps raised or lowered."""
        drop = baseline - self.baseline if size <= self.size else self.baseline - baseline  # of the smaller text
        highest = 0.95 if is_mark and size < self.size else 0.65
        return -highest < drop / max(size, self.size) < 0.4


def _weight(piece: Piece) -> float:
    """Larger text leads a line, unless it is a single sign among words."""
    length = len(piece.text)
    return piece.look.size * (1 + min(length, 50) / 250) * (0.8 if length == 1 else 1)


class Rows:
    """Lines from the top of the page down, for finding those at some height."""

    def __init__(self, lines: list[Line]) -> None:
        self.lines = sorted(lines, key=lambda line: line.baseline)
        self._baselines = [line.baseline for line in self.lines]

    def between(self, top: float, bottom: float) -> list[Line]:
        start = bisect_left(self._baselines, top)
        return self.lines[start : min(bisect_right(self._baselines, bottom), start + _NEIGHBOURS)]


def find_lines(pieces: list[Piece]) -> list[Line]:
    """The lines, in the file's order."""
    return _join_touching(_join_over_gaps(list(_stretches(pieces))))


def _stretches(pieces: list[Piece]) -> Iterator[Line]:
    """Pieces that follow each other both in the file and on the page."""
    line = None
    for piece in pieces:
        size = piece.look.size
        if (
            line
            and line.pieces[-1].left - line.size < piece.left < line.right + WIDE_GAP * max(size, line.size)
            and line.is_level_with(piece.baseline, size, is_mark=len(piece.text) < 3 and piece.left > line.right - 1)
        ):
            line.add(piece)
        else:
            if line:
                yield line
            line = Line(piece)
    if line:
        yield line


def _join_over_gaps(stretches: list[Line]) -> list[Line]:
    """Join what the file writes in one go at one height, except across the gap between two columns."""
    rows = Rows(stretches)
    joins = [
        before.right - before.size < after.left
        and before.is_level_with(after.baseline, after.size)
        and not _is_gutter(before, after, rows)
        for before, after in pairwise(stretches)
    ]
    lines = stretches[:1]
    for stretch, joined in zip(stretches[1:], joins, strict=True):
        if joined:
            lines[-1].extend(stretch)
        else:
            lines.append(stretch)
    return lines


def _is_gutter(before: Line, after: Line, rows: Rows) -> bool:
    size, gap = max(before.size, after.size), after.left - before.right
    if gap < _FAR * size and _LABEL.fullmatch(before.text):
        return False
    if _ADDRESS.fullmatch(after.text) and "@" not in before.text:  # set flush right of its owner's name
        return False
    above, below = (_rows_parted_alike(before, after, rows, step) for step in (-1, 1))
    if len(above) + len(below) >= 3 and min(before.right - before.left, after.right - after.left) > 4 * size:
        return True
    # Names over their addresses are columns. Rows that look alike, such as two rows of names, are read across.
    if gap > 1.5 * size and any(line.main.look != before.main.look for line in above + below):
        return True
    if gap > 2 * size and max(abs(before.size - after.size), abs(before.baseline - after.baseline)) > 0.05 * size:
        return True
    return gap > _FAR * size and (before.main.look != after.main.look or gap > 15 * size)


def _rows_parted_alike(before: Line, after: Line, rows: Rows, step: int) -> list[Line]:
    """The left parts of the next few rows up (-1) or down (1) that have text on both sides of the same gap."""
    found: list[Line] = []
    size, baseline, start, end = before.size, before.baseline, before.right, after.left
    while len(found) < 3:
        near = rows.between(*sorted((baseline + step * 0.7 * size, baseline + step * 2.6 * size)))
        near = [line for line in near if line.right > before.left and line.left < after.right]
        closest = min((abs(line.baseline - baseline) for line in near), default=0)
        near = [line for line in near if abs(line.baseline - baseline) < closest + 0.9 * size]
        left = [line for line in near if line.left + line.right < start + end]
        right = [line for line in near if line.left + line.right >= start + end]
        if not left or not right:
            break
        start, end = max(start, *(line.right for line in left)), min(end, *(line.left for line in right))
        if end - start < WIDE_GAP * size:
            break
        found.append(left[0])
        baseline = left[0].baseline
    return found


def _join_touching(lines: list[Line]) -> list[Line]:
    """Join what stands together but is written apart, such as a mark or a list's label that was added later."""
    rows = Rows(lines)
    taken: set[Line] = set()
    for line in sorted(lines, key=lambda line: line.left):
        if line in taken:
            continue
        near = rows.between(line.baseline - 0.7 * line.size, line.baseline + 0.7 * line.size)
        if len(near) == 1:
            continue
        for other in sorted(near, key=lambda other: other.left):
            if other is not line and other not in taken and other.left >= line.left and _touches(line, other):
                line.extend(other)
                line.pieces.sort(key=lambda piece: piece.left)
                taken.add(other)
    return [line for line in lines if line not in taken]


def _touches(line: Line, other: Line) -> bool:
    size, gap = min(line.size, other.size), other.left - line.right
    if gap > 3 * size or not line.is_level_with(other.baseline, other.size):
        return False
    if gap < -size:  # inside the line: it must fit between two of its pieces
        return all(min(piece.right, other.right) - max(piece.left, other.left) < size / 2 for piece in line.pieces)
    return gap < 0.6 * size or (abs(line.baseline - other.baseline) < 0.1 * size and bool(_LABEL.fullmatch(line.text)))
