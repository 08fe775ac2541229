"""Every call to PDFium. It is not thread-safe, even across documents, so each is made under one lock."""

import atexit
import ctypes
import os
import threading
from array import array
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pypdfium2.raw as raw

from ecrf.datatypes import Look
from ecrf.document.pdf import _glyphs
from ecrf.document.pdf.pieces import Content, Piece, clean, describe_font
from ecrf.document.text import reading
from ecrf.errors import EcrfError
from ecrf.limits import MAX_PDF_PAGE_CHARACTERS, MAX_PDF_PAGES

_LOCK = threading.RLock()  # re-entrant, since the garbage collector may close an abandoned document at any time
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_LOCK.acquire, after_in_parent=_LOCK.release, after_in_child=_LOCK._at_fork_reinit)  # type: ignore[attr-defined]

_LOADED_PAGES = 3  # parsing is most of the cost, and a page's plain text is often followed by its layout
_HEADER_BYTES = 1024  # "%PDF-" may start this far into the file


def _address(pointer: Any) -> int:
    return ctypes.cast(pointer, ctypes.c_void_p).value or 0


_FUNCTIONS = array("Q", [_address(getattr(raw, name)) for name in _glyphs.FUNCTIONS])
_OPEN: "set[Document]" = set()
_EXITING = threading.Event()


@atexit.register
def _close_all() -> None:
    """pypdfium2 frees PDFium just after this. A half-read file or a daemon thread that called it then would crash."""
    with _LOCK:
        _EXITING.set()
        for document in _OPEN.copy():
            document.close()


@contextmanager
def _locked(name: str) -> Iterator[None]:
    with _LOCK:
        if _EXITING.is_set():
            raise EcrfError(f"{name}: Python is exiting, and has unloaded PDFium; read the PDF before then")
        yield


class Document:
    """An open file. Pages are numbered from 1, and only those asked for are parsed."""

    def __init__(self, handle: Any, name: str) -> None:
        self._handle = handle
        self._loaded: dict[int, tuple[Any, Any]] = {}  # pages with their text, oldest first
        self.name = name
        self.page_count: int = raw.FPDF_GetPageCount(handle)
        _OPEN.add(self)

    def content(self, number: int) -> Content:
        with self._page(number) as (page, text_page, count):
            found, unmapped = _glyphs.pieces(_address(text_page), count, _FUNCTIONS)
            fonts = {handle: _font(handle) for handle in {piece[6] for piece in found}}
            box = raw.FS_RECTF()
            raw.FPDF_GetPageBoundingBox(page, box)
            page_turn = raw.FPDFPage_GetRotation(page)
        pieces = []
        scales = _scales(found, {handle for handle, (font, _, _) in fonts.items() if not font})
        looks: dict[tuple[int, float, bool, int], Look] = {}
        for text, left, right, baseline, size, turn, handle, slanted, colour, spaced in found:
            font, bold, italic = fonts[handle]
            if (look := looks.get(key := (handle, size, slanted, colour))) is None:
                points = max(round(size * scales.get(handle, 1), 1), 0.1)
                look = looks[key] = Look(points, bold, italic or slanted, colour)
            pieces.append(Piece(clean(text, font), left, right, baseline, look, font, turn, spaced))
        return Content(pieces, (box.left, box.bottom, box.right, box.top), page_turn, unmapped)

    def plain_text(self, number: int) -> str:
        with self._page(number) as (_, text_page, count):
            units = (ctypes.c_ushort * (2 * count + 1))()
            length = raw.FPDFText_GetText(text_page, 0, count, units) - 1  # less the terminator
        return bytes(units)[: 2 * max(length, 0)].decode("utf-16-le", "replace")

    def is_picture(self, number: int, *, has_text: bool) -> bool:
        """Whether something other than text is drawn: anything on a page without text, or else over most of it."""
        with self._page(number) as (page, _, _):
            least = 0.6 * raw.FPDF_GetPageWidthF(page) * raw.FPDF_GetPageHeightF(page) if has_text else 0
            left, bottom, right, top = sides = [ctypes.c_float() for _ in range(4)]
            for index in range(raw.FPDFPage_CountObjects(page)):
                drawn = raw.FPDFPage_GetObject(page, index)
                kind = raw.FPDFPageObj_GetType(drawn)
                if kind == raw.FPDF_PAGEOBJ_IMAGE or (kind != raw.FPDF_PAGEOBJ_TEXT and not has_text):
                    raw.FPDFPageObj_GetBounds(drawn, *sides)
                    if (right.value - left.value) * (top.value - bottom.value) >= least:
                        return True
        return False

    def close(self) -> None:
        with _LOCK:
            if self in _OPEN:
                _OPEN.remove(self)
                self._unload(keep=0)
                raw.FPDF_CloseDocument(self._handle)

    def _unload(self, *, keep: int) -> None:
        while len(self._loaded) > keep:
            page, text_page = self._loaded.pop(next(iter(self._loaded)))
            raw.FPDFText_ClosePage(text_page)
            raw.FPDF_ClosePage(page)

    @contextmanager
    def _page(self, number: int) -> Iterator[tuple[Any, Any, int]]:
        with _locked(self.name):
            if number not in self._loaded:
                self._unload(keep=_LOADED_PAGES - 1)
                page = raw.FPDF_LoadPage(self._handle, number - 1)
                self._loaded[number] = page, raw.FPDFText_LoadPage(page)  # null if the page is
            page, text_page = self._loaded[number]
            if not text_page:
                raise EcrfError(f"{self.name}: page {number} is damaged; download or export the PDF again")
            count = raw.FPDFText_CountChars(text_page)
            if count > MAX_PDF_PAGE_CHARACTERS:
                raise EcrfError(
                    f"{self.name}: page {number} has more than {MAX_PDF_PAGE_CHARACTERS:,} characters; "
                    "export the PDF without that page"
                )
            yield page, text_page, count


@contextmanager
def opened(file: bytes | Path, name: str) -> Iterator[Document]:
    start = file[: _HEADER_BYTES + 5] if isinstance(file, bytes) else _start_of(file, name)
    if not start:
        raise EcrfError(f"{name}: the file is empty; download or export the PDF again")
    if b"%PDF-" not in start:
        what = "a web page, not a PDF" if start.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<") else "not a PDF"
        raise EcrfError(f"{name}: this is {what}; download or export the PDF again")
    with _locked(name):
        if isinstance(file, bytes):
            handle = raw.FPDF_LoadMemDocument64(file, len(file), None)
        else:
            handle = raw.FPDF_LoadDocument(os.fsencode(file) + b"\0", None)
        if not handle:
            if raw.FPDF_GetLastError() in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
                raise EcrfError(f"{name}: the PDF is encrypted; open it with its password and save a copy without one")
            raise EcrfError(f"{name}: the PDF is truncated or damaged; download or export it again")
        document = Document(handle, name)
    try:
        if document.page_count < 1:
            raise EcrfError(f"{name}: the PDF is empty, with no pages; download or export it again")
        if document.page_count > MAX_PDF_PAGES:
            raise EcrfError(f"{name}: the PDF has more than {MAX_PDF_PAGES:,} pages; split it")
        yield document
    finally:
        document.close()


def _start_of(path: Path, name: str) -> bytes:
    with reading(name), open(path, "rb") as stream:
        return stream.read(_HEADER_BYTES + 5)


def _font(address: int) -> tuple[str, bool, bool]:
    handle = ctypes.cast(address, raw.FPDF_FONT)
    name = ctypes.create_string_buffer(256)  # a name has at most 127 bytes; a longer one is left empty
    raw.FPDFFont_GetBaseFontName(handle, name, len(name))
    return describe_font(name.value.decode(errors="replace"), max(raw.FPDFFont_GetFlags(handle), 0))


def _scales(found: "list[_glyphs._Piece]", nameless: set[int]) -> dict[int, float]:
    """Bitmap (Type 3) fonts have units of their own, which PDFium hides; but a letter is about half an em wide."""
    widths, lengths = dict.fromkeys(nameless, 0.0), dict.fromkeys(nameless, 0)
    for text, left, right, _, size, _, handle, *_ in found if nameless else ():
        if handle in nameless:
            widths[handle] += (right - left) / size
            lengths[handle] += len(text)
    scales = {handle: 2 * widths[handle] / lengths[handle] for handle in nameless}
    return {handle: scale for handle, scale in scales.items() if scale > 3 or 0 < scale < 0.3}
