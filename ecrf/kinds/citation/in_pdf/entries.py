"""Rows cut into references by the line model, to which their geometry is shown as indents and blank lines."""

from collections import Counter
from itertools import pairwise

from ecrf.kinds.citation.in_pdf.rows import Row
from ecrf.kinds.citation.in_text.find import labelled_lines
from ecrf.kinds.citation.in_text.lines import PAGE_BREAK, Line
from ecrf.kinds.citation.in_text.model import FURNITURE, MIDDLE, STRAY

Entry = list[Row]

# In ems.
_LEAST_INDENT, _MOST_INDENT = 0.4, 6.0
_EXTRA_SPACE = 0.15


def cut_entries(rows: list[Row]) -> list[Entry]:
    """The references among the rows. What the model takes for anything else is left out."""
    if not rows:
        return []
    entries: list[Entry] = []
    is_open = False
    for line, label in labelled_lines(as_lines(rows)):
        row = rows[line.number]
        if is_open and (MIDDLE <= label < STRAY or (label == FURNITURE and _ends(entries[-1], row))):
            entries[-1].append(row)
        elif label != FURNITURE and (is_open := label < STRAY):
            entries.append([row])
    return entries


def _ends(entry: Entry, row: Row) -> bool:
    """Whether what reads like a page's number is the reference's last line. The page's own has been set aside."""
    finishes = entry[-1].text[-1] in ",:;" or (row.text.endswith(".") and not entry[-1].text.endswith("."))
    return any(map(str.isdigit, row.text)) and (finishes or not row.opens)


def as_lines(rows: list[Row]) -> list[Line]:
    """Each row as a line of a pasted list, numbered from 0."""
    columns = split_columns(rows)
    drops = sorted(below.baseline - row.baseline for column in columns for row, below in pairwise(column))
    leading = drops[len(drops) // 5] if drops else 0.0
    offsets = _offsets(columns)
    indents = Counter(round(offset, 1) for offset in offsets if _LEAST_INDENT < offset < _MOST_INDENT)
    # Numbers that are set flush right stand in a little, but less than the text does.
    threshold = max(_LEAST_INDENT, 0.75 * max(indents, key=indents.__getitem__, default=0))
    gaps = []
    for column in columns:
        gaps.append(PAGE_BREAK)
        gaps += [int(b.baseline - a.baseline > leading + _EXTRA_SPACE * b.size) for a, b in pairwise(column)]
    return [
        Line(number, "    " * (offset > threshold) + row.text, gap)
        for number, (row, offset, gap) in enumerate(zip(rows, offsets, gaps, strict=True))
    ]


def split_columns(rows: list[Row]) -> list[list[Row]]:
    columns = [rows[:1]]
    for above, row in pairwise(rows):
        if not is_below(row, above):
            columns.append([])
        columns[-1].append(row)
    return columns


def is_below(row: Row, above: Row) -> bool:
    """Whether the row is further down the same column."""
    reach = _MOST_INDENT * row.size
    return (
        row.page == above.page
        and row.baseline > above.baseline
        and above.left - reach < row.right
        and (row.left < above.right + reach)
    )


def _offsets(columns: list[list[Row]]) -> list[float]:
    """How far each row stands in from its column's margin, in ems."""
    margins = [_margin(column) for column in columns]
    # A column may hold nothing but the indented end of a reference. Another that stands in the same place tells.
    hanging = {
        round(row.left): margin
        for column, margin in zip(columns, margins, strict=True)
        for row in column
        if _LEAST_INDENT < (row.left - margin) / row.size < _MOST_INDENT
    }
    offsets = []
    for column, margin in zip(columns, margins, strict=True):
        if len(column) < 8 and all(row.left - margin < _LEAST_INDENT * row.size for row in column):
            margin = hanging.get(round(margin), margin)
        offsets += [(row.left - margin) / row.size for row in column]
    return offsets


def _margin(column: list[Row]) -> float:
    usual = sorted(row.left for row in column)[len(column) // 2]
    return min(row.left for row in column if row.left > usual - _MOST_INDENT * row.size)
