"""Joining pieces into lines. A line never crosses the gutter between two columns."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import pairwise

from ecrf.document.pdf.pieces import Piece
from ecrf.text.patterns import lazy

# Gaps, in ems.
WIDE_GAP = 0.8  # wider than a space between words, unless the line is justified
_FAR_GAP = 4.0  # wider than any space in a justified line
_ITEM_MARKER = lazy(r"[\[(]?\w{0,4}[\]).:]?|\[.{1,24}\]|\W")  # a list item's marker, or a heading's number
_EMAIL_ADDRESS = lazy(r"[^\s@]+ ?@ ?\S+(?: \S+){0,4}")
_MAX_NEIGHBOURS = 64  # the most lines at one height that are compared with a line


class Line:
    """A line's pieces, from left to right. Its size and baseline are those of `main`, its most prominent piece."""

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
        if _prominence(piece) > _prominence(self.main):
            self.main, self.baseline, self.size = piece, piece.baseline, piece.look.size

    def extend(self, other: "Line") -> None:
        for piece in other.pieces:
            self.add(piece)

    def is_level_with(self, baseline: float, size: float, *, is_mark: bool = False) -> bool:
        """Whether text with this baseline and size belongs on the line, perhaps as a superscript or subscript.

        A footnote mark may be raised further than other text.
        """
        drop = baseline - self.baseline if size <= self.size else self.baseline - baseline  # the smaller text's
        max_rise = 0.95 if is_mark and size < self.size else 0.65
        return -max_rise < drop / max(size, self.size) < 0.4


def _prominence(piece: Piece) -> float:
    """Rank a piece as its line's main text. Larger text wins, but a single symbol counts for less than words."""
    length = len(piece.text)
    return piece.look.size * (1 + min(length, 50) / 250) * (0.8 if length == 1 else 1)


class LineIndex:
    """Lines sorted from the top of the page down, for looking them up by height."""

    def __init__(self, lines: list[Line]) -> None:
        self.lines = sorted(lines, key=lambda line: line.baseline)
        self._baselines = [line.baseline for line in self.lines]

    def between(self, top: float, bottom: float) -> list[Line]:
        """Return the lines with baselines from `top` to `bottom`, but no more than `_MAX_NEIGHBOURS`."""
        start = bisect_left(self._baselines, top)
        return self.lines[start : min(bisect_right(self._baselines, bottom), start + _MAX_NEIGHBOURS)]


def find_lines(pieces: list[Piece]) -> list[Line]:
    """Join a page's pieces into lines, in the file's order."""
    return _join_touching(_join_over_gaps(list(_join_consecutive(_drop_overprints(pieces)))))


def _drop_overprints(pieces: list[Piece]) -> list[Piece]:
    """Keep one of the pieces that print the same letters in the same place, as some programs do to embolden them."""
    kept = pieces[:1]
    for piece in pieces[1:]:
        if piece.left > kept[-1].right - 1 or not (_covers(kept[-1], piece) or _covers(piece, kept[-1])):
            kept.append(piece)
        elif len(piece.text) > len(kept[-1].text):
            kept[-1] = piece
    return kept


def _covers(piece: Piece, other: Piece) -> bool:
    """Whether a piece starts or ends with the text of another, in the same place."""
    slack = 0.1 * piece.look.size
    return abs(piece.baseline - other.baseline) < slack and (
        (abs(piece.left - other.left) < slack and piece.text.startswith(other.text))
        or (abs(piece.right - other.right) < slack and piece.text.endswith(other.text))
    )


def _join_consecutive(pieces: list[Piece]) -> Iterator[Line]:
    """Join pieces that follow each other closely, both in the file and on the page, into parts of lines."""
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


def _join_over_gaps(parts: list[Line]) -> list[Line]:
    """Join consecutive parts at the same height, unless the gap between them is a gutter."""
    index = LineIndex(parts)
    joins = [
        before.right - before.size < after.left
        and before.is_level_with(after.baseline, after.size)
        and not _is_gutter(before, after, index)
        for before, after in pairwise(parts)
    ]
    lines = parts[:1]
    for part, joined in zip(parts[1:], joins, strict=True):
        if joined:
            lines[-1].extend(part)
        else:
            lines.append(part)
    return lines


def _is_gutter(before: Line, after: Line, index: LineIndex) -> bool:
    """Whether the gap between two parts of a row separates columns.

    It does if the neighbouring rows share the gap and either the parts are long or the rows differ in look. A very wide
    gap is a gutter by itself, and so is a wide one across which the size or baseline changes.
    """
    size, gap = max(before.size, after.size), after.left - before.right
    if gap < _FAR_GAP * size and _ITEM_MARKER.fullmatch(before.text):
        return False
    if _EMAIL_ADDRESS.fullmatch(after.text) and "@" not in before.text:  # set flush right of its owner's name
        return False
    above, below = (_find_rows_with_gap(before, after, index, step) for step in (-1, 1))
    if len(above) + len(below) >= 3 and min(before.right - before.left, after.right - after.left) > 4 * size:
        return True
    # Names over their addresses are columns. Rows that look alike, such as two rows of names, are read across.
    if gap > 1.5 * size and any(line.main.look != before.main.look for line in above + below):
        return True
    if gap > 2 * size and max(abs(before.size - after.size), abs(before.baseline - after.baseline)) > 0.05 * size:
        return True
    return gap > _FAR_GAP * size and (before.main.look != after.main.look or gap > 15 * size)


def _find_rows_with_gap(before: Line, after: Line, index: LineIndex, step: int) -> list[Line]:
    """Find up to three adjacent rows, going up (`step` -1) or down (1), with text on both sides of the same gap.

    Returns the part on the left of the gap in each row.
    """
    left_parts: list[Line] = []
    size, baseline, start, end = before.size, before.baseline, before.right, after.left
    while len(left_parts) < 3:
        near = index.between(*sorted((baseline + step * 0.7 * size, baseline + step * 2.6 * size)))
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
        left_parts.append(left[0])
        baseline = left[0].baseline
    return left_parts


def _join_touching(lines: list[Line]) -> list[Line]:
    """Join lines that touch on the page but are apart in the file, such as a footnote mark that was drawn later."""
    index = LineIndex(lines)
    absorbed: set[Line] = set()
    for line in sorted(lines, key=lambda line: line.left):
        if line in absorbed:
            continue
        near = index.between(line.baseline - 0.7 * line.size, line.baseline + 0.7 * line.size)
        for other in sorted(near, key=lambda other: other.left):
            if other is not line and other not in absorbed and other.left >= line.left and _touches(line, other):
                line.extend(other)
                line.pieces.sort(key=lambda piece: piece.left)
                absorbed.add(other)
    return [line for line in lines if line not in absorbed]


def _touches(line: Line, other: Line) -> bool:
    """Whether `other` closely follows `line`, follows an item marker, or fits into a gap inside `line`."""
    size, gap = min(line.size, other.size), other.left - line.right
    if gap > 3 * size or not line.is_level_with(other.baseline, other.size):
        return False
    if gap < -size:  # inside the line: it must fit between two of its pieces
        return all(min(piece.right, other.right) - max(piece.left, other.left) < size / 2 for piece in line.pieces)
    return gap < 0.6 * size or (
        abs(line.baseline - other.baseline) < 0.1 * size and bool(_ITEM_MARKER.fullmatch(line.text))
    )
