"""Plots of the tables. Only this module needs matplotlib."""

import math
from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter

from benchmarks.suite.tables import Table, format_cell

COLOURS = ("#1f6fb2", "#e8a33d", "#5aa469", "#9a6fb0")


def draw(table: Table, path: Path) -> None:
    """Save the table's plot at `path`."""
    (_draw_cora if table.plot.name == "cora" else _draw_bars)(table).savefig(path, dpi=90)


def _draw_bars(table: Table) -> Figure:
    plot = table.plot
    columns = [column for column in plot.columns if column in table.columns]
    rows = {name: row for name, row in table.rows.items() if any(column in row for column in columns)}
    figure = Figure(figsize=(10, 1.5 + len(rows) * (0.12 + 0.17 * len(columns))), layout="constrained")
    axes, height = figure.subplots(), 0.8 / len(columns)
    base = 0 if plot.mark is None else 1  # a ratio's bar starts at 1
    for number, column in enumerate(columns):
        values = {
            index: row[column] for index, row in enumerate(rows.values()) if math.isfinite(row.get(column, math.nan))
        }
        places = [index - 0.4 + (number + 0.5) * height for index in values]
        widths, colour = [value - base for value in values.values()], COLOURS[number % len(COLOURS)]
        bars = axes.barh(places, widths, height, left=base, label=column, color=colour)
        axes.bar_label(bars, [format_cell(value, table.decimals) for value in values.values()], padding=3, fontsize=8)
    if plot.mark is not None:
        axes.set_xscale("log")
        axes.axvline(plot.mark, color="grey", linestyle=":", zorder=0)
        axes.set_xlim(min(axes.get_xlim()[0], 1) / 1.4, axes.get_xlim()[1] * 1.3)
        axes.xaxis.set(
            major_locator=LogLocator(subs=(1, 2, 5)), major_formatter="{x:g}", minor_formatter=NullFormatter()
        )
    axes.set_yticks(range(len(rows)), list(rows))
    axes.set(xlabel=plot.axis, ylim=(len(rows) - 0.4, -0.6))
    axes.spines[["top", "right"]].set_visible(False)
    figure.suptitle(table.title)
    figure.legend(loc="outside lower center", ncols=len(columns), frameon=False)
    return figure


def _draw_cora(table: Table) -> Figure:
    """Draw the first paper's Figures 8 to 10, or those of them whose rows were measured."""
    [column] = table.plot.columns
    rows = {name: row[column] for name, row in table.rows.items() if column in row}
    methods = {"HMM": "HMM", "word-level CRF": "word\nCRF", "0 records": "no\ndatabase", "all records": "full"}
    panels = {
        "Figure 8: methods": {name: label for name, label in methods.items() if name in rows},
        "Figure 9: DBLP records": {name: name.split()[0] for name in rows if name.split()[1:] == ["records"]},
        "Figure 10: own extractions": {name: name.split()[0] for name in rows if name.endswith("self-extracted")},
    }
    panels = {title: names for title, names in panels.items() if names}
    figure = Figure(figsize=(3.7 * len(panels), 3.2), layout="constrained")
    for number, (title, names) in enumerate(panels.items()):
        axes, values = figure.add_subplot(1, len(panels), number + 1), [rows[name] for name in names]
        curve = not title.endswith("methods")
        if curve:
            axes.plot(list(names.values()), values, marker="o")
        else:
            axes.bar(list(names.values()), values)
        for place, value in enumerate(values):
            axes.annotate(f"{value:.1f}", (place, value), (0, 5), textcoords="offset points", ha="center")
        axes.margins(x=0.1, y=1.0 if curve else 0.15)
        axes.set(title=title, ylabel=table.plot.axis)
    return figure
