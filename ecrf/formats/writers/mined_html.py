"""A comparison of features by shop in one HTML file, which loads nothing and runs no script."""

from collections.abc import Iterator

from ecrf.datatypes import Feature, Mined
from ecrf.formats.writers.markup import escaped, head
from ecrf.formats.writers.mined import short_names
from ecrf.formats.writers.objects import counted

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


def render_comparison(mined: Mined) -> Iterator[str]:
    names = short_names(mined.tuples)
    important = [feature for feature in mined.features if feature.important]
    others = [feature for feature in mined.features if not feature.important]
    disagreements = sum(feature.disagreement for feature in mined.features)
    yield head("ecrf comparison", _STYLE)
    yield f"""<h1>Features by shop</h1>
<p>{counted(len(mined.features), "feature")} on {counted(len(names), "page")}: {len(important)} important,
{counted(disagreements, "disagreement")}.</p>
<table>
<thead><tr><th scope="col">Feature</th>"""
    for source, name in names.items():
        yield f'<th scope="col">{escaped(name)}<small dir="auto">{escaped(mined.titles.get(source, ""))}</small></th>'
    yield "</tr></thead>\n"
    for heading, features in (("Important features", important), ("Other features", others)):
        if features:
            yield f'<tbody><tr><th scope="rowgroup" colspan="{len(names) + 1}">{heading}</th></tr>\n'
            yield from (_row(feature, list(names)) for feature in features)
            yield "</tbody>\n"
    yield "</table>\n"
    yield from (f"<p>Not read: {escaped(message)}</p>\n" for message in mined.failures.values())
    yield from (f"<p>{escaped(copy)} repeats {escaped(first)}.</p>\n" for copy, first in mined.duplicates.items())
    if not mined.converged:
        yield "<p>The model did not converge: this is its best result.</p>\n"
    yield "</body>\n</html>\n"


def _row(feature: Feature, sources: list[str]) -> str:
    name = escaped(feature.name or feature.attribute)
    if feature.disagreement:
        name += " <mark>shops disagree</mark>"
    if feature.important and feature.reason:
        name += f"<small>{escaped(feature.reason)}</small>"
    cells = "".join(
        f'<td dir="auto">{"<br>".join(map(escaped, values))}</td>'
        if (values := feature.values.get(source))
        else '<td class="absent" title="not stated">–</td>'
        for source in sources
    )
    opening = '<tr class="disagreement">' if feature.disagreement else "<tr>"
    return f'{opening}<th scope="row">{name}</th>{cells}</tr>\n'
