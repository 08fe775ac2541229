"""The table of output formats: each one's module, its extensions, and the shapes of record that it can hold."""

import os
from importlib import import_module
from types import ModuleType
from typing import NamedTuple, TextIO

from ecrf.datatypes import Shape
from ecrf.errors import InputError

_PAPERS = frozenset({Shape.CSL_ITEM, Shape.TITLE_PAGE})
_PEOPLE = frozenset({Shape.PERSON})
_RECORDS = _PAPERS | _PEOPLE | {Shape.ATTRIBUTES, Shape.OFFER}
_EVERYTHING = _RECORDS | {Shape.FEATURES, Shape.PRODUCTS}
_NOUNS = {
    **dict.fromkeys(_PAPERS, "papers"),
    **{Shape.PERSON: "people", Shape.ATTRIBUTES: "records of your own kinds", Shape.FEATURES: "mined features"},
    **{Shape.OFFER: "offers", Shape.PRODUCTS: "products"},
}


class Writer(NamedTuple):
    """One output format."""

    module: str  # in this package
    extensions: tuple[str, ...]
    shapes: frozenset[Shape]
    object_shapes: frozenset[Shape] | None = None  # of stored objects, if it takes fewer of those
    mixes_kinds: bool = False  # whether one file may hold records of several kinds
    skips_empty: bool = False  # whether it leaves out an empty record
    folds_repeats: bool = False  # whether it holds a work once, without the short forms that repeat it
    byte_order_mark: bool = False  # whether a file starts with one

    def load(self) -> ModuleType:
        return import_module(f"{__package__}.{self.module}")

    def shapes_for(self, *, objects: bool) -> frozenset[Shape]:
        return self.object_shapes if objects and self.object_shapes else self.shapes


WRITERS = {
    "jsonl": Writer("jsonl", (".jsonl", ".ndjson"), _EVERYTHING, mixes_kinds=True),
    "csl": Writer("csl", (".json",), _PAPERS, folds_repeats=True),
    "bibtex": Writer("bibtex", (".bib", ".bibtex"), _PAPERS, folds_repeats=True),
    "ris": Writer("ris", (".ris",), _PAPERS, folds_repeats=True),
    "tei": Writer("tei", (".tei", ".tei.xml"), _PAPERS, folds_repeats=True),
    "csv": Writer("csv", (".csv",), _EVERYTHING, byte_order_mark=True),  # Without it, Excel does not read UTF-8.
    "vcard": Writer("vcard", (".vcf", ".vcard"), _PEOPLE, skips_empty=True),
    # An object has no text of its own to tag, but a paper can be printed as a reference.
    "xml": Writer("xml", (".xml",), _RECORDS, object_shapes=_PAPERS, mixes_kinds=True),
    "html": Writer("html", (".html", ".htm"), _EVERYTHING, mixes_kinds=True),
    "text": Writer("terminal", (".txt",), _EVERYTHING, mixes_kinds=True),
}


def formats_for(shape: Shape, *, objects: bool = False) -> list[str]:
    """List the formats that can hold results, or stored objects, of this shape."""
    return [name for name, writer in WRITERS.items() if shape in writer.shapes_for(objects=objects)]


def check_format(format: str, shape: Shape, *, objects: bool = False) -> None:
    """Refuse a format that has no place for records of this shape."""
    if format in (formats := formats_for(shape, objects=objects)):
        return
    if shape in (Shape.FEATURES, Shape.PRODUCTS):
        raise InputError(f"{_NOUNS[shape]} cannot be written as {format}: use one of {', '.join(formats)}")
    held = " and ".join(sorted({_NOUNS[shape] for shape in WRITERS[format].shapes_for(objects=objects)}))
    raise InputError(f"only {held} can be written as {format}: use one of {', '.join(formats)}")


def choose_format(file: str | os.PathLike[str] | TextIO, format: str | None, shape: Shape | None = None) -> str:
    """Return `format` if it is given, else that of a path's extension, "text" for a terminal, or "jsonl".

    If the `shape` of what will be written is known, an error suggests only the formats that hold it.
    """
    if not isinstance(file, str | os.PathLike):
        if not hasattr(file, "encoding"):
            raise InputError("there is nowhere to write text: give a path, or a stream that is open in text mode")
        format = format or ("text" if file.isatty() else "jsonl")
    elif not (format := format or format_of(file)):
        known = ", ".join(WRITERS[name].extensions[0] for name in (formats_for(shape) if shape else WRITERS))
        raise InputError(f"{os.fspath(file)}: the extension names no format; use one of {known}, or give the format")
    if format not in WRITERS:
        raise InputError(f"there is no format {format!r}: use one of {', '.join(WRITERS)}")
    return format


def format_of(path: str | os.PathLike[str]) -> str | None:
    """Return the format that a path's extension names, if it names one. Both parts of ".tei.xml" count."""
    stem, extension = os.path.splitext(os.fspath(path).lower())
    endings = (os.path.splitext(stem)[1] + extension, extension)
    return next((name for ending in endings for name, writer in WRITERS.items() if ending in writer.extensions), None)
