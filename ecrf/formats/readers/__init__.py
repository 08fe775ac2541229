"""Readers of bibliographic libraries. Each streams its file's entries as CSL-JSON records.

Start with `read_library`. It opens a `Source` (source.py), detects the format, and calls that format's reader. A reader
only knows its format's syntax and field names. It hands each entry's fields to `build_record` (record.py), which parses
dates, identifiers, pages and names in the same way for all formats. ris.py is a short example, and
vocabulary.py has the names by which formats call CSL's keys and types.

To add a format:

1. Write a module with a function that takes a `Source` and yields `source.make_entry(...)` for each entry, or
   `source.make_damage(...)` for one that it cannot read.
2. Add a row to `_FORMATS` below.

Then name the format in the help of `ecrf db import` and in docs/database.md. If document/unsupported.py refuses it by
name, as it does PubMed's and EndNote's, move its row there to the table of importable formats.
"""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from ecrf.document.unsupported import refuse_tagged
from ecrf.errors import EcrfError
from ecrf.formats.readers.bibtex import read_bibtex
from ecrf.formats.readers.csv import read_csv
from ecrf.formats.readers.dblp import read_dblp
from ecrf.formats.readers.json import read_csl, read_json_lines
from ecrf.formats.readers.ris import read_ris
from ecrf.formats.readers.source import Damage, Entry, Source, is_code_fence, open_source
from ecrf.formats.readers.xlsx import is_workbook, read_xlsx
from ecrf.text.patterns import lazy

__all__ = ["FORMATS", "Damage", "Entry", "read_library"]


class _Format(NamedTuple):
    """How to recognise and read one format."""

    read: Callable[[Source], Iterator[Entry | Damage]]
    extensions: tuple[str, ...]
    signature: re.Pattern[str] | None = None  # matches the start of the text; the first row that matches wins
    allows_preface: bool = False  # whether the signature may also start a later line, after comments


_FORMATS = {
    "bibtex": _Format(read_bibtex, ("bib", "bibtex"), lazy(r"@[A-Za-z]++[ \t]*+[{(]"), allows_preface=True),
    "csl": _Format(read_csl, ("json",), lazy(r'\[\s*+[{\]]|\{[ \t]*+\n\s*+"')),
    "csv": _Format(read_csv, ("csv", "tsv")),
    "dblp": _Format(read_dblp, ("xml",), lazy(r"<(?:\?xml|!DOCTYPE dblp|dblp)")),
    "jsonl": _Format(read_json_lines, ("jsonl", "ndjson"), lazy(r'\{[ \t]*+"')),
    "ris": _Format(read_ris, ("ris",), lazy(r"(?i:TY)[ \t\xa0]{0,4}[-–—]"), allows_preface=True),
    "xlsx": _Format(read_xlsx, ()),  # known by its content alone, since web sites give its extension to CSV files too
}
FORMATS = tuple(_FORMATS)
_DEFAULT_FORMAT = "csv"  # a table has no signature
_HEAD_CHARACTERS = 1 << 16
_CONTROL_CHARACTER = lazy(r"[\x00-\x08\x0e-\x1a]")
_COMPRESSED_EXTENSION = lazy(r"\.(?:gz|xz|bz2)$")


def read_library(
    path: str | os.PathLike[str],
    *,
    format: str | None = None,
    encoding: str | None = None,
    companions: Iterable[str | os.PathLike[str]] = (),
) -> Iterator[Entry | Damage]:
    """Yield an `Entry` for each entry of a file, or a `Damage` for one that is unreadable. The file may be compressed.

    Without `format`, it is detected from the content or the extension. `companions` are the other files of the same
    import, which may define BibTeX's macros and crossref parents. Raises EcrfError if the whole file, or the rest of
    it, is unusable.
    """
    if format is not None and format not in FORMATS:
        raise EcrfError(f"unknown library format {format!r}; use one of {', '.join(FORMATS)}")
    with open_source(path, encoding) as source:
        detected = _detect_format(source)  # even if `format` is given, to refuse a file that is empty or is not text
        if format not in (None, detected) and detected == "xlsx":
            raise EcrfError(f"{source.name}: this is an Excel workbook, not {format}; read it as xlsx")
        format = format or detected
        yield from _FORMATS[format].read(replace(source, companions=_Companions(source, format, companions)))


class _Companions:
    """The other files of an import that have the same format. Each iteration opens them anew, one at a time."""

    def __init__(self, source: Source, format: str, paths: Iterable[str | os.PathLike[str]]) -> None:
        self._source, self._format, self._paths = source, format, paths

    @cached_property
    def _files(self) -> list[str]:
        """The paths of regular files. A pipe is left out, because reading it here would use it up."""
        names = (os.fspath(path) for path in self._paths)
        return [name for name in names if name != self._source.name and os.path.isfile(name)]

    def __iter__(self) -> Iterator[Source]:
        for path in self._files:
            with suppress(EcrfError), open_source(path, self._source.encoding) as source:
                if _detect_format(source) == self._format:
                    yield source


def _detect_format(source: Source) -> str:
    """Name the format by the start of the text, else by the extension, else by a signature on a later line."""
    if is_workbook(source):
        return "xlsx"
    head = _read_head(source)
    for name, format in _FORMATS.items():
        if format.signature and format.signature.match(head):
            return name
    extension = _COMPRESSED_EXTENSION.sub("", source.name.lower()).rpartition(".")[2]
    for name, format in _FORMATS.items():
        if extension in format.extensions:
            return name
    lines = [line.lstrip(" \t") for line in head.split("\n")]
    for name, format in _FORMATS.items():
        if format.allows_preface and format.signature and any(map(format.signature.match, lines)):
            return name
    return _DEFAULT_FORMAT


def _read_head(source: Source) -> str:
    """Return the start of the text, after any Markdown fence. Refuses an empty, binary or unsupported file."""
    head = ""
    for chunk in source.chunks():
        head = (head + chunk).lstrip()
        if len(head) >= _HEAD_CHARACTERS:
            break
    if not head:
        raise EcrfError(f"{source.name}: there is no text in it; check that it was saved")
    if len(_CONTROL_CHARACTER.findall(head)) > 2 + len(head) // 20:
        raise EcrfError(
            f"{source.name}: this is binary data, or text in an unusual encoding; "
            "export the library as BibTeX, RIS, CSL-JSON or CSV, or name its encoding with --encoding"
        )
    refuse_tagged(head, source.name, importable_too=False)
    return head.partition("\n")[2].lstrip() if is_code_fence(head.partition("\n")[0]) else head
