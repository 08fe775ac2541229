"""Cutting rows into references with the line model, which is shown their geometry as indents and blank lines."""

from collections import Counter
from itertools import pairwise

from ecrf.kinds.citation.in_pdf.rows import Row
from ecrf.kinds.citation.in_text.find import label_lines
from ecrf.kinds.citation.in_text.lines import PAGE_BREAK, Line
from ecrf.kinds.citation.in_text.model import FURNITURE, MIDDLE, STRAY

Entry = list[Row]  # the rows of one reference

# In ems.
_MIN_INDENT, _MAX_INDENT = 0.4, 6.0
_EXTRA_SPACE = 0.15  # beyond the usual leading; more than this counts as a blank line


def cut_entries(rows: list[Row]) -> list[Entry]:
    """Group the rows into references, leaving out those that the model takes for anything else."""
    if not rows:
        return []
    entries: list[Entry] = []
    is_open = False
    for line, label in label_lines(_convert_to_lines(rows)):
        row = rows[line.number]
        if is_open and (MIDDLE <= label < STRAY or (label == FURNITURE and _is_end_of_entry(entries[-1], row))):
            entries[-1].append(row)
        elif label != FURNITURE and (is_open := label < STRAY):
            entries.append([row])
    return entries


def _is_end_of_entry(entry: Entry, row: Row) -> bool:
    """Whether a row that the model takes for a page number is really the reference's last line.

    The page's own number was removed when it was laid out, so such a row is often the end of a page range.
    """
    finishes = entry[-1].text[-1] in ",:;" or (row.text.endswith(".") and not entry[-1].text.endswith("."))
    return any(map(str.isdigit, row.text)) and (finishes or not row.opens_paragraph)


def _convert_to_lines(rows: list[Row]) -> list[Line]:
    """Write each row as a line of a pasted list, numbered from 0. The top of a column counts as a page break."""
    columns = _split_columns(rows)
    distances = sorted(below.baseline - row.baseline for column in columns for row, below in pairwise(column))
    leading = distances[len(distances) // 5] if distances else 0.0
    indents = _measure_indents(columns)
    indent_counts = Counter(round(indent, 1) for indent in indents if _MIN_INDENT < indent < _MAX_INDENT)
    # Right-aligned numbers are indented a little, but less than the lines that continue a reference.
    threshold = max(_MIN_INDENT, 0.75 * max(indent_counts, key=indent_counts.__getitem__, default=0))
    gaps = []
    for column in columns:
        gaps.append(PAGE_BREAK)
        gaps += [
            int(lower.baseline - upper.baseline > leading + _EXTRA_SPACE * lower.size)
            for upper, lower in pairwise(column)
        ]
    return [
        Line(number, "    " * (indent > threshold) + row.text, gap)
        for number, (row, indent, gap) in enumerate(zip(rows, indents, gaps, strict=True))
    ]


def _split_columns(rows: list[Row]) -> list[list[Row]]:
    """Split rows in reading order wherever a new column or page begins."""
    columns = [rows[:1]]
    for above, row in pairwise(rows):
        if not is_below(row, above):
            columns.append([])
        columns[-1].append(row)
    return columns


def is_below(row: Row, above: Row) -> bool:
    """Whether the row is further down the same column as `above`."""
    reach = _MAX_INDENT * row.size
    return (
        row.page == above.page
        and row.baseline > above.baseline
        and above.left - reach < row.right
        and (row.left < above.right + reach)
    )


def _measure_indents(columns: list[list[Row]]) -> list[float]:
    """Return each row's indent from its column's margin, in ems."""
    margins = [_find_margin(column) for column in columns]
    # A short column may hold only the indented end of a reference. Its margin is then taken from another column that
    # has indented rows at the same position.
    hanging = {
        round(row.left): margin
        for column, margin in zip(columns, margins, strict=True)
        for row in column
        if _MIN_INDENT < (row.left - margin) / row.size < _MAX_INDENT
    }
    indents = []
    for column, margin in zip(columns, margins, strict=True):
        if len(column) < 8 and all(row.left - margin < _MIN_INDENT * row.size for row in column):
            margin = hanging.get(round(margin), margin)
        indents += [(row.left - margin) / row.size for row in column]
    return indents


def _find_margin(column: list[Row]) -> float:
    """Return a column's left margin, ignoring rows that start far to the left of most."""
    median = sorted(row.left for row in column)[len(column) // 2]
    return min(row.left for row in column if row.left > median - _MAX_INDENT * row.size)
