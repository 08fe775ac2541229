"""Reading the rows of the pages on which notes are sought."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ecrf.document.pdf.lines import Line, LineIndex
from ecrf.document.pdf.margins import find_repeated_lines
from ecrf.document.pdf.page import PageLayout, find_superscripts
from ecrf.kinds.citation.in_pdf.rows import Row, order_rows
from ecrf.kinds.citation.ties.forms import find_cues
from ecrf.text.patterns import lazy

Place = tuple[int, float, float]  # a row's page, baseline and right end

_LONE_MARK = lazy(r"[(\[]?(?:\d{1,3}|[ivx]{1,5}|[*∗†‡§¶]{1,3})[)\].]?")
_PINPOINT = lazy(
    r"\d{1,3}\.? \D{4,60}(?:\d{4}[):,]{1,2} ?)?(?:pp?\. ?|S\. ?)?[\d–-]{1,9} ?f{0,2}\."
)  # "7 Oake, Peat, 12."
_MAX_MARK_GAP = 6  # in ems
_NEIGHBOURS = 2  # on each side of a page, in which its running heads are sought


class Page(NamedTuple):
    """A page's rows in reading order, without running heads and feet."""

    rows: list[Row]
    height: float


def locate(row: Row) -> Place:
    """Return what identifies a row, whether or not a mark on its left was joined to it."""
    return row.page, row.baseline, row.right


def read_pages(layouts: Iterable[PageLayout]) -> Iterator[Page]:
    """Read pages, which are given in order and may skip some. Only a few layouts are held at a time."""
    before: list[PageLayout] = []
    ahead: list[PageLayout] = []
    for layout in layouts:
        ahead.append(layout)
        if len(ahead) > _NEIGHBOURS:
            yield _read_page(ahead[0], before + ahead[1:])
            before = [*before, ahead.pop(0)][-_NEIGHBOURS:]
    for layout in ahead:
        yield _read_page(layout, [other for other in before + ahead if other is not layout])


def _read_page(layout: PageLayout, neighbours: list[PageLayout]) -> Page:
    repeated = find_repeated_lines(layout.margin_lines, [line for other in neighbours for line in other.margin_lines])
    heads = {line for line in repeated if line.baseline < layout.size[1] / 2 or not _is_short_note(line)}
    lines = _attach_marks([line for line in layout.lines if line not in heads])
    return Page(order_rows(lines, layout.number, defer_notes=False), layout.size[1])


def _is_short_note(line: Line) -> bool:
    """Whether a line is a note such as "4 Ibid., 12.", which may end several pages as a running foot does."""
    is_marked = any(start == 0 for start, _ in find_superscripts(line))
    return is_marked or bool(find_cues(line.text) or _PINPOINT.fullmatch(line.text))


def _attach_marks(lines: list[Line]) -> list[Line]:
    """Join each mark that stands alone to the line on its right. A wide tab may have parted them.

    The numbers of a chart's axis are dropped, since they may stand just as near to a note in the margin.
    """
    index = LineIndex(lines)
    marks: dict[Line, Line] = {}
    lone = [line for line in lines if len(line.pieces) < 3 and _LONE_MARK.fullmatch(line.text)]
    ticks = _find_ticks(lone)
    for mark in lone:
        if mark not in ticks:
            level = index.between(mark.baseline - 0.3 * mark.size, mark.baseline + 0.9 * mark.size)
            line = min((line for line in level if line.left > mark.left), key=lambda line: line.left, default=None)
            if line and line.left - mark.right < _MAX_MARK_GAP * line.size and not _LONE_MARK.fullmatch(line.text):
                marks[line] = mark
    attached = set(marks.values()) | ticks
    return [_join(marks[line], line) if line in marks else line for line in lines if line not in attached]


def _find_ticks(lone: list[Line]) -> set[Line]:
    """Find the numbers that stand one under another and fall in equal steps. Marks count up."""
    columns: list[list[Line]] = []
    for line in sorted((line for line in lone if line.text.isdecimal()), key=lambda line: line.right):
        if not columns or line.right - columns[-1][-1].right > line.size:
            columns.append([])
        columns[-1].append(line)
    ticks: set[Line] = set()
    for column in columns:
        column.sort(key=lambda line: line.baseline)
        for three in zip(column, column[1:], column[2:], strict=False):
            top, middle, bottom = (int(line.text) for line in three)
            if top - middle == middle - bottom > 0:
                ticks.update(three)
    return ticks


def _join(mark: Line, line: Line) -> Line:
    joined = Line(line.main)
    joined.pieces, joined.left, joined.right = mark.pieces + line.pieces, mark.left, line.right
    return joined
