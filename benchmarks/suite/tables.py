"""The tables of numbers that jobs yield, and their Markdown form."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

Cells = dict[str, float | int | str]


@dataclass(frozen=True)
class Plot:
    """How to draw a table."""

    name: str  # of its file
    columns: tuple[str, ...]  # a bar for each, in every row that has a number there
    axis: str
    mark: float | None = None  # a line to compare the bars with; the axis is then logarithmic


@dataclass(frozen=True)
class Table:
    """Named rows of named cells. A row may lack some columns."""

    title: str
    rows: dict[str, Cells]
    note: str = ""
    decimals: int | None = None  # by default, three significant digits
    plot: Plot | None = None

    @property
    def columns(self) -> list[str]:
        """The column names: those of the widest row, and then the others."""
        return list(dict.fromkeys(name for row in sorted(self.rows.values(), key=len, reverse=True) for name in row))


def merge_tables(tables: Iterable[Table]) -> list[Table]:
    """Merge the tables that have the same title, so that several jobs can each add their rows."""
    by_title: dict[str, Table] = {}
    for table in tables:
        first = by_title.setdefault(table.title, table)
        by_title[table.title] = replace(first, rows=first.rows | table.rows)
    return list(by_title.values())


def format_cell(value: float | int | str, decimals: int | None = None) -> str:
    """Format a value for Markdown. A float has three significant digits by default, and NaN is blank."""
    if isinstance(value, str):
        return " ".join(value.split()).replace("|", r"\|")
    if isinstance(value, int):
        return f"{value:,}"
    if not math.isfinite(value):
        return ""
    if decimals is None:
        decimals = max(0, 2 - math.floor(math.log10(abs(value)))) if value else 0
    return f"{value:,.{decimals}f}" if decimals < 6 else f"{value:.0e}"


def format_markdown(table: Table) -> str:
    """Format a table as Markdown, padded so that it also reads well in a terminal."""
    columns = table.columns
    lines = [["", *columns]]
    lines += [
        [format_cell(name), *(format_cell(row.get(column, ""), table.decimals) for column in columns)]
        for name, row in table.rows.items()
    ]
    widths = [max(3, *map(len, cells)) for cells in zip(*lines, strict=True)]
    numeric = [False, *(any(not isinstance(row.get(name, ""), str) for row in table.rows.values()) for name in columns)]
    lines.insert(1, ["-" * (width - 1) + "-:"[right] for width, right in zip(widths, numeric, strict=True)])
    padded = (map(lambda cell, width, right: f"{cell:{'<>'[right]}{width}}", line, widths, numeric) for line in lines)
    return "\n".join(f"| {' | '.join(cells)} |" for cells in padded)
