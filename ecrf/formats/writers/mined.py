"""Mining results as JSON Lines, CSV or a terminal table."""

import json
import os
from collections.abc import Iterable, Iterator
from dataclasses import asdict, fields
from itertools import chain
from typing import TextIO

from ecrf.datatypes import Mined, MinedTuple
from ecrf.formats.writers.csv import render_table
from ecrf.formats.writers.terminal import screen_of
from ecrf.text.printable import printable

_PLAIN_WIDTH = 120  # where no terminal sets it
_MIN_COLUMN = 16


def render(mined: Mined, format: str, stream: TextIO | None) -> Iterator[str]:
    tuples = chain.from_iterable(mined.tuples.values())
    if format == "jsonl":
        return (json.dumps(asdict(each), ensure_ascii=False) + "\n" for each in tuples)
    if format == "csv":
        return render_table([field.name for field in fields(MinedTuple)], map(_cells, tuples))
    if format == "html":
        from ecrf.formats.writers.mined_html import render_comparison

        return render_comparison(mined)
    return _table(mined, stream)


def render_products(products: Iterable[tuple[str, Mined]], format: str, stream: TextIO | None) -> Iterator[str]:
    """As for one product, with its folder as a first key, column or heading."""
    if format == "text":
        for place, (name, mined) in enumerate(products):
            yield "\n" * bool(place) + printable(name) + "\n"
            yield from render(mined, format, stream)
        return
    tuples = ((name, each) for name, mined in products for own in mined.tuples.values() for each in own)
    if format == "csv":
        columns = ["product", *(field.name for field in fields(MinedTuple))]
        yield from render_table(columns, ([printable(name), *_cells(each)] for name, each in tuples))
    else:
        yield from (json.dumps({"product": name, **asdict(each)}, ensure_ascii=False) + "\n" for name, each in tuples)


def short_names(sources: Iterable[str]) -> dict[str, str]:
    """The shortest ends of the paths that tell all pages apart."""
    parts = {source: source.split(os.sep) for source in sources}
    for length in range(1, max(map(len, parts.values()), default=0)):
        names = {source: os.sep.join(path[-length:]) for source, path in parts.items()}
        if len(set(names.values())) == len(names):
            return names
    return {source: source for source in parts}


def _cells(each: MinedTuple) -> list[str]:
    texts = each.source, each.feature or "", each.value, each.attribute
    return [*(printable(text).strip() for text in texts), str(each.confidence), str(each.important).lower()]


def _table(mined: Mined, stream: TextIO | None) -> Iterator[str]:
    """A column for each page if they fit, else a row for each page's value."""
    from rich.box import SIMPLE_HEAD
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    if not mined.features:
        yield "No features were found.\n"
        return
    screen = screen_of(stream)
    width, names = screen.width or _PLAIN_WIDTH, short_names(mined.tuples)
    side_by_side = (len(names) + 1) * _MIN_COLUMN <= width
    table = Table(box=SIMPLE_HEAD, show_edge=False, pad_edge=False)
    table.add_column(min_width=2, no_wrap=True)
    for heading in ("feature", *(names.values() if side_by_side else ("page", "value"))):
        table.add_column(Text(printable(heading)), overflow="fold")
    for feature in mined.features:
        marks = Text("*" * feature.important + "!" * feature.disagreement, "yellow")
        name = Text(printable(feature.name or feature.attribute), "bold" if feature.important else "")
        values = {source: Text(printable("; ".join(texts))) for source, texts in feature.values.items()}
        if side_by_side:
            table.add_row(marks, name, *(values.get(source, "") for source in names))
            continue
        for source, value in values.items():
            table.add_row(marks, name, Text(printable(names[source])), value)
            marks = name = Text()
    console = Console(width=width, force_terminal=screen.coloured, color_system="standard" if screen.coloured else None)
    with console.capture() as capture:
        console.print(table)
    yield from (line.rstrip() + "\n" for line in capture.get().splitlines())
    yield "\n* important   ! the pages disagree\n"
