"""The readable view: each text with its fields in colour, its record, and what to check."""

import os
import textwrap
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby
from typing import TextIO

from ecrf.datatypes import Result, Shape
from ecrf.formats.items import display_fields, one_line, shape_of_columns
from ecrf.formats.writers.highlighting import (
    DOUBTFUL,
    colour_of,
    describe_evidence,
    describe_place,
    describe_tie,
    format_percent,
    split_segments,
)
from ecrf.formats.writers.objects import describe_link, describe_origin, quote_mention
from ecrf.formats.writers.options import Options
from ecrf.formats.writers.sources import join_sources
from ecrf.object_types import Object
from ecrf.product_types import Mined, Product
from ecrf.text.patterns import lazy
from ecrf.text.plurals import pluralise
from ecrf.text.printable import make_printable

# The terminal's own palette, which suits its background.
_CODES = {"red": 31, "green": 32, "yellow": 33, "blue": 94, "magenta": 35, "cyan": 36, "grey": 2, "bold": 1}
_KEY_WIDTH = 16
_FEATURE_WIDTH = 36  # at most, for a product's keys, since shops name features in several words
_MAX_QUOTED = 200  # characters of a doubtful field, whose ends are what to check
_MARGIN = "  "
_SPACES = lazy(r" {2,}")


@dataclass(frozen=True)
class Screen:
    """What the destination can show."""

    coloured: bool
    width: int  # 0 for no wrapping

    def paint(self, text: str, colour: str | None) -> str:
        return f"\x1b[{_CODES[colour]}m{text}\x1b[0m" if self.coloured and colour else text

    def row(
        self, key: str, value: str, colour: str, *, is_nested: bool = False, key_width: int = _KEY_WIDTH
    ) -> Iterator[str]:
        key = (_MARGIN * is_nested + one_line(key)).ljust(key_width)
        indent = len(_MARGIN) + len(key) + 1
        # An address is left whole, so that it can be clicked or copied.
        first, *rest = _wrap(value, self.width - indent) if self.width else [value]
        yield f"{_MARGIN}{self.paint(key, colour)} {first}"
        yield from (" " * indent + line for line in rest)


def render_results(results: Iterable[Result], options: Options) -> Iterator[str]:
    screen = detect_screen(options.stream)
    for result in results:
        yield "\n".join(_result_lines(result, screen)) + "\n\n"


def render_objects(objects: Iterable[Object], options: Options) -> Iterator[str]:
    screen = detect_screen(options.stream)
    for stored in objects:
        yield "\n".join(object_lines(stored, screen, options, {})) + "\n\n"


def render_mined(products: Iterable[tuple[str, Mined]], options: Options) -> Iterator[str]:
    from ecrf.formats.writers.comparison import render_comparison_table  # Results and objects need none of its imports.

    screen = detect_screen(options.stream)
    for number, (name, mined) in enumerate(products):
        if options.many_products:
            yield "\n" * bool(number) + make_printable(name) + "\n"
        yield from render_comparison_table(mined, screen.width, screen.coloured)


def render_products(products: Iterable[Product], options: Options) -> Iterator[str]:
    from ecrf.formats.writers.products.text import LEGEND, list_rows

    screen, has_features = detect_screen(options.stream), False
    max_width = min(_FEATURE_WIDTH, screen.width * 2 // 5) if screen.width else _FEATURE_WIDTH
    for product in products:
        heading = f"{screen.paint(f'product {product.id}', 'bold')}  {one_line(product.record.get('name', ''))}"
        rows = list(list_rows(product, is_brief=bool(screen.width) and not options.details))
        key_width = max([_KEY_WIDTH, *(len(row.key) + 1 for row in rows if len(row.key) < max_width)])
        lines = (line for row in rows for line in screen.row(*row, key_width=key_width))
        yield "\n".join((heading.rstrip(), *lines)) + "\n\n"
        has_features |= bool(product.features)
    if has_features:
        yield LEGEND + "\n"


def detect_screen(stream: TextIO | None) -> Screen:
    """Find the width of a terminal, and colour it unless NO_COLOR is set. Any other stream gets plain, long lines."""
    terminal = stream is not None and stream.isatty()
    wanted = bool(os.environ.get("FORCE_COLOR")) or (terminal and os.environ.get("TERM") != "dumb")
    coloured = stream is not None and wanted and not os.environ.get("NO_COLOR")
    width = 0
    if stream is not None and terminal:
        with suppress(OSError):
            width = os.get_terminal_size(stream.fileno()).columns
    return Screen(coloured, width if width > 2 * _KEY_WIDTH else 0)


def _result_lines(result: Result, screen: Screen) -> Iterator[str]:
    paint, width = screen.paint, screen.width
    item_type, fields, authors = display_fields(result.record, result.kind, result.shape)
    confidence = paint(
        f"confidence {format_percent(result.confidence)}", "red" if result.confidence < DOUBTFUL else "grey"
    )
    yield f"{paint(one_line(describe_place(result)), 'bold')}  {one_line(item_type)}  {confidence}"
    pieces = [
        (_SPACES.sub(" ", make_printable(text)), span and colour_of(span.label))
        for text, span in split_segments(result)
    ]
    if result.shape not in (Shape.TITLE_PAGE, Shape.PERSON, Shape.OFFER):  # A whole page is too long to show.
        for line in _wrap_coloured(pieces, width - len(_MARGIN)) if width else [pieces]:
            yield _MARGIN + "".join(paint(*piece) for piece in line)
    for key, value in fields.items():
        yield from screen.row(key, value, colour_of(key))
    for name, details in authors:
        yield from screen.row("of author", f"{name} | {details}", colour_of("author"))
    if tie := describe_tie(result):
        yield from screen.row("short form", tie, "grey")
    if known := describe_evidence(result):
        yield from screen.row("database", known, "grey")
    for text, span in () if tie else split_segments(result):  # A short form's record does not rest on its spans.
        if span and span.confidence < DOUBTFUL:
            quoted = text if len(text) <= _MAX_QUOTED else f"{text[: _MAX_QUOTED // 2]} … {text[-_MAX_QUOTED // 2 :]}"
            doubt = one_line(f"“{quoted}” as {span.label} ({format_percent(span.confidence)})")
            yield from screen.row("? check", doubt, "red")


def object_lines(
    stored: Object, screen: Screen, options: Options, remarks: Mapping[int, Iterable[str]]
) -> Iterator[str]:
    """Lay an object out. `remarks` has the lines that follow a mention, by its number."""
    details = options.details
    item_type, fields, _ = display_fields(stored.record, stored.kind, shape_of_columns(stored.columns))
    size = screen.paint(pluralise(len(stored.mentions), "mention"), "grey")
    yield f"{screen.paint(f'object {stored.id}', 'bold')}  {one_line(item_type)}  {size}"
    for key, value in fields.items():
        if details:  # `flatten_record` has put the keys of `custom`, and a season, beside the others.
            names = key, f"custom.{key}", key.replace("-", ".", 1), "issued"
            voters = next(stored.provenance[name] for name in names if name in stored.provenance)
            value = f"{value}  (from {_join_ranges(voters)})" if voters else f"{value}  (set by you)"
        yield from screen.row(key, value, colour_of(key))
    if sources := join_sources(stored, options.source_names):
        yield from screen.row("sources", sources, "grey")
    for number, mention in enumerate(stored.mentions if details else (), 1):
        yield from screen.row(
            f"mention {number}", one_line(f"{describe_origin(mention)}  {quote_mention(mention)}"), "grey"
        )
        yield from remarks.get(number, ())
    for name, links in stored.links.items() if details else ():
        for rank, link in enumerate(links):
            yield from screen.row("" if rank else name, one_line(describe_link(link)), "bold")


def _join_ranges(numbers: Iterable[int]) -> str:
    """Write ascending numbers as ranges, as in "1-3, 7"."""
    runs = ([number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]))
    return ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)


def _wrap(text: str, width: int) -> list[str]:
    return textwrap.wrap(text, max(width, 1), break_long_words=False, break_on_hyphens=False) or [""]


def _wrap_coloured(pieces: list[tuple[str, str | None]], width: int) -> Iterator[list[tuple[str, str | None]]]:
    """Wrap the plain text, then cut the (text, colour) pieces at the same places."""
    plain = "".join(text for text, _ in pieces)
    colours = [colour for text, colour in pieces for _ in text]
    end = 0
    for line in _wrap(plain, width):
        start = plain.index(line, end)
        end = start + len(line)
        runs = groupby(range(start, end), colours.__getitem__)
        yield [("".join(plain[at] for at in run), colour) for colour, run in runs]
