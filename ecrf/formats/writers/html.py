"""A report in one HTML file, which loads nothing: each field on its text, and the doubtful ones marked."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from importlib.resources import files

from ecrf.datatypes import Mined, Object, Result, Shape, Span
from ecrf.formats.items import display_fields
from ecrf.formats.writers.colours import colour_of
from ecrf.formats.writers.comparison import render_comparison_page
from ecrf.formats.writers.markup import escaped, head
from ecrf.formats.writers.objects import linked, origin, summarise_object, wording
from ecrf.formats.writers.options import Options
from ecrf.formats.writers.page_image import drawing
from ecrf.formats.writers.segments import DOUBTFUL, percent, place, recognition, segments
from ecrf.text.plurals import pluralise

_CONTROLS = """<header>
<h1>ecrf report</h1>
<p id="summary"></p>
<form id="controls" autocomplete="off" hidden>
<label><input type="checkbox" id="doubtful-first"> Doubtful first</label>
<label><input type="checkbox" id="show-records"> Show records</label>
<input type="search" id="filter" placeholder="Filter by text" aria-label="Filter by text">
</form>
</header>
<main>
"""


def render_results(results: Iterable[Result], options: Options) -> Iterator[str]:
    return _page(map(_of_result, results))


def render_objects(objects: Iterable[Object], options: Options) -> Iterator[str]:
    return _page(map(_of_object, objects))


def render_mined(products: Iterable[tuple[str, Mined]], options: Options) -> Iterator[str]:
    for _, mined in products:
        yield from render_comparison_page(mined)


def _page(articles: Iterable[str]) -> Iterator[str]:
    style, script = (
        files("ecrf.formats.writers").joinpath(name).read_text("utf-8") for name in ("report.css", "report.js")
    )
    yield head("ecrf report", style, script) + _CONTROLS
    yield from articles
    yield f"</main>\n<script>{script}</script>\n</body>\n</html>\n"


def _of_result(result: Result) -> str:
    # A reference's runs may lie on several pages.
    page = drawing(result) if result.shape is not Shape.CSL_ITEM else ""
    return _article(result, "; ".join(filter(None, (place(result), recognition(result)))), page_html=page)


def _of_object(each: Object) -> str:
    """It is as sure as its surest mention."""
    result = replace(summarise_object(each), confidence=max(mention.confidence for mention in each.mentions))
    items = "".join(
        f"<li><i>{escaped(origin(mention))}</i> {escaped(wording(mention))}</li>" for mention in each.mentions
    )
    mentions = f"<details><summary>{pluralise(len(each.mentions), 'mention')}</summary><ol>{items}</ol></details>"
    for name, links in each.links.items():
        items = "".join(f"<li>{escaped(linked(link))}</li>" for link in links)
        mentions += f"<details><summary>{escaped(name)}: {len(links):,}</summary><ol>{items}</ol></details>"
    return _article(result, f"object {each.id}", mentions)


def _article(result: Result, about: str, more_html: str = "", *, page_html: str = "") -> str:
    item_type, fields, authors = display_fields(result.record, result.kind, result.shape)
    marked = "".join(_field(text, span) if span else escaped(text) for text, span in segments(result))
    record, details = _definitions(fields.items()), _definitions(authors)
    doubtful = ' class="doubtful"' if result.confidence < DOUBTFUL else ""
    text = f'<p class="text" dir="auto">{marked}</p>'
    if page_html or result.shape is Shape.PERSON:
        body = f'<div class="beside">{page_html}{record}</div>{details}<details><summary>Text</summary>{text}</details>'
    else:
        body = f"{text}<details><summary>Record</summary>{record}{details}</details>"
    return (
        f'<article data-confidence="{result.confidence}"{doubtful}>'
        f'<p class="about"><b title="Confidence">{percent(result.confidence)}</b> {escaped(item_type)}'
        f"<span>{escaped(about)}</span></p>"
        f"{body}{more_html}</article>\n"
    )


def _definitions(rows: Iterable[tuple[str, str]]) -> str:
    items = "".join(f"<dt>{escaped(key)}</dt><dd>{escaped(value)}</dd>" for key, value in rows)
    return items and f"<dl>{items}</dl>"


def _field(text: str, span: Span) -> str:
    """The style sheet draws the label, so that copying or searching the text does not meet it."""
    sure = f"{escaped(span.label)} {percent(span.confidence)}"
    flag, caption = (" doubtful", sure) if span.confidence < DOUBTFUL else ("", escaped(span.label))
    return f'<mark class="{colour_of(span.label)}{flag}" data-label="{caption}" title="{sure}">{escaped(text)}</mark>'
