"""A product's mined features compared across shops: as a terminal table, or as an HTML file that loads nothing."""

from collections.abc import Iterator, Mapping

from ecrf.formats.writers.markup import escape_html, render_head
from ecrf.formats.writers.sources import label_pages
from ecrf.product_types import Feature, Mined
from ecrf.text.plurals import pluralise
from ecrf.text.printable import make_printable

_PLAIN_WIDTH = 120  # where no terminal sets it
_MIN_COLUMN = 16
_GAP = 3  # between columns
_NAME_WIDTH = 20  # that a feature's name may take however narrow the terminal is
_NAMELESS = "(no name)"
_SAME = "="  # in the terminal, for a page that prints the agreed value and nothing else
_STYLE = """
:root { color-scheme: light dark; --faint: #8882 }
body { font: 15px/1.4 system-ui, sans-serif; margin: 1.5rem min(1.5rem, 3vw); background: Canvas }
h1 { font-size: 1.4rem; margin: 0 }
table { border-collapse: collapse; width: 100%; table-layout: fixed }
th, td { padding: .4rem .7rem; text-align: start; vertical-align: top; border-bottom: 1px solid var(--faint);
  overflow-wrap: anywhere }
thead th { position: sticky; top: 0; z-index: 1; width: 8rem; background: Canvas }
thead small { max-height: 4.2em; overflow: hidden }
th[scope=rowgroup] { background: var(--faint) }
small { display: block; font-weight: normal; opacity: .75 }
.agreed { background: #8882 }
.disagreement { background: #f5a62326 }
mark { font-size: .75rem; padding: 0 .4rem; border-radius: .6rem; background: #fc6; color: #000; white-space: nowrap }
.absent { opacity: .5 }
"""


def render_comparison_page(mined: Mined) -> Iterator[str]:
    labels = label_pages(mined.tuples)
    important = [feature for feature in mined.features if feature.important]
    others = [feature for feature in mined.features if not feature.important]
    disagreements = sum(feature.disagreement for feature in mined.features)
    yield render_head("ecrf comparison", _STYLE)
    yield f"""<h1>Features by shop</h1>
<p>{pluralise(len(mined.features), "feature")} on {pluralise(len(labels), "page")}: {len(important)} important,
{pluralise(disagreements, "disagreement")}.</p>
<table>
<thead><tr><th scope="col">Feature</th>"""
    if len(labels) > 1:
        yield '<th scope="col">Agreed value</th>'
    for source, label in labels.items():
        title = escape_html(mined.titles.get(source, ""))
        yield f'<th scope="col">{escape_html(label)}<small dir="auto" title="{title}">{title}</small></th>'
    yield "</tr></thead>\n"
    span = 1 + (len(labels) > 1) + len(labels)
    for heading, features in (("Important features", important), ("Other features", others)):
        if features:
            yield f'<tbody><tr><th scope="rowgroup" colspan="{span}">{heading}</th></tr>\n'
            yield from (_render_row(feature, list(labels)) for feature in features)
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
    name = escape_html(feature.name or _NAMELESS)
    if feature.disagreement:
        name += " <mark>shops disagree</mark>"
    if feature.important and feature.reason:
        name += f"<small>{escape_html(feature.reason)}</small>"
    agreed = f'<td class="agreed" dir="auto">{escape_html(feature.value)}</td>' if len(sources) > 1 else ""
    cells = "".join(_render_cell(_list_values(feature, source)) for source in sources)
    opening = '<tr class="disagreement">' if feature.disagreement else "<tr>"
    return f'{opening}<th scope="row">{name}</th>{agreed}{cells}</tr>\n'


def _render_cell(values: list[str]) -> str:
    if not values:
        return '<td class="absent" title="not stated">–</td>'
    first, *rest = map(escape_html, values)
    return f'<td dir="auto">{first}{"".join(f"<small>{value}</small>" for value in rest)}</td>'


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
    width, labels = width or _PLAIN_WIDTH, label_pages(mined.tuples)
    column_width = max([_MIN_COLUMN, *(len(label) + _GAP for label in labels.values())])
    side_by_side = len(labels) == 1 or (len(labels) + 2) * column_width <= width
    headings = ["agreed value"] * (len(labels) > 1) + list(labels.values()) if side_by_side else ["page", "value"]
    names = [Text(make_printable(each.name or _NAMELESS), "bold" if each.important else "") for each in mined.features]
    table = Table(box=SIMPLE_HEAD, show_edge=False, pad_edge=False)
    table.add_column(min_width=2, no_wrap=True)
    # Long values must not squeeze the names.
    table.add_column(
        "feature",
        width=min(max(len("feature"), *(n.cell_len for n in names)), max(_NAME_WIDTH, width // 5)),
        overflow="fold",
    )
    for heading in headings:
        table.add_column(Text(heading), overflow="fold")
    for feature, name in zip(mined.features, names, strict=True):
        marks = Text("*" * feature.important + "!" * feature.disagreement, "yellow")
        for cells in _list_rows(feature, labels, side_by_side=side_by_side):
            table.add_row(marks, name, *(Text(make_printable(cell)) for cell in cells))
            marks = name = Text()
    console = Console(width=width, force_terminal=coloured, color_system="standard" if coloured else None)
    with console.capture() as capture:
        console.print(table)
    yield from (line.rstrip() + "\n" for line in capture.get().splitlines())
    yield "\n* important   ! the pages disagree" + f"   {_SAME} the agreed value" * (len(labels) > 1) + "\n"


def _list_rows(feature: Feature, labels: Mapping[str, str], *, side_by_side: bool) -> list[list[str]]:
    """List the cells that follow a feature's name in the terminal. A single page has nothing to agree with."""
    values = {source: "; ".join(_list_values(feature, source)) for source in labels}
    if len(labels) == 1:
        return [list(values.values())]
    stating = [source for source, value in values.items() if value]
    if not side_by_side and [values[source] for source in stating] == [feature.value]:
        return [[labels[stating[0]], feature.value]]
    values = {source: _SAME if value and value == feature.value else value for source, value in values.items()}
    if side_by_side:
        return [[feature.value, *values.values()]]
    return [["agreed", feature.value], *([labels[source], values[source]] for source in stating)]


def _list_values(feature: Feature, source: str) -> list[str]:
    """List what a page prints for a feature, with the agreed value first."""
    return sorted(feature.values.get(source, ()), key=lambda value: value != feature.value)
