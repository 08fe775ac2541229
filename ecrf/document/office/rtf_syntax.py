"""Cutting RTF into braces, control words and bytes of text, and the code pages of those bytes."""

import codecs
from collections.abc import Iterator
from typing import NamedTuple

from ecrf.text.patterns import lazy

OPEN, CLOSE, TEXT = "{", "}", ""
SYMBOL_ENCODING = "symbol"  # no codec: the bytes are places in a symbol font
DOCUMENT_ENCODINGS = {"ansi": "cp1252", "mac": "mac_roman", "pc": "cp437", "pca": "cp850"}
# By a font's \fcharset. Other fonts use the document's code page.
FONT_ENCODINGS = {
    **{0: "cp1252", 2: SYMBOL_ENCODING, 77: "mac_roman", 128: "cp932", 129: "cp949", 130: "johab", 134: "gbk"},
    **{136: "cp950", 161: "cp1253", 162: "cp1254", 163: "cp1258", 177: "cp1255", 178: "cp1256", 186: "cp1257"},
    **{204: "cp1251", 222: "cp874", 238: "cp1250", 254: "cp437", 255: "cp850"},
}
# The file is read as Latin-1, so that each character stands for one byte.
_TOKEN = lazy(r"(?s)\\([a-zA-Z]++)(-?[0-9]{1,10}+)? ?|([^\\{}]++)|\\'([0-9a-fA-F]{2})|\\(.)|([{}])")


class Token(NamedTuple):
    """A brace, a control word or symbol without its backslash, or some text."""

    word: str
    number: int | None = None
    text: str = ""  # bytes, as the Latin-1 characters of their numbers


def tokenise(data: str) -> Iterator[Token]:
    """Yield the tokens of a file. Binary data is passed over, and so are the line ends that only wrap the file."""
    position = 0
    while match := _TOKEN.match(data, position):
        position = match.end()
        word, digits, text, byte, symbol, brace = match.groups()
        if word == "bin":
            position += max(int(digits or 0), 0)
        elif word or brace:
            yield Token(word or brace, int(digits) if digits else None)
        elif byte:
            yield Token(TEXT, None, chr(int(byte, 16)))
        elif symbol:
            yield Token(TEXT, None, symbol) if symbol in "\\{}" else Token("par" if symbol in "\r\n" else symbol)
        elif text := text.replace("\r", "").replace("\n", ""):
            yield Token(TEXT, None, text)


def name_code_page(number: int | None) -> str | None:
    """Return the codec for the number of a Windows code page, or None if Python has none."""
    try:
        return codecs.lookup({10000: "mac_roman", 65001: "utf-8"}.get(number or 0, f"cp{number}")).name
    except LookupError:
        return None
