"""Choosing a format, and writing results in it to a file or a stream."""

import os
from collections.abc import Iterable, Iterator
from functools import partial
from importlib import import_module
from itertools import chain, islice
from typing import TextIO

from ecrf.atomic import replace_atomically
from ecrf.datatypes import Mined, Object, Result
from ecrf.errors import EcrfError
from ecrf.formats.items import CSL_KINDS, PERSON_KEYS, PERSON_KINDS

# Each format's extensions. Its module, of the same name, has `render_results` and `render_objects`, which yield
# the text piece by piece.
FORMATS = {
    "jsonl": (".jsonl", ".ndjson"),
    "csl": (".json",),
    "bibtex": (".bib", ".bibtex"),
    "ris": (".ris",),
    "csv": (".csv",),
    "vcard": (".vcf", ".vcard"),
    "xml": (".xml",),
    "html": (".html", ".htm"),
    "text": (".txt",),
}
MINED_FORMATS = ("jsonl", "csv", "html", "text")
_PAPER_FORMATS = ("csl", "bibtex", "ris")
_MIXING_FORMATS = ("jsonl", "xml", "html", "text")  # One file of these may hold several kinds.


def write(
    results: Iterable[Result] | Iterable[Object] | Result | Object | Mined,
    file: str | os.PathLike[str] | TextIO,
    *,
    format: str | None = None,
    runs: bool = False,
) -> int:
    """Write results or a database's objects, as they come, to a path or an open text stream, and return their number.

    `format` is "jsonl", "csl", "bibtex", "ris", "csv", "vcard", "xml", "html" or "text". By default a path's
    extension decides; a terminal gets "text" and any other stream "jsonl". A path is replaced only once all is written.
    With `runs`, JSON Lines also hold the look of each result's text, which training on PDFs needs. XML always does.
    What `mine` returns can be written as "jsonl", "csv", "html" or "text"; the number is then that of its tuples.
    """
    format = choose_format(file, format)
    if isinstance(results, Mined):
        from ecrf.formats.writers.mined import render

        check_mined_format(format)
        emit(render(results, format, None if isinstance(file, str | os.PathLike) else file), file, format)
        return sum(map(len, results.tuples.values()))
    items = iter([results] if isinstance(results, Result | Object) else results)
    head = list(islice(items, 1))
    if head and isinstance(head[0], Object):
        return _write(chain(head, items), Object, file, format, head[0].kind, head[0].columns)
    kind = head[0].kind if head and isinstance(head[0], Result) else None
    return _write(chain(head, items), Result, file, format, kind, runs=runs)


def write_results(
    results: Iterable[Result],
    file: str | os.PathLike[str] | TextIO,
    *,
    format: str,
    kind: str,
    labels: tuple[str, ...],
    runs: bool,
) -> int:
    """With the kind's labels known, a table has the same columns whatever is found."""
    return _write(results, Result, file, format, kind, labels, runs=runs)


def write_objects(
    objects: Iterable[Object], file: str | os.PathLike[str] | TextIO, *, format: str | None, columns: tuple[str, ...]
) -> int:
    """`columns` are those of the objects' kind."""
    return _write(objects, Object, file, choose_format(file, format), _kind_of(columns), columns)


def _kind_of(columns: tuple[str, ...]) -> str:
    """The kind of objects with these columns, as far as the formats need to know it."""
    return "person" if columns == PERSON_KEYS else "record" if columns else "paper"


def _write(
    items: Iterable[object],
    sort: type,
    file: str | os.PathLike[str] | TextIO,
    format: str,
    kind: str | None,
    columns: tuple[str, ...] = (),
    *,
    runs: bool = False,
) -> int:
    if kind is not None:
        check_format(format, kind, of_objects=sort is Object)
    count = 0

    def counted() -> Iterator[object]:
        nonlocal count
        for item in items:
            if not (isinstance(item, Result | Object) and isinstance(item, sort)):
                raise EcrfError(
                    f"expected {sort.__name__.lower()}s, but got a {type(item).__name__}: "
                    "give what an extractor or a database returns"
                )
            if isinstance(item, Object) and item.columns != columns and format not in ("jsonl", "html", "text"):
                raise EcrfError(f"{format} holds one kind, and object {item.id} is a {item.kind}: write each by itself")
            alike = item.kind == kind or (item.kind in CSL_KINDS and kind in CSL_KINDS)
            if sort is Result and not alike and format not in _MIXING_FORMATS:
                raise EcrfError(f"{format} holds one kind, not a {kind} and a {item.kind}: write each by itself")
            count += format != "vcard" or bool(item.record)  # A page without an owner makes no card.
            yield item

    module = import_module(f"ecrf.formats.writers.{'terminal' if format == 'text' else format}")
    render = module.render_objects if sort is Object else module.render_results
    if format == "csv" and kind not in (None, *CSL_KINDS):
        listed = module.render_columns if sort is Object else module.render_listed
        render = partial(listed, columns=PERSON_KEYS if kind in PERSON_KINDS else columns)
    if runs and format == "jsonl":
        render = partial(render, runs=True)
    is_screen = format == "text" and not isinstance(file, str | os.PathLike)
    emit(render(counted(), stream=file) if is_screen else render(counted()), file, format)
    return count


def emit(pieces: Iterable[str], file: str | os.PathLike[str] | TextIO, format: str) -> None:
    if isinstance(file, str | os.PathLike):
        with replace_atomically(file) as binary:
            if format == "csv":
                binary.write("\ufeff".encode())  # without the mark, Excel does not read UTF-8
            # Half a surrogate pair, as in a file name that is not UTF-8, becomes the escape that JSON has for it.
            binary.writelines(piece.encode("utf-8", "backslashreplace") for piece in pieces)
    else:
        file.writelines(pieces)


def check_object_format(format: str, columns: tuple[str, ...]) -> None:
    check_format(format, _kind_of(columns), of_objects=True)


def check_format(format: str, kind: str, *, of_objects: bool = False) -> None:
    """Refuse a format that has no place for this kind's records. An object has no text of its own to tag in XML."""
    refused = [] if kind in CSL_KINDS else [*_PAPER_FORMATS, *(["xml"] if of_objects else [])]
    refused += [] if kind in PERSON_KINDS else ["vcard"]
    if format in refused:
        others = ", ".join(name for name in FORMATS if name not in refused)
        held = "people" if format == "vcard" else "papers"
        raise EcrfError(f"only {held} can be written as {format}: use one of {others}")


def check_mined_format(format: str) -> None:
    if format not in MINED_FORMATS:
        raise EcrfError(f"mined features cannot be written as {format}: use one of {', '.join(MINED_FORMATS)}")


def choose_format(file: str | os.PathLike[str] | TextIO, format: str | None) -> str:
    if not isinstance(file, str | os.PathLike):
        if not hasattr(file, "encoding"):
            raise EcrfError("there is nowhere to write text: give a path, or a stream that is open in text mode")
        format = format or ("text" if file.isatty() else "jsonl")
    elif not (format := format or format_of(file)):
        known = ", ".join(extensions[0] for extensions in FORMATS.values())
        raise EcrfError(f"{os.fspath(file)}: the extension names no format; use one of {known}, or give the format")
    if format not in FORMATS:
        raise EcrfError(f"there is no format {format!r}: use one of {', '.join(FORMATS)}")
    return format


def format_of(path: str | os.PathLike[str]) -> str | None:
    extension = os.path.splitext(path)[1].lower()
    return next((name for name, extensions in FORMATS.items() if extension in extensions), None)
