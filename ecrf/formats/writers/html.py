"""A report in one HTML file, which loads nothing: each field on its text, and the doubtful ones marked."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from importlib.resources import files

from ecrf.datatypes import Result, Shape, Span
from ecrf.formats.items import display_fields
from ecrf.formats.writers.comparison import render_comparison_page
from ecrf.formats.writers.highlighting import (
    DOUBTFUL,
    colour_of,
    describe_evidence,
    describe_place,
    describe_tie,
    format_percent,
    split_segments,
)
from ecrf.formats.writers.markup import escape_html, render_head
from ecrf.formats.writers.objects import describe_link, describe_origin, quote_mention, summarise_object
from ecrf.formats.writers.options import Options
from ecrf.formats.writers.page_image import draw_page
from ecrf.formats.writers.sources import join_sources
from ecrf.object_types import Object
from ecrf.product_types import Mined, Product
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
    return _render_page(map(_render_result, results))


def render_objects(objects: Iterable[Object], options: Options) -> Iterator[str]:
    return _render_page(_render_object(stored, join_sources(stored, options.source_names)) for stored in objects)


def render_mined(products: Iterable[tuple[str, Mined]], options: Options) -> Iterator[str]:
    for _, mined in products:
        yield from render_comparison_page(mined)


def render_products(products: Iterable[Product], options: Options) -> Iterator[str]:
    from ecrf.formats.writers.products.page import render_catalogue_page

    yield from render_catalogue_page(list(products))


def _render_page(articles: Iterable[str]) -> Iterator[str]:
    style, script = (
        files("ecrf.formats.writers").joinpath(name).read_text("utf-8") for name in ("report.css", "report.js")
    )
    yield render_head("ecrf report", style, script) + _CONTROLS
    yield from articles
    yield f"</main>\n<script>{script}</script>\n</body>\n</html>\n"


def _render_result(result: Result) -> str:
    # A reference is not drawn, since its runs may lie on several pages.
    page = draw_page(result) if result.shape is not Shape.CSL_ITEM else ""
    about = describe_place(result), describe_tie(result), describe_evidence(result)
    return _render_article(result, "; ".join(filter(None, about)), page_html=page)


def _render_object(stored: Object, sources: str) -> str:
    """Show an object with its mentions and links. Its confidence is that of its surest mention."""
    result = replace(summarise_object(stored), confidence=max(mention.confidence for mention in stored.mentions))
    items = "".join(
        f"<li><i>{escape_html(describe_origin(mention))}</i> {escape_html(quote_mention(mention))}</li>"
        for mention in stored.mentions
    )
    mentions = f"<details><summary>{pluralise(len(stored.mentions), 'mention')}</summary><ol>{items}</ol></details>"
    for name, links in stored.links.items():
        items = "".join(f"<li>{escape_html(describe_link(link))}</li>" for link in links)
        mentions += f"<details><summary>{escape_html(name)}: {len(links):,}</summary><ol>{items}</ol></details>"
    return _render_article(result, f"object {stored.id}{sources and f', from {sources}'}", mentions)


def _render_article(result: Result, about: str, more_html: str = "", *, page_html: str = "") -> str:
    item_type, fields, authors = display_fields(result.record, result.kind, result.shape)
    marked = "".join(_render_field(text, span) if span else escape_html(text) for text, span in split_segments(result))
    record, details = _render_definitions(fields.items()), _render_definitions(authors)
    doubtful = ' class="doubtful"' if result.confidence < DOUBTFUL else ""
    text = f'<p class="text" dir="auto">{marked}</p>'
    if page_html or result.shape in (Shape.PERSON, Shape.OFFER):
        body = f'<div class="beside">{page_html}{record}</div>{details}<details><summary>Text</summary>{text}</details>'
    else:
        body = f"{text}<details><summary>Record</summary>{record}{details}</details>"
    return (
        f'<article data-confidence="{result.confidence}"{doubtful}>'
        f'<p class="about"><b title="Confidence">{format_percent(result.confidence)}</b> {escape_html(item_type)}'
        f"<span>{escape_html(about)}</span></p>"
        f"{body}{more_html}</article>\n"
    )


def _render_definitions(rows: Iterable[tuple[str, str]]) -> str:
    items = "".join(f"<dt>{escape_html(key)}</dt><dd>{escape_html(value)}</dd>" for key, value in rows)
    return items and f"<dl>{items}</dl>"


def _render_field(text: str, span: Span) -> str:
    """Mark one field. The style sheet draws its label, so that copying or searching the text does not meet it."""
    sure = f"{escape_html(span.label)} {format_percent(span.confidence)}"
    flag, caption = (" doubtful", sure) if span.confidence < DOUBTFUL else ("", escape_html(span.label))
    return (
        f'<mark class="{colour_of(span.label)}{flag}" data-label="{caption}" title="{sure}">{escape_html(text)}</mark>'
    )
