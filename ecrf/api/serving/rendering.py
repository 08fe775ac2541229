"""Writes output in memory, with its media type, for a program that sends it somewhere other than a file."""

import io
from collections.abc import Callable, Iterable
from typing import NamedTuple, TextIO

from ecrf.errors import LimitError
from ecrf.formats.writers.table import WRITERS, check_format, formats_for
from ecrf.limits import MAX_ANSWER_CHARACTERS

__all__ = ["FORMATS", "MEDIA_TYPES", "Rendered", "check_format", "formats_for", "render"]

FORMATS = tuple(WRITERS)
MEDIA_TYPES = {
    "jsonl": "application/jsonl",
    "csl": "application/vnd.citationstyles.csl+json",
    "bibtex": "application/x-bibtex",
    "ris": "application/x-research-info-systems",
    "tei": "application/tei+xml",
    "csv": "text/csv",
    "vcard": "text/vcard",
    "xml": "application/xml",
    "html": "text/html",
    "text": "text/plain",
}


class Rendered(NamedTuple):
    """The bytes that a file of some format would hold."""

    content: bytes
    format: str

    @property
    def media_type(self) -> str:
        return MEDIA_TYPES[self.format]

    @property
    def extension(self) -> str:
        return WRITERS[self.format].extensions[0]


class _BoundedText(io.StringIO):
    def writelines(self, lines: Iterable[str]) -> None:  # type: ignore[override]
        for line in lines:
            self.write(line)
            if self.tell() > MAX_ANSWER_CHARACTERS:
                raise LimitError(
                    f"the output has more than {MAX_ANSWER_CHARACTERS:,} characters: "
                    "send less at a time, or use the ecrf command"
                )


def render(write: Callable[[TextIO], object], format: str) -> Rendered:
    """Collect what `write` puts on a stream in this format, and encode it as `ecrf.write` does for a path."""
    stream = _BoundedText(newline="")
    write(stream)
    encoding = "utf-8-sig" if WRITERS[format].byte_order_mark else "utf-8"
    return Rendered(stream.getvalue().encode(encoding, "backslashreplace"), format)
