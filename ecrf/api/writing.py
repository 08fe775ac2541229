"""`ecrf.write`: results, stored objects, features or products go to a file or a stream, in a format that holds them."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, TextIO

from ecrf.atomic import replace_atomically
from ecrf.datatypes import Result, Shape
from ecrf.errors import EcrfError, InputError
from ecrf.formats.items import shape_of_columns
from ecrf.formats.writers.options import FindRivals, Options
from ecrf.formats.writers.repeats import fold_repeats
from ecrf.formats.writers.sources import shorten_paths
from ecrf.formats.writers.table import WRITERS, check_format, choose_format
from ecrf.object_types import Object
from ecrf.text.patterns import lazy

if TYPE_CHECKING:
    from ecrf.api.extractor import Extractor
    from ecrf.product_types import Mined, Product

Destination = str | os.PathLike[str] | TextIO
_C1_CONTROL = lazy(r"[\x80-\x9f]")


def write(
    results: Iterable[Result | Object | Product | tuple[Any, Mined]] | Result | Object | Product | Mined,
    file: Destination,
    *,
    format: str | None = None,
    runs: bool = False,
    details: bool = False,
    sources: bool = False,
    extractor: Extractor | None = None,
    link_files: bool = True,
) -> int:
    """Write results or a database's objects, as they come, to a path or an open text stream, and return their number.

    `format` is one of the manual's, such as "jsonl", "bibtex" or "csv". By default a path's extension decides; a
    terminal gets "text" and any other stream "jsonl". A path is replaced only once all is written, and never if it
    is a database. BibTeX, RIS, CSL-JSON and TEI hold a work once, without the short forms that repeat it.
    With `runs`, JSON Lines also hold the look of each result's text, which training on PDFs needs. XML always does.
    With `details`, JSON Lines and text show each object's mentions, provenance and links in full.
    With `sources`, each object names the files that it came from. All the objects are then read first.
    With the `extractor` that gave the results, a table has the same columns whatever was found.
    Without `link_files`, a header's source is not sought on disk to be linked to, as suits the name of an upload.

    What `mine` returns can be written as "jsonl", "csv", "html" or "text", and pairs of a product's name and its
    `Mined` as any of these but "html". The number is then that of the tuples. A catalogue, or any of its
    products, can be written in the same four formats.

    Open a stream with `newline=""`. The control characters U+0080 to U+009F are escaped in JSON and XML, and elsewhere
    become the Windows-1252 characters of their numbers.
    """
    from ecrf.api.extractor import Extractor  # These are slow to import, and `write_objects` does without them.
    from ecrf.product_types import Catalogue, Mined, Product

    format = choose_format(file, format)
    if not isinstance(extractor, Extractor | None):
        raise InputError(f"the extractor is a {type(extractor).__name__}: give one from ecrf.load")
    if isinstance(results, Mined):
        return _write_mined([("", results)], file, format, many_products=False)
    if isinstance(results, Catalogue):  # which may be empty
        return write_products(results, file, format, details=details)
    items: Iterator[Any] = iter([results] if isinstance(results, Result | Object | Product) else results)
    head = list(islice(items, 1))
    items = chain(head, items)
    match head:
        case [Object(columns=columns)]:
            paths = None
            if sources:
                objects = list(_check_objects(items, format, columns))
                items, paths = iter(objects), {mention.source for each in objects for mention in each.mentions}
            return write_objects(items, file, format, columns, details=details, sources=paths)
        case [Product()]:
            return write_products(items, file, format, details=details)
        case [(_, Mined())]:
            return _write_mined(((str(name), mined) for name, mined in items), file, format, many_products=True)
    return write_results(items, file, format, runs=runs, extractor=extractor, link_files=link_files)


def write_results(
    results: Iterable[Result],
    file: Destination,
    format: str,
    *,
    runs: bool = False,
    extractor: Extractor | None = None,
    link_files: bool = True,
) -> int:
    """Write results, with the options of `write`, and return their number."""
    items = iter(results)
    head = list(islice(items, 1))
    if extractor:
        kind, options = extractor.kind, Options(extractor.shape, extractor.labels, runs=runs)
    elif head:
        first = _check_result(head[0])
        kind, options = first.kind, Options(first.shape, runs=runs)
    else:
        return _write_records([], "render_results", file, format, Options())
    check_format(format, options.shape)
    options = options._replace(links_files=link_files)
    items = _check_results(chain(head, items), format, kind, options.shape)
    return _write_records(
        fold_repeats(items) if WRITERS[format].folds_repeats else items, "render_results", file, format, options
    )


def write_objects(
    objects: Iterable[Object],
    file: Destination,
    format: str,
    columns: tuple[str, ...],
    *,
    details: bool = False,
    find_rivals: FindRivals | None = None,
    sources: Iterable[str | None] | None = None,
) -> int:
    """Write stored objects of a kind that has these `columns`, and return their number.

    If `sources` lists the paths of the files that objects came from, each object names its own.
    """
    names = None if sources is None else shorten_paths(sources)
    options = Options(shape_of_columns(columns), columns, details=details, find_rivals=find_rivals, source_names=names)
    check_format(format, options.shape, objects=True)
    return _write_records(_check_objects(objects, format, columns), "render_objects", file, format, options)


def write_products(products: Iterable[Product], file: Destination, format: str, *, details: bool = False) -> int:
    """Write a catalogue's products, even if there are none, and return their number.

    With `details`, a terminal gets every feature, as a file does.
    """
    check_format(format, Shape.PRODUCTS)
    options = Options(Shape.PRODUCTS, details=details)
    return _render(map(_check_product, products), "render_products", file, format, options, lambda _: 1)


def _check_product(item: object) -> Product:
    from ecrf.product_types import Product

    if not isinstance(item, Product):
        raise InputError(f"expected products, but got a {type(item).__name__}: give what ecrf.catalogue returns")
    return item


def _check_result(item: object) -> Result:
    """Refuse what is no result. One of a shipped kind that the caller built gets the shape that its kind declares."""
    if not isinstance(item, Result):
        raise _wrong_type("results", item)
    shape = None if item.definition else _declared_shape(item.kind)  # A user's kind may have a shipped one's name.
    return item if shape is None or shape is item.shape else replace(item, shape=shape)


@cache
def _declared_shape(kind: str) -> Shape | None:
    from ecrf.kinds.registry import KINDS, find_kind  # Writing objects needs no model.

    return find_kind(kind).shape if kind in KINDS else None


def _check_results(items: Iterable[object], format: str, kind: str, shape: Shape) -> Iterator[Result]:
    """Yield each result, unless it cannot share a file with those of this kind and shape."""
    mixes_kinds = WRITERS[format].mixes_kinds
    for result in map(_check_result, items):
        if not (mixes_kinds or result.kind == kind or (result.shape.is_csl and shape.is_csl)):
            raise InputError(f"{format} holds one kind, not a {kind} and a {result.kind}: write each by itself")
        yield result


def _check_objects(items: Iterable[object], format: str, columns: tuple[str, ...]) -> Iterator[Object]:
    """Yield each object, unless it cannot share a file with those of a kind that has these columns."""
    writer = WRITERS[format]
    mixes_kinds = writer.mixes_kinds and not writer.object_shapes
    for item in items:
        if not isinstance(item, Object):
            raise _wrong_type("objects", item)
        if not (mixes_kinds or item.columns == columns):
            raise InputError(f"{format} holds one kind, and object {item.id} is a {item.kind}: write each by itself")
        yield item


def _wrong_type(expected: str, item: object) -> EcrfError:
    return InputError(
        f"expected {expected}, but got a {type(item).__name__}: give what an extractor or a database returns"
    )


def _write_records(
    items: Iterable[Result | Object], function: str, file: Destination, format: str, options: Options
) -> int:
    skips_empty = WRITERS[format].skips_empty
    return _render(items, function, file, format, options, lambda item: not skips_empty or bool(item.record))


def _write_mined(products: Iterable[tuple[str, Mined]], file: Destination, format: str, *, many_products: bool) -> int:
    check_format(format, Shape.FEATURES)
    if many_products and format == "html":
        raise InputError("html compares the pages of one product; for several use jsonl, csv or text")
    options = Options(Shape.FEATURES, many_products=many_products)
    return _render(products, "render_mined", file, format, options, lambda pair: sum(map(len, pair[1].tuples.values())))


def _render(
    items: Iterable[Any], function: str, file: Destination, format: str, options: Options, size: Callable[[Any], int]
) -> int:
    """Send the items through the function of this name in the format's module, and return the sum of their sizes."""
    if not isinstance(file, str | os.PathLike):
        options = options._replace(stream=file)
    elif not os.path.exists(file) or os.path.isfile(file):  # and not a terminal or a pipe
        options = options._replace(folder=os.path.dirname(os.path.realpath(file)))
    render = getattr(WRITERS[format].load(), function)
    return write_rendered(items, lambda counted: render(counted, options), file, format, size)


def write_rendered(
    items: Iterable[Any],
    render: Callable[[Iterator[Any]], Iterable[str]],
    file: Destination,
    format: str,
    size: Callable[[Any], int] = lambda item: 1,
) -> int:
    """Write the text that `render` makes of the items, and return the sum of their sizes."""
    total = 0

    def count() -> Iterator[Any]:
        nonlocal total
        for item in items:
            total += size(item)
            yield item

    disarm = partial(_replace_c1_controls, is_json=format in ("jsonl", "csl"))
    if not isinstance(file, str | os.PathLike):
        file.writelines(map(disarm, render(count())))
        return total
    with replace_atomically(file) as binary:
        if WRITERS[format].byte_order_mark:
            binary.write("\ufeff".encode())
        # Half a surrogate pair, as in a file name that is not UTF-8, becomes the escape that JSON has for it.
        binary.writelines(disarm(piece).encode("utf-8", "backslashreplace") for piece in render(count()))
    return total


def _replace_c1_controls(text: str, *, is_json: bool) -> str:
    """Keep U+0080 to U+009F, which a terminal would obey, out of the output. JSON has escapes for them.

    Elsewhere each becomes the Windows-1252 character of its number, since nearly all are misreadings of that.
    """
    if text.isascii() or 0xC2 not in text.encode("utf-8", "ignore"):  # In UTF-8, each starts with that byte.
        return text
    if is_json:
        return _C1_CONTROL.sub(lambda control: f"\\u{ord(control[0]):04x}", text)
    return _C1_CONTROL.sub(lambda control: control[0].encode("latin-1").decode("cp1252", "replace"), text)
