"""Lines grouped into paragraphs, and paragraphs put in reading order."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

from ecrf.document.pdf.lines import Line, Rows

# In ems: the most between two baselines of a paragraph, and the most if several lines keep the same distance.
_LEADING, _DOUBLE_SPACING = 1.65, 2.6
_MAX_PARAGRAPHS = 1000  # a page with more is a map or a chart, and keeps the file's order
_MAX_CUTS = 24  # regions inside regions


@dataclass(slots=True)
class Paragraph:
    lines: list[Line]
    left: float
    top: float
    right: float
    bottom: float
    rank: int  # of its first line in the file

    @property
    def size(self) -> float:
        return self.lines[0].size


def paragraphs_in_order(lines: list[Line]) -> list[Paragraph]:
    return _in_order(_paragraphs(lines), _MAX_CUTS)


def _paragraphs(lines: list[Line]) -> list[Paragraph]:
    """A line continues the one above if they are close, of one size, and each is the other's only neighbour."""
    rows = Rows(lines)
    above: dict[Line, list[Line]] = {line: [] for line in lines}
    below: dict[Line, list[Line]] = {}
    for line in lines:
        near = rows.between(line.baseline + 0.5 * line.size, line.baseline + _DOUBLE_SPACING * line.size)
        near = [other for other in near if other.left < line.right and other.right > line.left]
        below[line] = [other for other in near if other.baseline < near[0].baseline + 0.5 * other.size]
        for other in below[line]:
            above[other].append(line)
    previous: dict[Line, Line] = {}
    for line, over in above.items():
        over = [other for other in over if other.baseline > max(x.baseline for x in over) - 0.5 * other.size]
        if len(over) == 1 and len(below[over[0]]) == 1 and 0.88 < over[0].size / line.size < 1.14:
            previous[line] = over[0]
    drops = {line: (line.baseline - over.baseline) / over.size for line, over in previous.items()}
    chains: dict[Line, list[Line]] = {}
    for line in rows.lines:
        if line in previous and (drops[line] <= _LEADING or _is_regular(line, [previous[line], *below[line]], drops)):
            chains[line] = chains[previous[line]]
            chains[line].append(line)
        else:
            chains[line] = [line]
    return [
        Paragraph(
            chain,
            min([line.left for line in chain]),
            first.baseline - 0.6 * first.size,  # about the small letters' height, so that close lines do not overlap
            max([line.right for line in chain]),
            chain[-1].baseline,
            rank,
        )
        for rank, first in enumerate(lines)
        if (chain := chains[first])[0] is first
    ]


def _is_regular(line: Line, neighbours: list[Line], drops: dict[Line, float]) -> bool:
    """Whether the line's distance from the one above is simply the spacing of the lines around it."""
    around = [drops[other] for other in neighbours if other in drops]
    return bool(around) and abs(min(around) - drops[line]) < 0.05 and neighbours[0].main.look == line.main.look


def _in_order(region: list[Paragraph], cuts: int) -> list[Paragraph]:
    """Cut the region along white space: into bands, of which those that share their columns are one, then columns."""
    if 1 < len(region) <= _MAX_PARAGRAPHS and cuts:
        parts = _sections(_bands(region))
        if len(parts) > 1:
            return [paragraph for part in parts for paragraph in _in_order(part, cuts - 1)]
        if len(parts := _columns(region)) > 1:
            return _text_before_notes([_in_order(part, cuts - 1) for part in parts])
    return sorted(region, key=lambda paragraph: paragraph.rank)


def _text_before_notes(columns: list[list[Paragraph]]) -> list[Paragraph]:
    """Columns from left to right, but a sidebar after the text, and footnotes after the text that runs on past them."""
    if _is_sidebar(columns[0], columns[1]):
        columns = columns[1:] + columns[:1]
    text, notes = [], []
    for column, following in pairwise(columns):
        size = following[0].size
        end = max((place for place, paragraph in enumerate(column, 1) if paragraph.size > 0.95 * size), default=0)
        if not (end and abs(column[end - 1].size - size) < 0.2 and _runs_on(column[end - 1])):
            end = len(column)
        text += column[:end]
        notes += column[end:]
    return text + columns[-1] + notes


def _is_sidebar(column: list[Paragraph], beside: list[Paragraph]) -> bool:
    narrow, wide = (max(part, key=lambda paragraph: paragraph.right - paragraph.left) for part in (column, beside))
    return (
        narrow.right - narrow.left < 0.5 * (wide.right - wide.left)
        and narrow.size < 0.9 * wide.size
        and sum(len(paragraph.lines) for paragraph in column) > 3
    )


def _runs_on(paragraph: Paragraph) -> bool:
    last = paragraph.lines[-1]
    return len(paragraph.lines) > 2 and last.right > paragraph.right - last.size


def _split(region: list[Paragraph], extent: Callable[[Paragraph], tuple[float, float]]) -> list[list[Paragraph]]:
    parts: list[list[Paragraph]] = []
    reached = float("-inf")
    for paragraph in sorted(region, key=extent):
        start, end = extent(paragraph)
        if start > reached:
            parts.append([])
        parts[-1].append(paragraph)
        reached = max(reached, end)
    return parts


def _bands(region: list[Paragraph]) -> list[list[Paragraph]]:
    return _split(region, lambda paragraph: (paragraph.top, paragraph.bottom))


def _columns(region: list[Paragraph]) -> list[list[Paragraph]]:
    return _split(region, lambda paragraph: (paragraph.left, paragraph.right))


def _sections(bands: list[list[Paragraph]]) -> list[list[Paragraph]]:
    sections = [bands[0]]
    for band in bands[1:]:
        if _share_columns(sections[-1], band):
            sections[-1] = sections[-1] + band
            while len(sections) > 1 and _share_columns(sections[-2], sections[-1]):  # one column began higher
                sections[-2:] = [sections[-2] + sections[-1]]
        else:
            sections.append(band)
    return sections


def _share_columns(upper: list[Paragraph], lower: list[Paragraph]) -> bool:
    """Whether the columns run on from one part into the other, so that each is read to its end before the next."""
    if len(upper) + len(lower) == 2 or len(columns := _columns(upper + lower)) == 1:
        return False
    own = len(_columns(upper)), len(_columns(lower))
    if max(own) == 1 or len(columns) < own[0]:
        return False
    if own[1] == 1 and _is_sidebar(columns[0], columns[1]) and lower[0] in columns[1]:
        return True
    # White space alone cannot tell a second row of authors from columns that both have a gap. The file's order can.
    ranks = sorted(paragraph.rank for paragraph in upper)
    places = {rank: place for place, rank in enumerate(ranks)}
    for column in columns:
        ends = [places[paragraph.rank] for paragraph in column if paragraph.rank in places]
        starts = [paragraph.rank for paragraph in column if paragraph.rank not in places]
        # The column goes on below before the file turns to the rest of the upper part.
        if ends and starts and min(starts) < ranks[min(max(ends) + 1, len(ranks) - 1)]:
            return True
    gap = min(paragraph.top for paragraph in lower) - max(paragraph.bottom for paragraph in upper)
    if gap < 3 * lower[0].size and lower[0].size == upper[-1].size and min(later.rank for later in lower) < ranks[0]:
        return True  # the upper part is a piece of a later column, beside a gap in an earlier one
    if own[0] == own[1] == len(upper) and all(len(paragraph.lines) == 1 for paragraph in upper):  # a row of names
        return gap < 2.5 * upper[0].size and lower[0].lines[0].main.look != upper[0].lines[0].main.look
    return gap < 1.2 * lower[0].size
