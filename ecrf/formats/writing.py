"""Choosing a format, and writing results in it to a file or a stream."""

import os
from collections.abc import Iterable, Iterator
from importlib import import_module
from typing import TextIO

from ecrf.errors import EcrfError
from ecrf.files import replacing
from ecrf.results import Result

# Each format's extensions. Its module, of the same name, has `render_results`, which yields the text piece by piece.
FORMATS = {
    "jsonl": (".jsonl", ".ndjson"),
    "csl": (".json",),
    "bibtex": (".bib", ".bibtex"),
    "ris": (".ris",),
    "csv": (".csv",),
    "xml": (".xml",),
    "html": (".html", ".htm"),
    "text": (".txt",),
}


def write(
    results: Iterable[Result] | Result, file: str | os.PathLike[str] | TextIO, *, format: str | None = None
) -> int:
    """Write results, as they come, to a path or an open text stream, and return their number.

    `format` is "jsonl", "csl", "bibtex", "ris", "csv", "xml", "html" or "text". By default a path's extension
    decides; a terminal gets "text" and any other stream "jsonl". A path is replaced only once all is written.
    """
    format = choose_format(file, format)
    count = 0

    def counted() -> Iterator[Result]:
        nonlocal count
        for result in [results] if isinstance(results, Result) else results:
            if not isinstance(result, Result):
                raise EcrfError(f"expected results, but got a {type(result).__name__}: give what an extractor returns")
            count += 1
            yield result

    render = import_module(f"ecrf.formats.{format}").render_results
    if isinstance(file, str | os.PathLike):
        with replacing(file) as binary:
            if format == "csv":
                binary.write("\ufeff".encode())  # without the mark, Excel does not read UTF-8
            # Half a surrogate pair, as in a file name that is not UTF-8, becomes the escape that JSON has for it.
            binary.writelines(piece.encode("utf-8", "backslashreplace") for piece in render(counted()))
    else:
        file.writelines(render(counted(), stream=file) if format == "text" else render(counted()))
    return count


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
