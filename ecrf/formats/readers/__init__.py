"""Readers of bibliographic libraries. Each streams its file's entries as CSL-JSON records.

Start with `read_library`. It opens a `Source` (source.py), detects the format, and calls that format's reader. A reader
only knows its format's syntax and field names. It hands each entry's fields to `build_record` (record.py), which parses
dates, identifiers, pages and names in the same way for all formats. wos.py is a short example. tagged.py and xml.py
split a file into entries, and vocabulary.py has the names by which formats call CSL's keys and types.

To add a format:

1. Write a module with a function that takes a `Source` and yields `source.make_entry(...)` for each entry, or
   `source.make_damage(...)` for one that it cannot read. If it only cuts the file into parts, and makes the entries
   through `source.build(...)`, workers can share that work.
2. Add a row to `_FORMATS` below.

Then name the format in the help of `ecrf db import` and in docs/database.md. If its files may pass for plain text, add
how they begin to `LIBRARY_STARTS` in document/unsupported.py, so that `ecrf extract` refuses them.
"""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from importlib import import_module
from typing import NamedTuple

from ecrf.document.unsupported import LIBRARY_STARTS, refuse_tei
from ecrf.errors import EcrfError, InputError
from ecrf.formats.readers.source import (
    Builder,
    Damage,
    Entry,
    LibraryFile,
    Source,
    build_parts,
    is_code_fence,
    is_seekable,
    is_workbook,
    name_library,
    open_source,
)
from ecrf.text.patterns import lazy

__all__ = [
    "FORMATS",
    "Damage",
    "Entry",
    "LibraryFile",
    "detect_library",
    "find_signed_format",
    "name_library",
    "read_library",
]


class _Format(NamedTuple):
    """How to recognise and read one format."""

    reader: str  # "module:function"; only the module of a format that is met is imported
    extensions: tuple[str, ...]
    signature: re.Pattern[str] | None = None  # matches the start of the text; the first row that matches wins
    allows_preface: bool = False  # whether the signature may also start a later line, after comments


_FORMATS = {
    "bibtex": _Format("bibtex:read_bibtex", ("bib", "bibtex"), lazy(r"@[A-Za-z]++[ \t]*+[{(]"), allows_preface=True),
    "csl": _Format("json:read_csl", ("json",), lazy(r'\[\s*+[{\]]|\{[ \t]*+\n\s*+"')),
    "csv": _Format("csv:read_csv", ("csv", "tsv")),
    "dblp": _Format("dblp:read_dblp", ("xml",), lazy(LIBRARY_STARTS["DBLP"]), allows_preface=True),
    "endnote": _Format("endnote:read_endnote", ("enw", "refer"), lazy(LIBRARY_STARTS["EndNote"]), allows_preface=True),
    "endnote-xml": _Format("endnote:read_endnote_xml", (), lazy(LIBRARY_STARTS["EndNote XML"]), allows_preface=True),
    "jsonl": _Format("json:read_json_lines", ("jsonl", "ndjson"), lazy(r'\{[ \t]*+"')),
    "pubmed": _Format("pubmed:read_pubmed", ("nbib", "medline"), lazy(LIBRARY_STARTS["PubMed"]), allows_preface=True),
    "pubmed-xml": _Format("pubmed_xml:read_pubmed_xml", (), lazy(LIBRARY_STARTS["PubMed XML"]), allows_preface=True),
    "refworks": _Format("refworks:read_refworks", (), lazy(LIBRARY_STARTS["RefWorks"]), allows_preface=True),
    "ris": _Format("ris:read_ris", ("ris",), lazy(r"(?i:TY)[ \t\xa0]{0,4}[-–—]"), allows_preface=True),
    "wos": _Format("wos:read_wos", ("ciw", "isi"), lazy(LIBRARY_STARTS["Web of Science"]), allows_preface=True),
    "xlsx": _Format("xlsx:read_xlsx", ()),  # known by content alone, as web sites give its extension to CSV files too
}
FORMATS = tuple(_FORMATS)
_DEFAULT_FORMAT = "csv"  # a table has no signature
_WORKBOOK_EXTENSIONS = ("xlsx", "xlsm", "xlsb", "xls", "ods")
_HEAD_CHARACTERS = 1 << 16
_CONTROL_CHARACTER = lazy(r"[\x00-\x08\x0e-\x1a]")
_LINE_START = lazy(r"\n\s*+")
_XML = lazy(r"<(?:\?xml|[\w:]++\s[^>]*xmlns)")
_COMPRESSED_EXTENSION = lazy(r"\.(?:gz|xz|bz2)$")


def read_library(
    path: LibraryFile,
    *,
    format: str | None = None,
    encoding: str | None = None,
    companions: Iterable[LibraryFile] = (),
    builder: Builder = build_parts,
) -> Iterator[Entry | Damage]:
    """Yield an `Entry` for each entry of a file, or a `Damage` for one that is unreadable. The file may be compressed.

    Without `format`, it is detected from the content or the extension. `companions` are the other files of the same
    import, which may define BibTeX's macros and crossref parents. `Source.build` explains `builder`. Raises EcrfError
    if the whole file, or the rest of it, is unusable.
    """
    if format is not None and format not in FORMATS:
        raise InputError(f"unknown library format {format!r}; use one of {', '.join(FORMATS)}")
    with open_source(path, encoding) as source:
        detected = _detect_format(source)  # even if `format` is given, to refuse a file that is empty or is not text
        if format not in (None, detected) and detected == "xlsx":
            raise InputError(f"{source.name}: this is an Excel workbook, not {format}; read it as xlsx")
        format = format or detected
        module, _, function = _FORMATS[format].reader.partition(":")
        read = getattr(import_module(f"{__name__}.{module}"), function)
        yield from read(replace(source, companions=_Companions(source, format, companions), builder=builder))


def detect_library(file: LibraryFile, encoding: str | None = None) -> str | None:
    """Return the format of a file that is meant to be a library, or None for another, such as a list of references.

    One that cannot be read is judged by its name, so that the error comes from the reader that its user had in mind.
    """
    from ecrf.formats.readers.csv import has_certain_header

    extension = _find_extension(name_library(file))
    try:
        with open_source(file, encoding) as source:
            format = _detect_format(source)
            is_guess = format == _DEFAULT_FORMAT and extension not in _FORMATS[format].extensions
            return None if is_guess and not has_certain_header(source) else format
    except EcrfError:
        return "xlsx" if extension in _WORKBOOK_EXTENSIONS else _find_named_format(extension) or None


class _Companions:
    """The other files of an import that have the same format. Each iteration opens them anew, one at a time."""

    def __init__(self, source: Source, format: str, files: Iterable[LibraryFile]) -> None:
        self._source, self._format, self._given = source, format, files

    @cached_property
    def _files(self) -> list[LibraryFile]:
        """The others that can be read again. A pipe is left out, because reading it here would use it up."""
        return list(filter(self._is_other, self._given))

    def _is_other(self, file: LibraryFile) -> bool:
        name = name_library(file)
        if isinstance(file, str | os.PathLike):
            return name != self._source.name and os.path.isfile(name)
        return file[0] is not self._source.file and is_seekable(file[0])

    def __iter__(self) -> Iterator[Source]:
        for path in self._files:
            with suppress(EcrfError), open_source(path, self._source.encoding) as source:
                if _detect_format(source) == self._format:
                    yield source


def _detect_format(source: Source) -> str:
    """Name the format by the start of the text, else by a signature on a later line or by the extension."""
    if is_workbook(source):
        return "xlsx"
    head = _read_head(source)
    refuse_tei(head, source.name, "write or export the papers as JSON Lines, CSL-JSON, BibTeX or RIS instead")
    if signed := find_signed_format(head):
        return signed
    named = _find_named_format(_find_extension(source.name))
    if named and not _FORMATS[named].allows_preface:
        return named
    found = _find_later_signatures(head)
    if found and named not in found:
        return found[0]
    return named or ("dblp" if _XML.match(head) else _DEFAULT_FORMAT)  # DBLP's reader refuses other XML


def find_signed_format(head: str) -> str:
    """Name the format whose signature a text starts with, or return "". A table has none."""
    return next((name for name, each in _FORMATS.items() if each.signature and each.signature.match(head)), "")


def _find_extension(name: str) -> str:
    return _COMPRESSED_EXTENSION.sub("", name.lower()).rpartition(".")[2]


def _find_named_format(extension: str) -> str:
    return next((name for name, format in _FORMATS.items() if extension in format.extensions), "")


def _find_later_signatures(head: str) -> list[str]:
    """List the formats that allow a preface and whose signature starts a line, by the first such line of each."""
    signatures = {name: each.signature for name, each in _FORMATS.items() if each.allows_preface and each.signature}
    starts = [line.end() for line in _LINE_START.finditer(head)]
    return list({name: None for start in starts for name, pattern in signatures.items() if pattern.match(head, start)})


def _read_head(source: Source) -> str:
    """Return the start of the text, after any Markdown fence. Refuses an empty or binary file."""
    head = ""
    for chunk in source.chunks():
        head = (head + chunk).lstrip()
        if len(head) >= _HEAD_CHARACTERS:
            break
    if not head:
        raise InputError(f"{source.name}: there is no text in it; check that it was saved")
    if len(_CONTROL_CHARACTER.findall(head)) > 2 + len(head) // 20:
        raise InputError(
            f"{source.name}: this is binary data, or text in an unusual encoding; "
            "export the library as BibTeX, RIS, CSL-JSON or CSV, or name its encoding with --encoding"
        )
    return head.partition("\n")[2].lstrip() if is_code_fence(head.partition("\n")[0]) else head
