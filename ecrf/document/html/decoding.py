"""Turning a page's bytes into text."""

import codecs
from contextlib import suppress

from w3lib.encoding import html_body_declared_encoding, html_to_unicode

from ecrf.document.decoding import UTF16_MARKS, make_decoder
from ecrf.document.text import CHUNK_BYTES

_PADDING = b" "  # w3lib's scanner panics if a page ends in "<meta".


def _find_declared_encoding(data: bytes) -> str | None:
    try:
        return html_body_declared_encoding(data + _PADDING)
    except BaseException as error:
        if type(error).__name__ != "PanicException":  # Rust's panics are no `Exception`, and cannot be imported.
            raise
        return None


def decode_page(data: bytes, source: str, encoding: str | None = None) -> str:
    """Decode a page by its byte-order mark, else as UTF-8 if it is that, else by `encoding` or its own declaration.

    A page with none of these, or with a declaration of UTF-8 that does not hold, is decoded as a text file is.
    """
    if not data.isascii():  # ISO-2022-JP, which only a declaration reveals, has no other bytes
        with suppress(UnicodeDecodeError):
            text = codecs.utf_8_decode(data, "strict", False)[0]  # The page may be cut off inside a character.
            if not text.isascii() or (encoding is None and _find_declared_encoding(data) == "utf-8"):
                return text.removeprefix("\ufeff")
    if data.startswith((codecs.BOM_UTF8, *UTF16_MARKS)):
        encoding = None
    elif encoding is None and _find_declared_encoding(data) not in (None, "utf-8"):
        return html_to_unicode(None, data + _PADDING)[1].removesuffix(" ")
    decoder = make_decoder(data, encoding, source, "add a <meta charset> to the page")
    starts = range(0, len(data), CHUNK_BYTES)
    chunks = (decoder.decode(data[start : start + CHUNK_BYTES], start == starts[-1]) for start in starts)
    return "".join(chunks).removeprefix("\ufeff")
