"""Translating the characters of symbol fonts, which files give by their places in the font."""

from ecrf.text.patterns import lazy

PRIVATE_PAGE = 0xF000  # A symbol font's place n is written as the character U+F000 + n.
_PRIVATE = lazy("[\uf020-\uf0ff]")
# Adobe's Symbol encoding, from each of these places on. Its pieces of tall brackets are left out.
_SYMBOL_ROWS = {
    0x20: " !∀#∃%&∋()*+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼",
    0xA0: "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑",
    0xF1: "⟩∫",
}
_SYMBOL = {PRIVATE_PAGE + at: each for start, row in _SYMBOL_ROWS.items() for at, each in enumerate(row, start)}
_ENVELOPE = "\uf02a"  # in Wingdings; it marks a corresponding author


def translate_symbols(text: str, font: str) -> str:
    """Give a symbol font's characters their Unicode meanings. A dingbat becomes a bullet."""
    if not _PRIVATE.search(text):
        return text
    if "dings" in font.lower():
        return _PRIVATE.sub("•", text.replace(_ENVELOPE, "✉"))
    return text.translate(_SYMBOL)
