"""Opening the zip archive of a .docx or .odt file, and parsing its XML parts within the limits.

Only the parts that hold text are unpacked. No entity is expanded, and nothing that a part names is fetched.
"""

import os
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, BinaryIO, TypeAlias

from lxml import etree

from ecrf.document.office.manuscript import check_size
from ecrf.document.text import CHUNK_BYTES
from ecrf.errors import EcrfError, InputError, LimitError
from ecrf.limits import MAX_EXPANSION, MAX_MANUSCRIPT_BYTES, MAX_XML_DEPTH, UNPACKED_ALLOWANCE

Element: TypeAlias = Any  # one of lxml's
RESAVE = "open it in a word processor, and save it again"
_PARAGRAPH = rb"<(?:w|text):p[ />]"
# zipfile raises all of these for one fault or another, and an OSError for an offset before the file's start.
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, OSError, OverflowError, ValueError)


@lru_cache(maxsize=1024)
def local_name(tag: str) -> str:
    """Return a tag's name without its namespace."""
    return tag.rpartition("}")[2]


def damage_error(name: str) -> EcrfError:
    return InputError(f"{name}: the document is damaged or cut short; fetch it again, or {RESAVE}")


def password_error(name: str) -> EcrfError:
    return InputError(f"{name}: the document is encrypted; save it without a password")


class Archive:
    """The parts of one document. The limits hold for all that is read of them together."""

    def __init__(self, file: BinaryIO, name: str) -> None:
        self.name = name
        with self._translate_errors():
            self._zip = zipfile.ZipFile(file)
        self._parts = {part.filename.replace("\\", "/").lower(): part for part in self._zip.infolist()}
        self._max_bytes = min(MAX_MANUSCRIPT_BYTES, UNPACKED_ALLOWANCE + MAX_EXPANSION * file.seek(0, os.SEEK_END))
        self._bytes = self._tags = self._paragraphs = 0

    def __contains__(self, path: str) -> bool:
        return path.lower() in self._parts

    def read(self, path: str) -> bytes:
        """Return a part's bytes."""
        return b"".join(self._unpack(path))

    def parse(self, path: str, max_paragraphs: int | None = None) -> Element:
        """Return the root of a part, or of as much of it as holds `max_paragraphs`."""
        # A whole part is unpacked first, so that one over the limits is refused before it takes time and memory.
        chunks = self._unpack(path) if max_paragraphs else list(self._unpack(path))
        try:
            root = _parse_chunks(chunks, max_paragraphs)
        except etree.XMLSyntaxError as error:
            if "depth" in str(error):
                raise LimitError(f"{self.name}: it is nested more than {MAX_XML_DEPTH} deep; {RESAVE}") from None
            if re.search("(?i)huge|too long", str(error)):  # libxml2 takes 10 MB
                raise LimitError(f"{self.name}: it unpacks to a stretch of text that is too long; {RESAVE}") from None
            raise damage_error(self.name) from None
        if root.getroottree().docinfo.doctype:
            raise InputError(f"{self.name}: the document has a DTD, which no word processor writes; {RESAVE}")
        return root

    def parse_optional(self, path: str, max_paragraphs: int | None = None) -> Element:
        """Like `parse`, but return an empty element if there is no such part."""
        return self.parse(path, max_paragraphs) if path in self else etree.Element("absent")

    def _unpack(self, path: str) -> Iterator[bytes]:
        if (part := self._parts.get(path.lower())) is None:
            raise damage_error(self.name)
        if part.flag_bits & 1:
            raise password_error(self.name)
        if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError(f"{self.name}: the document is packed by an unusual method; {RESAVE}")
        self._bytes += part.file_size  # zipfile reads no part past its stated size
        if self._bytes > self._max_bytes:
            raise LimitError(f"{self.name}: its text unpacks to over {self._max_bytes >> 20} MB; split it")
        with self._translate_errors(), self._zip.open(part) as stream:
            while chunk := stream.read(CHUNK_BYTES):
                self._tags += chunk.count(b"<")
                self._paragraphs += len(re.findall(_PARAGRAPH, chunk))
                check_size(self.name, self._tags, self._paragraphs)
                yield chunk

    @contextmanager
    def _translate_errors(self) -> Iterator[None]:
        try:
            yield
        except EcrfError:
            raise
        except _ZIP_ERRORS:
            raise damage_error(self.name) from None


def _parse_chunks(chunks: Iterable[bytes], max_paragraphs: int | None) -> Element:
    """Parse XML, stopping after the chunk in which `max_paragraphs` have ended. libxml2 itself limits the depth."""
    parser = etree.XMLPullParser(
        ("end",) if max_paragraphs else (),
        tag="{*}p",
        resolve_entities=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
        collect_ids=False,
    )
    paragraphs: list[Element] = []
    for chunk in chunks:
        parser.feed(chunk)
        paragraphs += [element for _, element in parser.read_events()]
        if max_paragraphs and len(paragraphs) >= max_paragraphs:
            return paragraphs[0].getroottree().getroot()
    return parser.close()
