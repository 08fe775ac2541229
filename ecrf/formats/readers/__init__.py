"""Readers of bibliographic libraries. Each streams its file's entries as CSL-JSON items."""

import os
from collections.abc import Iterable, Iterator

from ecrf.errors import EcrfError
from ecrf.formats.readers.bibtex import read_bibtex
from ecrf.formats.readers.csv import read_table
from ecrf.formats.readers.dblp import read_dump
from ecrf.formats.readers.detection import detect_format
from ecrf.formats.readers.entries import Damage, Entry
from ecrf.formats.readers.json import read_json_array, read_json_lines
from ecrf.formats.readers.ris import read_ris
from ecrf.formats.readers.source import opened

__all__ = ["FORMATS", "Damage", "Entry", "read_library"]

_READERS = {"csl": read_json_array, "csv": read_table, "dblp": read_dump, "jsonl": read_json_lines, "ris": read_ris}
FORMATS = ("bibtex", *_READERS)


def read_library(
    path: str | os.PathLike[str],
    *,
    format: str | None = None,
    encoding: str | None = None,
    companions: Iterable[str | os.PathLike[str]] = (),
) -> Iterator[Entry | Damage]:
    """Yield each entry of a file, which may be compressed, or what is wrong with that entry.

    Without `format`, the content tells it, or else the extension. `companions` are files in which BibTeX macros and
    crossref parents are also looked for. EcrfError is raised if the file as a whole, or the rest of it, is unusable.
    """
    if format is not None and format not in FORMATS:
        raise EcrfError(f"unknown library format {format!r}; use one of {', '.join(FORMATS)}")
    with opened(path, encoding) as source:
        detected = detect_format(source)  # this also refuses a file that is empty or is not text
        format = format or detected
        yield from read_bibtex(source, companions) if format == "bibtex" else _READERS[format](source)
