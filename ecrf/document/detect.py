"""Telling which sort of document a file or stream holds."""

from __future__ import annotations

import codecs
import io
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, NamedTuple, cast

from ecrf.document.text import CHUNK_BYTES, reading
from ecrf.document.unsupported import PDF_SIGNATURE
from ecrf.errors import EcrfError
from ecrf.limits import MAX_PIPED_BYTES

File = str | os.PathLike[str] | BinaryIO


class FileType(NamedTuple):
    key: str  # in `Kind.documents`
    noun: str
    signature: bytes  # a pattern for its first bytes
    # A file so named is never plain text: it goes to the sort's reader, which says what is wrong with it.
    extensions: tuple[str, ...]


# Inline tags are no sign of a page, since a pasted reference may open with one.
_PAGE_SIGNATURE = (
    rb"(?is)(?:\xef\xbb\xbf)?\s*+"
    rb"(?:---\r?\n.{0,2000}?\n---\s|(?:HTTP/\d[^\n]*+\n)?(?:[\w-]++:[^\n]*+\n)*+)"  # front matter, or an HTTP header
    rb"(?:\s++|<\?xml[^>]*+>|<!--.*?-->|<!(?!doctype|--)[^>]*+>)*+"
    rb"<(?:!doctype\s++html|html|head|body|title|meta|link|base|script|style|div|main|section|article|header|nav"
    rb"|center|table|[oud]l|li|h[1-6]|p)[\s>]"
)
PAGE_EXTENSIONS = (".html", ".htm", ".xhtml")
FILE_TYPES = (
    FileType("pdf", "a PDF", PDF_SIGNATURE, (".pdf",)),
    FileType("html", "a web page", _PAGE_SIGNATURE, (*PAGE_EXTENSIONS, ".mhtml", ".mht", ".webarchive")),
)

_NOT_TEXT = (
    *(".png", ".jpg", ".jpeg", ".gif", ".tif", ".tiff", ".bmp", ".webp", ".heic", ".svg", ".ps", ".eps"),
    *(".css", ".js", ".rdf", ".yaml", ".yml", ".lnk", ".url"),
)
_SYSTEM_FILES = ("thumbs.db", "ehthumbs.db", "desktop.ini", "icon\r", "$recycle.bin", "system volume information")
# Browsers name the folder beside a saved page in their user's language.
_PAGE_FOLDERS = (
    *("_files", ".files", "-Dateien", "_fichiers", "_archivos", "_arquivos", "_ficheiros", "_file", "_bestanden"),
    *("-filer", "_pliki", "_soubory", "_tiedostot", "_elemei", "_dosyalar"),
)


def may_be_text(path: str) -> bool:
    return not path.lower().endswith(_NOT_TEXT)


def is_hidden(name: str) -> bool:
    """Whether a folder's entry is one that its owner does not see. "~$" marks the lock of an open Office document."""
    return name.startswith((".", "~$")) or name.lower() in _SYSTEM_FILES


def folders_beside(names: Iterable[str]) -> set[str]:
    """The names that the folders of these files' images and styles would have."""
    stems = (os.path.splitext(name)[0] for name in names if name.lower().endswith(PAGE_EXTENSIONS))
    return {stem + ending for stem in stems for ending in _PAGE_FOLDERS}


@dataclass(frozen=True, slots=True)
class Document:
    name: str  # for messages
    type: FileType | None  # None for plain text
    stream: BinaryIO  # at its start
    path: Path | None  # if it can be opened again, as a pipe cannot

    def content(self) -> bytes | Path:
        """The path where there is one, so that a reader may load only the parts that it needs."""
        if self.path:
            return self.path
        data = io.BytesIO()
        while chunk := self.stream.read(CHUNK_BYTES):
            data.write(chunk)
            if data.tell() > MAX_PIPED_BYTES:
                raise EcrfError(f"{self.name}: it has more than {MAX_PIPED_BYTES >> 20:,} MB; give it as a file")
        return data.getvalue()


@contextmanager
def open_document(file: File, name: str | None = None) -> Iterator[Document]:
    """Open a path, or take a binary stream and leave it open. Faults in reading either become `EcrfError`."""
    is_path = isinstance(file, str | os.PathLike)
    name = name or str(file if is_path else getattr(file, "name", "the input"))
    with reading(name), ExitStack() as stack:
        if isinstance(file, str | os.PathLike):
            stream: BinaryIO = stack.enter_context(open(file, "rb"))
            path = Path(file) if os.path.isfile(file) and stream.tell() == 0 else None
        else:
            stream, path = file, None
        head = stream.read(CHUNK_BYTES)
        sort = _sort(head, os.fspath(path) if path else name) if isinstance(head, bytes) else None
        yield Document(name, sort, cast(BinaryIO, _Rewound(head, stream)), path)


def _sort(head: bytes, name: str) -> FileType | None:
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        head = head.decode("utf-16", "replace").encode()
    by_content = (sort for sort in FILE_TYPES if re.match(sort.signature, head))
    by_name = (sort for sort in FILE_TYPES if name.lower().endswith(sort.extensions))
    return next(by_content, None) or next(by_name, None)


class _Rewound:
    """A stream with its first chunk put back."""

    def __init__(self, head: bytes, rest: BinaryIO) -> None:
        self._head, self._rest = head, rest

    def read(self, size: int) -> bytes:
        if not self._head:
            return self._rest.read(size)
        chunk, self._head = self._head[:size], self._head[size:]
        return chunk
