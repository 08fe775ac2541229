"""Grouping lines into paragraphs, and putting paragraphs in reading order by a recursive XY cut."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

from ecrf.document.pdf.lines import Line, LineIndex

# The greatest distance between two baselines of a paragraph, in ems: in general, and where several lines are evenly
# spaced, as in a double-spaced manuscript.
_MAX_LEADING, _MAX_EVEN_LEADING = 1.65, 2.6
_MAX_PARAGRAPHS = 1000  # a page with more is a map or a chart, and keeps the file's order
_MAX_DEPTH = 24  # of the recursion


@dataclass(slots=True)
class Paragraph:
    """Consecutive lines of one column, and their bounding box."""

    lines: list[Line]
    left: float
    top: float
    right: float
    bottom: float
    rank: int  # the index of its first line in the file's order

    @property
    def size(self) -> float:
        return self.lines[0].size


def find_paragraphs(lines: list[Line], *, defer_notes: bool = True) -> list[Paragraph]:
    """Group a page's lines, given in the file's order, into paragraphs in reading order.

    With `defer_notes`, footnotes that interrupt the text come after the last column.
    """
    return _order_region(_group_lines(lines), _MAX_DEPTH, defer_notes)


def _group_lines(lines: list[Line]) -> list[Paragraph]:
    """Group lines into paragraphs.

    A line continues the one above if they are close or evenly spaced, of one size, and each other's only neighbours.
    """
    index = LineIndex(lines)
    above: dict[Line, list[Line]] = {line: [] for line in lines}
    below: dict[Line, list[Line]] = {}
    for line in lines:
        near = index.between(line.baseline + 0.5 * line.size, line.baseline + _MAX_EVEN_LEADING * line.size)
        near = [other for other in near if other.left < line.right and other.right > line.left]
        below[line] = [other for other in near if other.baseline < near[0].baseline + 0.5 * other.size]
        for other in below[line]:
            above[other].append(line)
    previous: dict[Line, Line] = {}
    for line, candidates in above.items():
        lowest = max((other.baseline for other in candidates), default=0.0)
        nearest = [other for other in candidates if other.baseline > lowest - 0.5 * other.size]
        if len(nearest) == 1 and len(below[nearest[0]]) == 1 and 0.88 < nearest[0].size / line.size < 1.14:
            previous[line] = nearest[0]
    leadings = {line: (line.baseline - upper.baseline) / upper.size for line, upper in previous.items()}
    chains: dict[Line, list[Line]] = {}
    for line in index.lines:
        if line in previous and (
            leadings[line] <= _MAX_LEADING or _is_evenly_spaced(line, [previous[line], *below[line]], leadings)
        ):
            chains[line] = chains[previous[line]]
            chains[line].append(line)
        else:
            chains[line] = [line]
    return [
        Paragraph(
            chain,
            min([line.left for line in chain]),
            first.baseline - 0.6 * first.size,  # about the x-height, so that close paragraphs do not overlap
            max([line.right for line in chain]),
            chain[-1].baseline,
            rank,
        )
        for rank, first in enumerate(lines)
        if (chain := chains[first])[0] is first
    ]


def _is_evenly_spaced(line: Line, neighbours: list[Line], leadings: dict[Line, float]) -> bool:
    """Whether the line has the same leading as its neighbours, and the same look as the line above."""
    nearby = [leadings[other] for other in neighbours if other in leadings]
    return bool(nearby) and abs(min(nearby) - leadings[line]) < 0.05 and neighbours[0].main.look == line.main.look


def _order_region(region: list[Paragraph], depth_left: int, defer_notes: bool) -> list[Paragraph]:
    """Put a region's paragraphs in reading order by cutting it along white space.

    The region is cut into horizontal bands, of which those that share their columns stay together, or else into
    columns. Each part is then ordered in the same way. What cannot be cut keeps the file's order.
    """
    if 1 < len(region) <= _MAX_PARAGRAPHS and depth_left:
        parts = _merge_bands(_split_bands(region))
        if len(parts) > 1:
            return [paragraph for part in parts for paragraph in _order_region(part, depth_left - 1, defer_notes)]
        if len(parts := _split_columns(region)) > 1:
            return _concatenate_columns(
                [_order_region(part, depth_left - 1, defer_notes) for part in parts], defer_notes
            )
    return sorted(region, key=lambda paragraph: paragraph.rank)


def _concatenate_columns(columns: list[list[Paragraph]], defer_notes: bool) -> list[Paragraph]:
    """Concatenate columns from left to right, but move a sidebar, and any footnotes that are deferred, to the end."""
    if _is_sidebar(columns[0], columns[1]):
        columns = columns[1:] + columns[:1]
    text, notes = [], []
    for column, following in pairwise(columns):
        size = following[0].size
        end = max((number for number, paragraph in enumerate(column, 1) if paragraph.size > 0.95 * size), default=0)
        if not (defer_notes and end and abs(column[end - 1].size - size) < 0.2 and _is_unfinished(column[end - 1])):
            end = len(column)
        text += column[:end]
        notes += column[end:]
    return text + columns[-1] + notes


def _is_sidebar(column: list[Paragraph], beside: list[Paragraph]) -> bool:
    """Whether a column is a sidebar: much narrower than the one beside it, in smaller type, and over three lines."""
    narrow, wide = (max(part, key=lambda paragraph: paragraph.right - paragraph.left) for part in (column, beside))
    return (
        narrow.right - narrow.left < 0.5 * (wide.right - wide.left)
        and narrow.size < 0.9 * wide.size
        and sum(len(paragraph.lines) for paragraph in column) > 3
    )


def _is_unfinished(paragraph: Paragraph) -> bool:
    """Whether a paragraph's last line is full, so that it probably continues in the next column."""
    last = paragraph.lines[-1]
    return len(paragraph.lines) > 2 and last.right > paragraph.right - last.size


def _split_at_gaps(
    region: list[Paragraph], extent: Callable[[Paragraph], tuple[float, float]]
) -> list[list[Paragraph]]:
    """Split a region wherever there is white space along one axis. `extent` gives a paragraph's range on that axis."""
    parts: list[list[Paragraph]] = []
    reached = float("-inf")
    for paragraph in sorted(region, key=extent):
        start, end = extent(paragraph)
        if start > reached:
            parts.append([])
        parts[-1].append(paragraph)
        reached = max(reached, end)
    return parts


def _split_bands(region: list[Paragraph]) -> list[list[Paragraph]]:
    return _split_at_gaps(region, lambda paragraph: (paragraph.top, paragraph.bottom))


def _split_columns(region: list[Paragraph]) -> list[list[Paragraph]]:
    return _split_at_gaps(region, lambda paragraph: (paragraph.left, paragraph.right))


def _merge_bands(bands: list[list[Paragraph]]) -> list[list[Paragraph]]:
    """Merge each series of consecutive bands that share their columns into one section."""
    sections = [bands[0]]
    for band in bands[1:]:
        if _has_shared_columns(sections[-1], band):
            sections[-1] = sections[-1] + band
            while len(sections) > 1 and _has_shared_columns(sections[-2], sections[-1]):  # one column began higher
                sections[-2:] = [sections[-2] + sections[-1]]
        else:
            sections.append(band)
    return sections


def _has_shared_columns(upper: list[Paragraph], lower: list[Paragraph]) -> bool:
    """Whether the columns run on from `upper` into `lower`, so that each should be read to its end before the next."""
    if len(upper) + len(lower) == 2 or len(columns := _split_columns(upper + lower)) == 1:
        return False
    column_counts = len(_split_columns(upper)), len(_split_columns(lower))
    if max(column_counts) == 1 or len(columns) < column_counts[0]:
        return False
    if column_counts[1] == 1 and _is_sidebar(columns[0], columns[1]) and lower[0] in columns[1]:
        return True
    # White space cannot tell a second row of authors from columns that both have a gap, but the file's order can.
    ranks = sorted(paragraph.rank for paragraph in upper)
    positions = {rank: position for position, rank in enumerate(ranks)}
    for column in columns:
        ends = [positions[paragraph.rank] for paragraph in column if paragraph.rank in positions]
        starts = [paragraph.rank for paragraph in column if paragraph.rank not in positions]
        # The file continues this column below before it turns to the rest of the upper part.
        if ends and starts and min(starts) < ranks[min(max(ends) + 1, len(ranks) - 1)]:
            return True
    gap = min(paragraph.top for paragraph in lower) - max(paragraph.bottom for paragraph in upper)
    if (
        gap < 3 * lower[0].size
        and lower[0].size == upper[-1].size
        and min(paragraph.rank for paragraph in lower) < ranks[0]
    ):
        return True  # the upper part is a piece of a later column, beside a gap in an earlier one
    is_one_row = column_counts[0] == len(upper) and all(len(paragraph.lines) == 1 for paragraph in upper)
    if is_one_row and column_counts[0] == column_counts[1]:  # a row of names, perhaps over their addresses
        return gap < 2.5 * upper[0].size and lower[0].lines[0].main.look != upper[0].lines[0].main.look
    return gap < 1.2 * lower[0].size
