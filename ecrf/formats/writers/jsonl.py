"""JSON Lines: one result a line, with its text, spans and record; or one object, with its mentions."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from ecrf.datatypes import Result
from ecrf.formats.runs import encode_runs
from ecrf.formats.writers._json import encode, encode_result
from ecrf.formats.writers.options import Options
from ecrf.formats.writers.sources import list_sources
from ecrf.object_types import Object

if TYPE_CHECKING:
    from ecrf.product_types import Mined, Product


def render_results(results: Iterable[Result], options: Options) -> Iterator[str]:
    """Write each result as its `to_dict` gives it. The compiled encoder reads the result itself, which is faster."""
    for result in results:
        more = ""
        if result.repeats is not None:
            more += f', "repeats": {encode(result.repeats)}'
        if result.stated:
            more += f', "stated": {encode(result.stated)}'
        if result.evidence is not None:
            more += f', "object": {encode(result.object)}, "evidence": {encode(result.evidence)}'
        if options.runs and result.runs:
            more += f", {encode_runs(result)}"
        yield encode_result(result, more)


def render_objects(objects: Iterable[Object], options: Options) -> Iterator[str]:
    """Write a line for each object. Without details it is built here, which spares `to_dict`'s copy of the record."""
    for stored in objects:
        row: dict[str, object]
        if options.details:
            row = dict(stored.to_dict(details=True))
        else:
            mentions = [{"source": mention.source, "id": mention.id} for mention in stored.mentions]
            row = {"object": stored.id, "kind": stored.kind, "record": stored.record, "mentions": mentions}
        if options.source_names is not None:
            row["sources"] = list_sources(stored, options.source_names)
        yield encode_line(row)


def render_mined(products: Iterable[tuple[str, Mined]], options: Options) -> Iterator[str]:
    for name, mined in products:
        product = {"product": name} if options.many_products else {}
        for row in mined.to_dict()["tuples"]:
            yield encode_line({**product, **row})


def render_products(products: Iterable[Product], options: Options) -> Iterator[str]:
    return (encode_line(product.to_dict()) for product in products)


def encode_line(row: object) -> str:
    """Write a value as one line of JSON."""
    return encode(row) + "\n"
