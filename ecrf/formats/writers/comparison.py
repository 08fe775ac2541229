"""A product's mined features compared across shops: as a terminal table, or as an HTML file that loads nothing."""

import os
from collections.abc import Iterable, Iterator

from ecrf.formats.writers.markup import escape_html, render_head
from ecrf.product_types import Feature, Mined
from ecrf.text.plurals import pluralise
from ecrf.text.printable import make_printable

_PLAIN_WIDTH = 120  # where no terminal sets it
_MIN_COLUMN = 16
_STYLE = """
:root { color-scheme: light dark; --faint: #8882 }
body { font: 15px/1.4 system-ui, sans-serif; margin: 1.5rem; background: Canvas }
h1 { font-size: 1.4rem; margin: 0 }
table { border-collapse: collapse; width: 100% }
th, td { padding: .4rem .7rem; text-align: start; vertical-align: top; border-bottom: 1px solid var(--faint);
  min-width: 8rem; overflow-wrap: anywhere }
thead th { position: sticky; top: 0; background: Canvas }
th[scope=rowgroup] { background: var(--faint) }
small { display: block; font-weight: normal; opacity: .75 }
.disagreement { background: #f5a62326 }
mark { font-size: .75rem; padding: 0 .4rem; border-radius: .6rem; background: #fc6; color: #000; white-space: nowrap }
.absent { opacity: .5 }
"""


def render_comparison_page(mined: Mined) -> Iterator[str]:
    names = _shorten_paths(mined.tuples)
    important = [feature for feature in mined.features if feature.important]
    others = [feature for feature in mined.features if not feature.important]
    disagreements = sum(feature.disagreement for feature in mined.features)
    yield render_head("ecrf comparison", _STYLE)
    yield f"""<h1>Features by shop</h1>
<p>{pluralise(len(mined.features), "feature")} on {pluralise(len(names), "page")}: {len(important)} important,
{pluralise(disagreements, "disagreement")}.</p>
<table>
<thead><tr><th scope="col">Feature</th>"""
    for source, name in names.items():
        title = escape_html(mined.titles.get(source, ""))
        yield f'<th scope="col">{escape_html(name)}<small dir="auto">{title}</small></th>'
    yield "</tr></thead>\n"
    for heading, features in (("Important features", important), ("Other features", others)):
        if features:
            yield f'<tbody><tr><th scope="rowgroup" colspan="{len(names) + 1}">{heading}</th></tr>\n'
            yield from (_render_row(feature, list(names)) for feature in features)
            yield "</tbody>\n"
    yield "</table>\n"
    yield from (f"<p>Not read: {escape_html(message)}</p>\n" for message in mined.failures.values())
    yield from (
        f"<p>{escape_html(copy)} repeats {escape_html(first)}.</p>\n" for copy, first in mined.duplicates.items()
    )
    if not mined.converged:
        yield "<p>The model did not converge: this is its best result.</p>\n"
    yield "</body>\n</html>\n"


def _render_row(feature: Feature, sources: list[str]) -> str:
    name = escape_html(feature.name or feature.attribute)
    if feature.disagreement:
        name += " <mark>shops disagree</mark>"
    if feature.important and feature.reason:
        name += f"<small>{escape_html(feature.reason)}</small>"
    cells = "".join(
        f'<td dir="auto">{"<br>".join(map(escape_html, values))}</td>'
        if (values := feature.values.get(source))
        else '<td class="absent" title="not stated">–</td>'
        for source in sources
    )
    opening = '<tr class="disagreement">' if feature.disagreement else "<tr>"
    return f'{opening}<th scope="row">{name}</th>{cells}</tr>\n'


def render_comparison_table(mined: Mined, width: int, coloured: bool) -> Iterator[str]:
    """Lay the features out with a column for each page if those fit, else with a row for each page's value."""
    # rich is slow to import, and the HTML report needs none of it.
    from rich.box import SIMPLE_HEAD
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    if not mined.features:
        yield "No features were found.\n"
        return
    width, names = width or _PLAIN_WIDTH, _shorten_paths(mined.tuples)
    side_by_side = (len(names) + 1) * _MIN_COLUMN <= width
    table = Table(box=SIMPLE_HEAD, show_edge=False, pad_edge=False)
    table.add_column(min_width=2, no_wrap=True)
    for heading in ("feature", *(names.values() if side_by_side else ("page", "value"))):
        table.add_column(Text(make_printable(heading)), overflow="fold")
    for feature in mined.features:
        marks = Text("*" * feature.important + "!" * feature.disagreement, "yellow")
        name = Text(make_printable(feature.name or feature.attribute), "bold" if feature.important else "")
        values = {source: Text(make_printable("; ".join(texts))) for source, texts in feature.values.items()}
        if side_by_side:
            table.add_row(marks, name, *(values.get(source, "") for source in names))
            continue
        for source, value in values.items():
            table.add_row(marks, name, Text(make_printable(names[source])), value)
            marks = name = Text()
    console = Console(width=width, force_terminal=coloured, color_system="standard" if coloured else None)
    with console.capture() as capture:
        console.print(table)
    yield from (line.rstrip() + "\n" for line in capture.get().splitlines())
    yield "\n* important   ! the pages disagree\n"


def _shorten_paths(sources: Iterable[str]) -> dict[str, str]:
    """Return for each path the shortest ending that tells all pages apart."""
    parts = {source: source.split(os.sep) for source in sources}
    for length in range(1, max(map(len, parts.values()), default=0)):
        names = {source: os.sep.join(path[-length:]) for source, path in parts.items()}
        if len(set(names.values())) == len(names):
            return names
    return {source: source for source in parts}
