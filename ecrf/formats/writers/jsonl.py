"""JSON Lines: one result a line, with its text, spans and record; or one object, with its mentions."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, fields
from itertools import chain

from ecrf.datatypes import Mention, Object, Result
from ecrf.formats.runs import encode_runs
from ecrf.formats.writers._json import encode, encode_result
from ecrf.formats.writers.options import Options
from ecrf.formats.writers.sources import list_sources
from ecrf.product_types import Mined, Product


def render_results(results: Iterable[Result], options: Options) -> Iterator[str]:
    """Write a line for each result, with the keys that only some results have at its end."""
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
    return (encode_line(describe_object(stored, options)) for stored in objects)


def describe_object(stored: Object, options: Options) -> dict[str, object]:
    """Return the keys of an object's line."""
    mentions = [
        _describe_mention(mention) if options.details else {"source": mention.source, "id": mention.id}
        for mention in stored.mentions
    ]
    row = {"object": stored.id, "kind": stored.kind, "record": stored.record, "mentions": mentions}
    if options.source_names is not None:
        row["sources"] = list_sources(stored, options.source_names)
    if options.details:
        row["provenance"] = stored.provenance
        row["edits"] = stored.edits
        row["links"] = {
            name: [{"object": link.id, "kind": link.kind, "record": link.record} for link in links]
            for name, links in stored.links.items()
        }
    return row


def _describe_mention(mention: Mention) -> dict[str, object]:
    """Return a mention's fields. The declarations of its original are left out, since a whole file shares them."""
    described = {field.name: getattr(mention, field.name) for field in fields(mention)}
    if original := mention.original:
        described["original"] = {name: value for name, value in original._asdict().items() if name != "declarations"}
    return described


def render_mined(products: Iterable[tuple[str, Mined]], options: Options) -> Iterator[str]:
    for name, mined in products:
        product = {"product": name} if options.many_products else {}
        names = {feature.attribute: feature.name for feature in mined.features}
        for mined_tuple in chain.from_iterable(mined.tuples.values()):
            yield encode_line(product | asdict(mined_tuple) | {"name": names.get(mined_tuple.attribute)})


def render_products(products: Iterable[Product], options: Options) -> Iterator[str]:
    from ecrf.formats.writers.products.lines import describe_product

    return (encode_line(describe_product(product)) for product in products)


def encode_line(row: object) -> str:
    """Write a value as one line of JSON."""
    return encode(row) + "\n"
