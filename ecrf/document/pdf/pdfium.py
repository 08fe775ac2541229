"""All calls to PDFium. It is not thread-safe, even across documents, so every call is made under one lock."""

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
from ecrf.document.pdf.fonts import describe_font, repair_text
from ecrf.document.pdf.pieces import PageContent, Piece
from ecrf.document.text import translate_read_errors
from ecrf.errors import EcrfError, InputError, LimitError
from ecrf.limits import MAX_PDF_PAGE_CHARACTERS, MAX_PDF_PAGES

_LOCK = threading.RLock()  # re-entrant, since the garbage collector may close an abandoned document at any time
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_LOCK.acquire, after_in_parent=_LOCK.release, after_in_child=_LOCK._at_fork_reinit)  # type: ignore[attr-defined]

_LOADED_PAGES = 3  # cached, since parsing is most of the cost and a page is often searched, then laid out
_MAX_INFO_BYTES = 2048
_HEADER_BYTES = 1024  # "%PDF-" may start this far into the file


def _address(pointer: Any) -> int:
    return ctypes.cast(pointer, ctypes.c_void_p).value or 0


_FUNCTIONS = array("Q", [_address(getattr(raw, name)) for name in _glyphs.FUNCTIONS])
_OPEN_FILES: "set[PdfFile]" = set()
_EXITING = threading.Event()


@atexit.register
def _close_all() -> None:
    """Close every open file and refuse further calls.

    pypdfium2 unloads PDFium just after this, and a later call from a half-read file or a daemon thread would crash.
    """
    with _LOCK:
        _EXITING.set()
        for pdf in _OPEN_FILES.copy():
            pdf.close()


@contextmanager
def _hold_lock(name: str) -> Iterator[None]:
    """Hold PDFium's lock, or raise `EcrfError` if PDFium has been unloaded."""
    with _LOCK:
        if _EXITING.is_set():
            raise EcrfError(f"{name}: Python is exiting, and has unloaded PDFium; read the PDF before then")
        yield


class PdfFile:
    """A PDF that is open in PDFium. Pages are numbered from 1, and only those asked for are parsed."""

    def __init__(self, handle: Any, name: str) -> None:
        self._handle = handle
        self._loaded: dict[int, tuple[Any, Any]] = {}  # the handles of each page and its text page, oldest first
        self.name = name
        self.page_count: int = raw.FPDF_GetPageCount(handle)
        _OPEN_FILES.add(self)

    def read_content(self, number: int) -> PageContent:
        """Read a page's text as pieces, with their looks."""
        with self._load_page(number) as (page, text_page, count):
            raw_pieces, unmapped = _glyphs.pieces(_address(text_page), count, _FUNCTIONS)
            fonts = {handle: _read_font(handle) for handle in {piece[6] for piece in raw_pieces}}
            box = raw.FS_RECTF()
            raw.FPDF_GetPageBoundingBox(page, box)
            page_turn = raw.FPDFPage_GetRotation(page)
        pieces = []
        scales = _estimate_scales(raw_pieces, {handle for handle, (font, _, _) in fonts.items() if not font})
        looks: dict[tuple[int, float, bool, int], Look] = {}
        for text, left, right, baseline, size, turn, handle, slanted, colour, spaced in raw_pieces:
            font, bold, italic = fonts[handle]
            if (look := looks.get(key := (handle, size, slanted, colour))) is None:
                points = max(round(size * scales.get(handle, 1), 1), 0.1)
                look = looks[key] = Look(points, bold, italic or slanted, colour)
            pieces.append(Piece(repair_text(text, font), left, right, baseline, look, font, turn, spaced))
        return PageContent(pieces, (box.left, box.bottom, box.right, box.top), page_turn, unmapped)

    def read_plain_text(self, number: int) -> str:
        """Read a page's text as one string, in the file's order."""
        with self._load_page(number) as (_, text_page, count):
            units = (ctypes.c_ushort * (2 * count + 1))()
            length = raw.FPDFText_GetText(text_page, 0, count, units) - 1  # less the terminator
        return bytes(units)[: 2 * max(length, 0)].decode("utf-16-le", "replace")

    def read_info(self, key: str) -> str:
        """Read one field of the Info dictionary, such as "Subject". One that is absent or very long gives ""."""
        buffer = ctypes.create_string_buffer(_MAX_INFO_BYTES)
        with _hold_lock(self.name):
            length = raw.FPDF_GetMetaText(self._handle, key.encode(), buffer, len(buffer)) - 2  # less the terminator
        return buffer.raw[: max(length, 0)].decode("utf-16-le", "replace").strip("\0 ")

    def is_picture(self, number: int, *, has_text: bool) -> bool:
        """Whether a page is a picture. With text on it, an image must cover most of it; without, any drawing counts."""
        with self._load_page(number) as (page, _, _):
            min_area = 0.6 * raw.FPDF_GetPageWidthF(page) * raw.FPDF_GetPageHeightF(page) if has_text else 0
            left, bottom, right, top = sides = [ctypes.c_float() for _ in range(4)]
            for index in range(raw.FPDFPage_CountObjects(page)):
                page_object = raw.FPDFPage_GetObject(page, index)
                object_type = raw.FPDFPageObj_GetType(page_object)
                if object_type == raw.FPDF_PAGEOBJ_IMAGE or (object_type != raw.FPDF_PAGEOBJ_TEXT and not has_text):
                    raw.FPDFPageObj_GetBounds(page_object, *sides)
                    if (right.value - left.value) * (top.value - bottom.value) >= min_area:
                        return True
        return False

    def keep_pages(self, first: int, last: int) -> bytes:
        """Remove all pages but those from `first` to `last`, and return the file that is left."""
        pieces: list[bytes] = []

        def write(_: object, data: Any, size: int) -> int:
            pieces.append(ctypes.string_at(data, size))
            return 1

        writer = raw.FPDF_FILEWRITE(version=1)
        writer.WriteBlock = type(writer.WriteBlock)(write)
        with _hold_lock(self.name):
            self._unload(keep=0)
            for number in range(self.page_count, 0, -1):
                if not first <= number <= last:
                    raw.FPDFPage_Delete(self._handle, number - 1)
            self.page_count = raw.FPDF_GetPageCount(self._handle)
            if not raw.FPDF_SaveAsCopy(self._handle, writer, 0):
                raise InputError(f"{self.name}: the PDF is damaged, so no pages can be taken from it; read all of it")
        return b"".join(pieces)

    def close(self) -> None:
        with _LOCK:
            if self in _OPEN_FILES:
                _OPEN_FILES.remove(self)
                self._unload(keep=0)
                raw.FPDF_CloseDocument(self._handle)

    def _unload(self, *, keep: int) -> None:
        while len(self._loaded) > keep:
            page, text_page = self._loaded.pop(next(iter(self._loaded)))
            raw.FPDFText_ClosePage(text_page)
            raw.FPDF_ClosePage(page)

    @contextmanager
    def _load_page(self, number: int) -> Iterator[tuple[Any, Any, int]]:
        """Load a page and hold the lock. Yields the page's handle, its text page's handle, and its character count."""
        with _hold_lock(self.name):
            if number not in self._loaded:
                self._unload(keep=_LOADED_PAGES - 1)
                page = raw.FPDF_LoadPage(self._handle, number - 1)
                self._loaded[number] = page, raw.FPDFText_LoadPage(page)  # both null if the page is damaged
            page, text_page = self._loaded[number]
            if not text_page:
                raise InputError(f"{self.name}: page {number} is damaged; download or export the PDF again")
            count = raw.FPDFText_CountChars(text_page)
            if count > MAX_PDF_PAGE_CHARACTERS:
                raise LimitError(
                    f"{self.name}: page {number} has more than {MAX_PDF_PAGE_CHARACTERS:,} characters; "
                    "export the PDF without that page"
                )
            yield page, text_page, count


@contextmanager
def open_pdf(file: bytes | Path, name: str) -> Iterator[PdfFile]:
    """Open a PDF for a `with` block. Raises `EcrfError` if it is empty, not a PDF, encrypted, damaged or too long.

    A PDF that only forbids copying or printing needs no password, and is read.
    """
    head = file[: _HEADER_BYTES + 5] if isinstance(file, bytes) else _read_head(file, name)
    if not head:
        raise InputError(f"{name}: the file is empty; download or export the PDF again")
    if b"%PDF-" not in head:
        description = "a web page, not a PDF" if head.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<") else "not a PDF"
        raise InputError(f"{name}: this is {description}; download or export the PDF again")
    with _hold_lock(name):
        if isinstance(file, bytes):
            handle = raw.FPDF_LoadMemDocument64(file, len(file), None)
        else:
            handle = raw.FPDF_LoadDocument(os.fsencode(file) + b"\0", None)
        if not handle:
            if raw.FPDF_GetLastError() in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
                raise InputError(f"{name}: the PDF is encrypted; open it with its password and save a copy without one")
            raise InputError(f"{name}: the PDF is truncated or damaged; download or export it again")
        pdf = PdfFile(handle, name)
    try:
        if pdf.page_count < 1:
            raise InputError(f"{name}: the PDF is empty, with no pages; download or export it again")
        if pdf.page_count > MAX_PDF_PAGES:
            raise LimitError(f"{name}: the PDF has more than {MAX_PDF_PAGES:,} pages; split it")
        yield pdf
    finally:
        pdf.close()


def _read_head(path: Path, name: str) -> bytes:
    with translate_read_errors(name), open(path, "rb") as stream:
        return stream.read(_HEADER_BYTES + 5)


def _read_font(address: int) -> tuple[str, bool, bool]:
    """Return the name of the font at this address, whether it is bold, and whether it is italic."""
    handle = ctypes.cast(address, raw.FPDF_FONT)
    name = ctypes.create_string_buffer(256)  # a name has at most 127 bytes; a longer one is left empty
    raw.FPDFFont_GetBaseFontName(handle, name, len(name))
    return describe_font(name.value.decode(errors="replace"), max(raw.FPDFFont_GetFlags(handle), 0))


def _estimate_scales(raw_pieces: "list[_glyphs._Piece]", nameless: set[int]) -> dict[int, float]:
    """Estimate the factor by which PDFium misreports the size of each bitmap (Type 3) font, where it is far from 1.

    Such a font has no name, and units of its own that PDFium hides. The estimate takes a letter to be half an em wide.
    """
    widths, lengths = dict.fromkeys(nameless, 0.0), dict.fromkeys(nameless, 0)
    for text, left, right, _, size, _, handle, *_ in raw_pieces:
        if handle in nameless:
            widths[handle] += (right - left) / size
            lengths[handle] += len(text)
    scales = {handle: 2 * widths[handle] / lengths[handle] for handle in nameless}
    return {handle: scale for handle, scale in scales.items() if scale > 3 or 0 < scale < 0.3}
