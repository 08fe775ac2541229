"""Opening a file or stream and detecting its type: a PDF, a web page, a manuscript or plain text."""

from __future__ import annotations

import io
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, NamedTuple, cast

from ecrf.document.decoding import UTF16_MARKS
from ecrf.document.text import CHUNK_BYTES, translate_read_errors
from ecrf.document.unsupported import DOCX_SIGNATURE, ODT_SIGNATURE, PDF_SIGNATURE, RTF_SIGNATURE
from ecrf.errors import LimitError
from ecrf.limits import MAX_PIPED_BYTES

File = str | os.PathLike[str] | BinaryIO


class FileType(NamedTuple):
    """A type of file, other than plain text, and how to recognise it."""

    key: str  # under which a kind lists its reader for this type, in `finders_by_file_type`
    noun: str  # what messages call it
    signature: bytes  # a regular expression that matches the start of the file
    # A file with one of these is never read as plain text. The type's reader says what is wrong with it.
    extensions: tuple[str, ...]


# Inline tags such as <i> do not count as the start of a page, since a pasted reference may open with one.
_PAGE_SIGNATURE = (
    rb"(?is)(?:\xef\xbb\xbf)?\s*+"
    rb"(?:---\r?\n.{0,2000}?\n---\s|(?:HTTP/\d[^\n]*+\n)?(?:[\w-]++:[^\n]*+\n)*+)"  # front matter, or an HTTP header
    rb"(?:\s++|<\?xml[^>]*+>|<!--.*?-->|<!(?!doctype|--)[^>]*+>)*+"
    rb"<(?:!doctype\s++html|html|head|body|title|meta|link|base|script|style|div|main|section|article|header|nav"
    rb"|center|table|[oud]l|li|h[1-6]|p)[\s>]"
)
PAGE_EXTENSIONS = (".html", ".htm", ".xhtml")
_MANUSCRIPT_TYPES = (
    FileType("docx", "a manuscript", DOCX_SIGNATURE, (".docx", ".docm", ".dotx")),
    FileType("odt", "a manuscript", ODT_SIGNATURE, (".odt", ".ott")),
    FileType("rtf", "a manuscript", RTF_SIGNATURE, (".rtf",)),
)
MANUSCRIPT_KEYS = tuple(each.key for each in _MANUSCRIPT_TYPES)
FILE_TYPES = (
    FileType("pdf", "a PDF", PDF_SIGNATURE, (".pdf",)),
    FileType("html", "a web page", _PAGE_SIGNATURE, (*PAGE_EXTENSIONS, ".mhtml", ".mht", ".webarchive")),
    *_MANUSCRIPT_TYPES,
)

_NON_TEXT_EXTENSIONS = (
    *(".png", ".jpg", ".jpeg", ".gif", ".tif", ".tiff", ".bmp", ".webp", ".heic", ".svg", ".ps", ".eps"),
    *(".css", ".js", ".rdf", ".yaml", ".yml", ".lnk", ".url"),
)
_SYSTEM_FILES = ("thumbs.db", "ehthumbs.db", "desktop.ini", "icon\r", "$recycle.bin", "system volume information")
# A browser saves a page's images and styles in a folder beside it, named in the user's language.
_ASSET_FOLDER_SUFFIXES = (
    *("_files", ".files", "-Dateien", "_fichiers", "_archivos", "_arquivos", "_ficheiros", "_file", "_bestanden"),
    *("-filer", "_pliki", "_soubory", "_tiedostot", "_elemei", "_dosyalar"),
)


def may_be_text(path: str) -> bool:
    """Whether a file could be plain text, as far as its extension tells."""
    return not path.lower().endswith(_NON_TEXT_EXTENSIONS)


def starts_like_page(head: bytes) -> bool:
    """Whether a file's first bytes are those of a web page."""
    file_type = _detect_type(head, "")
    return file_type is not None and file_type.key == "html"


def is_hidden(name: str) -> bool:
    """Whether a file or folder is a hidden or system one. "~$" marks the lock file of an open Office document."""
    return name.startswith((".", "~$")) or name.lower() in _SYSTEM_FILES


def asset_folder_names(names: Iterable[str]) -> set[str]:
    """Return the names that browsers would give the asset folders of the web pages among these file names."""
    stems = (os.path.splitext(name)[0] for name in names if name.lower().endswith(PAGE_EXTENSIONS))
    return {stem + suffix for stem in stems for suffix in _ASSET_FOLDER_SUFFIXES}


@dataclass(frozen=True, slots=True)
class Document:
    """An open input file and its detected type."""

    name: str  # for messages
    type: FileType | None  # None for plain text
    stream: BinaryIO  # positioned at the start of the file
    path: Path | None  # None if the file cannot be opened a second time, as with a pipe

    def read_content(self) -> bytes | Path:
        """Return the file's path if it has one, or else read all its bytes.

        A path lets a reader load only the parts of the file that it needs.
        """
        if self.path:
            return self.path
        data = io.BytesIO()
        while chunk := self.stream.read(CHUNK_BYTES):
            data.write(chunk)
            if data.tell() > MAX_PIPED_BYTES:
                raise LimitError(f"{self.name}: it has more than {MAX_PIPED_BYTES >> 20:,} MB; give it as a file")
        return data.getvalue()


@contextmanager
def open_document(file: File, name: str | None = None) -> Iterator[Document]:
    """Open a path or a binary stream as a `Document`, which messages call `name`.

    A stream is left open. An `OSError` inside the `with` block becomes an `EcrfError`.
    """
    is_path = isinstance(file, str | os.PathLike)
    name = name or str(file if is_path else getattr(file, "name", "the input"))
    with translate_read_errors(name), ExitStack() as stack:
        if isinstance(file, str | os.PathLike):
            stream: BinaryIO = stack.enter_context(open(file, "rb"))
            path = Path(file) if os.path.isfile(file) and stream.tell() == 0 else None
        else:
            stream, path = file, None
        head = stream.read(CHUNK_BYTES)
        file_type = _detect_type(head, os.fspath(path) if path else name) if isinstance(head, bytes) else None
        yield Document(name, file_type, cast(BinaryIO, _RewoundStream(head, stream)), path)


def _detect_type(head: bytes, name: str) -> FileType | None:
    """Detect the type from the file's first bytes, or else from its extension. None means plain text."""
    if head.startswith(UTF16_MARKS):
        head = head.decode("utf-16", "replace").encode()
    by_content = (file_type for file_type in FILE_TYPES if re.match(file_type.signature, head))
    by_name = (file_type for file_type in FILE_TYPES if name.lower().endswith(file_type.extensions))
    return next(by_content, None) or next(by_name, None)


class _RewoundStream:
    """A stream with its first chunk put back, since a pipe cannot seek."""

    def __init__(self, head: bytes, rest: BinaryIO) -> None:
        self._head, self._rest = head, rest

    def read(self, size: int) -> bytes:
        if not self._head:
            return self._rest.read(size)
        chunk, self._head = self._head[:size], self._head[size:]
        return chunk
