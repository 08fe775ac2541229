"""Finding what a page prints around its text: line numbers, the page number, and running heads and feet."""

from bisect import bisect_left
from collections.abc import Iterable
from itertools import pairwise

from ecrf.document.pdf.lines import Line
from ecrf.document.pdf.pieces import Piece
from ecrf.text.patterns import lazy

_PAGE_NUMBER = lazy(r"(?i)[-–—|\[ ]*(?:page |p\. ?)?(?:\d{1,5}|[ivx]{1,5})(?: ?(?:/|of) ?\d{1,4})?[-–—|\] ]*")
_NOT_A_LETTER = lazy(r"[\W\d_]+")
_MARGIN = 0.16  # the share of the page's height, at the top and at the bottom, in which heads and feet may stand
_MAX_MARGIN_ROWS = 3
_MIN_LINE_NUMBERS = 8


def drop_line_numbers(pieces: list[Piece]) -> list[Piece]:
    """Remove each column of rising numbers that stands outside the text and counts its lines."""
    numbers = [piece for piece in pieces if len(piece.text) < 6 and piece.text.isdecimal()]
    columns: list[list[Piece]] = []
    for piece in sorted(numbers, key=lambda piece: piece.left):
        if not columns or piece.left > columns[-1][0].left + 1.5 * piece.look.size:
            columns.append([])
        columns[-1].append(piece)
    dropped = {id(piece) for column in columns if _is_line_numbering(column, pieces) for piece in column}
    return [piece for piece in pieces if id(piece) not in dropped]


def _is_line_numbering(column: list[Piece], pieces: list[Piece]) -> bool:
    """Whether a column of numbers counts the page's lines.

    The numbers must rise by 1 or by 5, and stand clear of the text, unlike the marks of affiliations. If they rise by
    1, they must form an evenly spaced ruler or number nearly every line, unlike a list's item numbers.
    """
    if len(column) < _MIN_LINE_NUMBERS:
        return False
    column.sort(key=lambda piece: piece.baseline)
    steps = [int(lower.text) - int(upper.text) for upper, lower in pairwise(column)]
    step = max(1, 5, key=steps.count)
    if steps.count(step) < 0.8 * len(steps):
        return False
    left, right = min(piece.left for piece in column), max(piece.right for piece in column)
    text_pieces = [piece for piece in pieces if len(piece.text) > 10]
    beside = [piece for piece in text_pieces if column[0].baseline - 1 < piece.baseline < column[-1].baseline + 1]
    overlapping = sum(piece.left < right + 0.3 * piece.look.size and piece.right > left for piece in text_pieces)
    if overlapping > 0.1 * len(text_pieces):
        return False
    if step == 5:
        return True
    if _is_numbering_sentences(column, pieces):
        return False
    distances = [lower.baseline - upper.baseline for upper, lower in pairwise(column)]
    is_ruler = len(column) > 30 and max(distances) < 1.3 * min(distances)
    near = [piece for piece in beside if piece.left < right + 8 * piece.look.size]
    return is_ruler or len({round(piece.baseline / 3) for piece in near}) <= 1.3 * len(column)


def _is_numbering_sentences(column: list[Piece], pieces: list[Piece]) -> bool:
    """Whether the numbers are those of short notes: close to their text, large or raised, and after full stops."""
    right, size = max(piece.right for piece in column), column[0].look.size
    text = sorted((piece for piece in pieces if piece.left > right), key=lambda piece: (piece.baseline, piece.left))
    baselines = [piece.baseline for piece in text]
    count = 0
    for number in column:
        start = bisect_left(baselines, number.baseline - size / 2)
        if 0 < start < len(text) and (first := text[start]).left < right + 4 * size and first.text[0] not in "[(":
            is_mark = size > 0.9 * first.look.size or first.baseline > number.baseline + size / 4
            count += is_mark and text[start - 1].text.endswith(".") and not first.text[0].isdigit()
    return count > 0.7 * len(column)


def find_margin_lines(lines: list[Line], height: float) -> list[Line]:
    """Return the lines of the first and last few rows that lie in the margins and are detached from the text."""
    rows = sorted(lines, key=lambda line: line.baseline)
    top = _take_detached_lines([line for line in rows if line.baseline < _MARGIN * height], rows)
    bottom = _take_detached_lines(
        [line for line in reversed(rows) if line.baseline > (1 - _MARGIN) * height], rows[::-1]
    )
    return top + bottom


def _take_detached_lines(margin: list[Line], rows: list[Line]) -> list[Line]:
    """Return the lines of `margin` up to the last wide vertical gap within its first few rows.

    `rows` holds all the page's lines. Both lists run inwards from the edge of the page.
    """
    count, row_count = 0, 0
    for index, line in enumerate(margin, 1):
        distance = abs(rows[index].baseline - line.baseline) if index < len(rows) else float("inf")
        row_count += distance > 0.5 * line.size
        if row_count > _MAX_MARGIN_ROWS:
            break
        if distance > 1.5 * line.size:
            count = index
    return margin[:count]


def is_page_number(line: Line) -> bool:
    return bool(_PAGE_NUMBER.fullmatch(line.text))


def find_repeated_lines(margin_lines: list[Line], other_pages_lines: Iterable[Line]) -> list[Line]:
    """Return the margin lines that recur on other pages at the same height and size, ignoring their numbers."""
    by_letters: dict[str, list[Line]] = {}
    for line in other_pages_lines:
        if letters := _letters(line):
            by_letters.setdefault(letters, []).append(line)
    return [
        line
        for line in margin_lines
        if any(
            abs(other.baseline - line.baseline) < line.size / 2 and other.size == line.size
            for other in by_letters.get(_letters(line), ())
        )
    ]


def _letters(line: Line) -> str:
    return _NOT_A_LETTER.sub("", line.text)
