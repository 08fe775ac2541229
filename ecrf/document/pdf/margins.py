"""What a page prints around its text: line numbers, its own number, and running heads and feet."""

from collections.abc import Iterable
from itertools import pairwise

from ecrf.document.pdf.lines import Line
from ecrf.document.pdf.pieces import Piece
from ecrf.text.patterns import lazy

_PAGE_NUMBER = lazy(r"(?i)[-–—|\[ ]*(?:page |p\. ?)?(?:\d{1,5}|[ivx]{1,5})(?: ?(?:/|of) ?\d{1,4})?[-–—|\] ]*")
_NOT_A_LETTER = lazy(r"[\W\d_]+")
_MARGIN = 0.16  # of the page's height, at its top and at its bottom
_HEAD_ROWS = 3
_FEWEST_LINE_NUMBERS = 8


def without_line_numbers(pieces: list[Piece]) -> list[Piece]:
    """Drop each column of rising numbers that stands outside the text and counts its lines."""
    numbers = [piece for piece in pieces if len(piece.text) < 6 and piece.text.isdecimal()]
    if len(numbers) < _FEWEST_LINE_NUMBERS:
        return pieces
    columns: list[list[Piece]] = []
    for piece in sorted(numbers, key=lambda piece: piece.left):
        if not columns or piece.left > columns[-1][0].left + 1.5 * piece.look.size:
            columns.append([])
        columns[-1].append(piece)
    dropped = {id(piece) for column in columns if _counts_lines(column, pieces) for piece in column}
    return [piece for piece in pieces if id(piece) not in dropped] if dropped else pieces


def _counts_lines(column: list[Piece], pieces: list[Piece]) -> bool:
    """Unlike a list's labels, which skip the lines that continue an item, and unlike the marks of affiliations."""
    if len(column) < _FEWEST_LINE_NUMBERS:
        return False
    column.sort(key=lambda piece: piece.baseline)
    steps = [int(lower.text) - int(upper.text) for upper, lower in pairwise(column)]
    step = max(1, 5, key=steps.count)
    if steps.count(step) < 0.8 * len(steps):
        return False
    left, right = min(piece.left for piece in column), max(piece.right for piece in column)
    words = [piece for piece in pieces if len(piece.text) > 10]
    beside = [piece for piece in words if column[0].baseline - 1 < piece.baseline < column[-1].baseline + 1]
    if sum(piece.left < right + 0.3 * piece.look.size and piece.right > left for piece in words) > 0.1 * len(words):
        return False
    if step == 5:
        return True
    distances = [lower.baseline - upper.baseline for upper, lower in pairwise(column)]
    is_ruler = len(column) > 30 and max(distances) < 1.3 * min(distances)
    near = [piece for piece in beside if piece.left < right + 8 * piece.look.size]
    return is_ruler or len({round(piece.baseline / 3) for piece in near}) <= 1.3 * len(column)


def outer_lines(lines: list[Line], height: float) -> list[Line]:
    """The lines of the first and last few rows, if they lie in the margins and apart from the text."""
    rows = sorted(lines, key=lambda line: line.baseline)
    top = _set_apart([line for line in rows if line.baseline < _MARGIN * height], rows)
    bottom = _set_apart([line for line in reversed(rows) if line.baseline > (1 - _MARGIN) * height], rows[::-1])
    return top + bottom


def _set_apart(margin: list[Line], rows: list[Line]) -> list[Line]:
    """Both lists run inwards from the page's edge."""
    count, seen = 0, 0
    for index, line in enumerate(margin, 1):
        distance = abs(rows[index].baseline - line.baseline) if index < len(rows) else float("inf")
        seen += distance > 0.5 * line.size
        if seen > _HEAD_ROWS:
            break
        if distance > 1.5 * line.size:
            count = index
    return margin[:count]


def is_page_number(line: Line) -> bool:
    return bool(_PAGE_NUMBER.fullmatch(line.text))


def repeated(outer: list[Line], elsewhere: Iterable[Line]) -> list[Line]:
    """The outer lines that other pages have too, at the same height and size, whatever their numbers."""
    places: dict[str, list[Line]] = {}
    for line in elsewhere:
        if letters := _letters(line):
            places.setdefault(letters, []).append(line)
    return [
        line
        for line in outer
        if any(
            abs(other.baseline - line.baseline) < line.size / 2 and other.size == line.size
            for other in places.get(_letters(line), ())
        )
    ]


def _letters(line: Line) -> str:
    return _NOT_A_LETTER.sub("", line.text)
