"""Interpreting a PDF's fonts: weight and slant from their names, and text from their character codes."""

import unicodedata
from functools import lru_cache

from ecrf.document.pdf.pieces import PageContent
from ecrf.text.patterns import lazy

_UNKNOWN_CHARACTER = lazy("[\ufffd\ue000-\uf8ff]")
_COMMON_WORD = lazy(r"\b(?:[Tt]he|and|of|for|with|der|und|les|des|los|del|che|que)\b")
_SUBSET_TAG = lazy(r"^[A-Z]{6}\+")
_LIGATURE = lazy("[\ufb00-\ufb06]")
# Font names give weight and slant in whole words, in Adobe's and Elsevier's abbreviations, or in TeX's.
_BOLD = lazy(
    r"(?i:bold|black|heavy|demi|-medi(?!um)|semib|^(?:cm|ec|sf|tc|lm)(?:ss)?(?:bx|b\d|mib|bsy|sx|rb))"
    r"|[-.,_+](?:Bd|B|BI|SB|Sb|Smbd|Blk|Hv)(?![a-z])|[a-z](?:Bd|T?BI?|TZI?)\d*$"
)
_ITALIC = lazy(
    r"(?i:ital|obli|slant|kursiv|^(?:cm|ec|sf|tc)(?:bx|ss)?(?:ti|sl|mi|it|bi|si|i\d))"
    r"|[-.,_+](?:B?I)(?![A-Za-z])|It(?![a-z])|[a-z]T?B?I\d*$"
)
_ITALIC_FLAG, _BOLD_FLAG = 1 << 6, 1 << 18  # of a font descriptor
# Control characters become U+FFFD, and ligatures their letters. But TeX's T1 encoding has quotes, dashes and ligatures
# where ASCII has control characters, and its bitmap fonts give only those codes.
_REPLACEMENTS = {
    **dict.fromkeys([*range(32), *range(0x7F, 0xA0), 0x2028, 0x2029], "\ufffd"),
    **{0x10: "“", 0x11: "”", 0x15: "–", 0x16: "—", 0x1B: "ff", 0x1C: "fi", 0x1D: "fl", 0x1E: "ffi", 0x1F: "ffl"},
    **{code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)},
}
# TeX's symbol font has no lower-case letters, so any that it seems to give are the codes of these symbols.
_TEX_SYMBOL_FONT = lazy(r"(?i)cmb?sy\d")
_TEX_SYMBOLS = str.maketrans("fghijkxyz\x03", "{}⟨⟩|‖§†‡∗")
_DASH_FONT = "AdvPS44A44B"  # a symbol font of the Advent typesetting system, whose en dash has the code of "e"


def is_legible(content: PageContent) -> bool:
    """Whether a page's characters are real text, rather than the fonts' own glyph codes."""
    text = " ".join([piece.text for piece in content.pieces])
    length = len(text) - text.count(" ")
    if len(_UNKNOWN_CHARACTER.findall(text)) > 0.3 * length:
        return False
    # Without a map to Unicode, PDFium gives the codes themselves. Those of old TeX fonts are ASCII, and spell words.
    return content.unmapped <= 0.5 * length or bool(_COMMON_WORD.search(text))


@lru_cache(maxsize=1024)
def describe_font(name: str, flags: int) -> tuple[str, bool, bool]:
    """Return a font's name without its subset tag, whether it is bold, and whether it is italic."""
    name = _SUBSET_TAG.sub("", name)
    return name, bool(flags & _BOLD_FLAG or _BOLD.search(name)), bool(flags & _ITALIC_FLAG or _ITALIC.search(name))


def repair_text(text: str, font: str) -> str:
    """Repair text in the given font: mend known wrong codes, expand ligatures, and compose accents and surrogates."""
    if len(text) < 6 and _TEX_SYMBOL_FONT.match(font):
        text = text.translate(_TEX_SYMBOLS)
    elif text == "e" and _DASH_FONT in font:
        text = "–"
    # Few pieces need the next step, and testing for it takes less than half as long as doing it.
    if not text.isprintable() or _LIGATURE.search(text):
        text = text.translate(_REPLACEMENTS).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return unicodedata.normalize("NFC", text)
