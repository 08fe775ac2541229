"""The smallest parts of a page's text, and what a font's name says of their look."""

import unicodedata
from dataclasses import dataclass
from functools import lru_cache

from ecrf.datatypes import Look
from ecrf.text.patterns import lazy

OBLIQUE = 4  # the turn of text at any angle but a right one

_MEANINGLESS = lazy("[\ufffd\ue000-\uf8ff]")
_COMMON_WORD = lazy(r"\b(?:[Tt]he|and|of|for|with|der|und|les|des|los|del|che|que)\b")
_SUBSET = lazy(r"^[A-Z]{6}\+")
_LIGATURE = lazy("[\ufb00-\ufb06]")
# Words, Adobe's and Elsevier's abbreviations, and the names of TeX's fonts.
_BOLD = lazy(
    r"(?i:bold|black|heavy|demi|-medi(?!um)|semib|^(?:cm|ec|sf|tc|lm)(?:ss)?(?:bx|b\d|mib|bsy|sx|rb))"
    r"|[-.,_+](?:Bd|B|BI|SB|Sb|Smbd|Blk|Hv)(?![a-z])|[a-z](?:Bd|T?BI?|TZI?)\d*$"
)
_ITALIC = lazy(
    r"(?i:ital|obli|slant|kursiv|^(?:cm|ec|sf|tc)(?:bx|ss)?(?:ti|sl|mi|it|bi|si|i\d))"
    r"|[-.,_+](?:B?I)(?![A-Za-z])|It(?![a-z])|[a-z]T?B?I\d*$"
)
_ITALIC_FLAG, _BOLD_FLAG = 1 << 6, 1 << 18  # of a font descriptor
# TeX's T1 encoding has these where ASCII has control characters, and bitmap fonts give no other hint.
_CLEANING = {
    **dict.fromkeys([*range(32), *range(0x7F, 0xA0), 0x2028, 0x2029], "\ufffd"),
    **{0x10: "“", 0x11: "”", 0x15: "–", 0x16: "—", 0x1B: "ff", 0x1C: "fi", 0x1D: "fl", 0x1E: "ffi", 0x1F: "ffl"},
    **{code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)},
}
# TeX's symbol font has no small letters: where some come out, they are the codes of these signs.
_TEX_SYMBOL_FONT = lazy(r"(?i)cmb?sy\d")
_TEX_SYMBOLS = str.maketrans("fghijkxyz\x03", "{}⟨⟩|‖§†‡∗")
_DASH_FONT = "AdvPS44A44B"  # the Advent typesetting system's font of signs, whose en dash has the code of "e"


@dataclass(slots=True)
class Piece:
    """Characters of one look on one baseline, with no wide gap. Places run along and down the text's direction."""

    text: str
    left: float
    right: float
    baseline: float
    look: Look
    font: str
    turn: int  # quarter turns anticlockwise, or OBLIQUE
    spaced: bool  # the file has a space before it


@dataclass(frozen=True, slots=True)
class Content:
    """What one page holds, in the file's order."""

    pieces: list[Piece]
    box: tuple[float, float, float, float]  # left, bottom, right, top, before any rotation
    turn: int  # the direction of text that a viewer shows upright
    unmapped: int  # characters for which the fonts name no Unicode


def is_legible(content: Content) -> bool:
    """Whether the characters are text, and not the fonts' own numbers for their glyphs."""
    text = " ".join([piece.text for piece in content.pieces])
    length = len(text) - text.count(" ")
    if len(_MEANINGLESS.findall(text)) > 0.3 * length:
        return False
    # Without a map to Unicode, PDFium gives the codes themselves. Those of old TeX fonts are ASCII, and spell words.
    return content.unmapped <= 0.5 * length or bool(_COMMON_WORD.search(text))


@lru_cache(maxsize=1024)
def describe_font(name: str, flags: int) -> tuple[str, bool, bool]:
    """The font's name without its subset's tag, whether it is bold, and whether it is italic."""
    name = _SUBSET.sub("", name)
    return name, bool(flags & _BOLD_FLAG or _BOLD.search(name)), bool(flags & _ITALIC_FLAG or _ITALIC.search(name))


def clean(text: str, font: str) -> str:
    """`text` with ligatures expanded, accents and surrogate pairs composed, and U+FFFD for control characters."""
    if len(text) < 6 and _TEX_SYMBOL_FONT.match(font):
        text = text.translate(_TEX_SYMBOLS)
    elif text == "e" and _DASH_FONT in font:
        text = "–"
    if not text.isprintable() or _LIGATURE.search(text):
        text = text.translate(_CLEANING).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return unicodedata.normalize("NFC", text)
