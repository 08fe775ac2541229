"""CSV for spreadsheets: a row a record, under fixed columns."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, tee
from typing import TYPE_CHECKING

from ecrf.datatypes import Record, Result, Shape
from ecrf.formats.items import (
    FILES,
    FILES_KEY,
    FORMULA_SIGNS,
    OFFER_KEYS,
    PERSON_KEYS,
    SOURCE_FILES,
    as_text,
    author_details,
    flatten_record,
    list_files,
    one_line,
    year_of,
)
from ecrf.formats.writers.keys import add_keys, assign_keys
from ecrf.formats.writers.options import Options
from ecrf.formats.writers.sources import join_sources
from ecrf.object_types import Object
from ecrf.text.printable import make_printable

if TYPE_CHECKING:
    from decimal import Decimal

    from ecrf.product_types import Mined, Product

_COLUMNS = (
    *("id", "type", "author", "title", "container-title", "year", "issued", "volume", "issue", "page", "editor"),
    *("publisher", "publisher-place", "collection-title", "edition", "genre", "number", "DOI", "URL", "ISBN"),
    *("arxiv", "note"),
)
_TITLE_PAGE_COLUMNS = (
    *("id", "type", "author", "title", "year", "issued", "DOI", "arxiv", "keyword", "affiliation", "email", "abstract"),
)
_VENUE_COLUMNS = ("container-title", "volume", "issue", "page", "number")  # the last of a header's row


def render_results(results: Iterable[Result], options: Options) -> Iterator[str]:
    if not options.shape.is_csl:
        columns = options.columns or (PERSON_KEYS if options.shape is Shape.PERSON else ())
        # An offer's record has keys that are no label of its model, such as the currency.
        return _render_attribute_results(results, OFFER_KEYS if options.shape is Shape.OFFER else columns)
    if options.shape is Shape.TITLE_PAGE:
        return _render_title_pages(results)
    ahead, behind = tee(results)
    rows = (
        [*row, str(result.confidence), one_line(result.source or ""), one_line(result.text)]
        for row, result in zip(_make_rows(assign_keys(result.record for result in ahead)), behind, strict=True)
    )
    return render_table([*_COLUMNS, "extra", "confidence", "source", "text"], rows)


def _render_title_pages(results: Iterable[Result]) -> Iterator[str]:
    ahead, behind = tee(results)
    cells = _make_rows(assign_keys(result.record for result in ahead), _TITLE_PAGE_COLUMNS, _VENUE_COLUMNS)
    end = len(_TITLE_PAGE_COLUMNS) + 1
    rows = (
        [*row[:end], _format_authors(result.record), str(result.confidence), one_line(result.source or ""), *row[end:]]
        for row, result in zip(cells, behind, strict=True)
    )
    headings = [*_TITLE_PAGE_COLUMNS, "extra", "author-details", "confidence", "source", *_VENUE_COLUMNS]
    return render_table(headings, rows)


def render_objects(objects: Iterable[Object], options: Options) -> Iterator[str]:
    names = options.source_names
    more = [] if names is None else [SOURCE_FILES]
    if not (columns := options.columns):
        keys = [*_COLUMNS, *(f"custom.{name}" for name in more)]
        cells = _make_rows(add_keys(objects, options), keys, [FILES_KEY, "abstract"])
        return render_table([*_COLUMNS, *more, "extra", FILES, "abstract"], cells)
    if options.shape is Shape.PERSON:  # A tuned model may have added labels, which only the records tell of.
        objects = list(objects)
        columns = tuple(dict.fromkeys([*columns, *(key for each in objects for key in each.record)]))
    rows = (
        [str(each.id), *(as_text(each.record.get(column)) for column in columns)]
        + ([join_sources(each, names)] if more else [])
        for each in objects
    )
    first, *last = (f"_{name}" if name in columns else name for name in ("object", *more))
    return render_table([first, *columns, *last], rows)


def render_mined(products: Iterable[tuple[str, Mined]], options: Options) -> Iterator[str]:
    skipped = 0 if options.many_products else 1
    rows = ([make_printable(name), *cells][skipped:] for name, mined in products for cells in _make_tuple_rows(mined))
    return render_table(
        ["product", "source", "feature", "value", "attribute", "confidence", "important", "name"][skipped:], rows
    )


def _make_tuple_rows(mined: Mined) -> Iterator[list[str]]:
    names = {feature.attribute: feature.name for feature in mined.features}
    for row in chain.from_iterable(mined.tuples.values()):
        texts = row.source, row.feature, row.value, row.attribute, names.get(row.attribute)
        *first, name = (make_printable(text or "").strip() for text in texts)
        yield [*first, str(row.confidence), str(row.important).lower(), name]


def render_products(products: Iterable[Product], options: Options) -> Iterator[str]:
    from ecrf.formats.writers.products.sheet import make_sheet

    yield from render_table(*make_sheet(list(products)))


def _render_attribute_results(results: Iterable[Result], columns: Sequence[str]) -> Iterator[str]:
    """Write results whose records are lists of strings. Without `columns`, all are read first to learn those."""
    rows: Iterable[tuple[Record, list[str]]] = (
        (each.record, [str(each.confidence), one_line(each.source or "")]) for each in results
    )
    if not columns:
        rows = list(rows)
        columns = list(dict.fromkeys(key for record, _ in rows for key in record))
    own = [f"_{name}" if name in columns else name for name in ("confidence", "source")]
    yield from render_table(
        [*columns, *own], ([*(as_text(record.get(key)) for key in columns), *end] for record, end in rows)
    )


def render_records(records: Iterable[Record]) -> Iterator[str]:
    return render_table([*_COLUMNS, "extra"], _make_rows(assign_keys(records)))


def _format_authors(record: Record) -> str:
    """Give the details of each author a line of the cell."""
    return "\n".join(f"{name} | {details}" for name, details in author_details(record))


def _make_rows(
    records: Iterable[tuple[str, Record]], columns: Sequence[str] = _COLUMNS, last_columns: Sequence[str] = ()
) -> Iterator[list[str]]:
    """Yield each record's cells. One before `last_columns` holds what has no column, as "key: value; key: value"."""
    for key, record in records:
        values = flatten_record(record, mark_custom=True) | {"id": key, "year": year_of(record.get("issued"))}
        if FILES_KEY in values and FILES_KEY in last_columns:
            values[FILES_KEY] = make_printable("; ".join(list_files(record["custom"][FILES])))
        row, end = ([values.pop(column, "") for column in part] for part in (columns, last_columns))
        yield [*row, one_line("; ".join(f"{name}: {value}" for name, value in values.items())), *end]


def render_table(headings: Sequence[str], rows: Iterable[Sequence[str | Decimal]]) -> Iterator[str]:
    """Write CSV in which no text is a formula. A `Decimal` is a number, and keeps its minus sign."""
    line = io.StringIO()
    writer = csv.writer(line)
    for row in chain([headings], rows):
        # After an apostrophe, what would be a formula is text.
        writer.writerow(
            [
                f"{cell:f}" if not isinstance(cell, str) else f"'{cell}" if cell.startswith(FORMULA_SIGNS) else cell
                for cell in row
            ]
        )
        yield line.getvalue()
        line.seek(0)
        line.truncate()
