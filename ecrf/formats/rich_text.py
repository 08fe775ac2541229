"""CSL's rich text, through which markup passes from one format to another.

It is plain text with a few HTML tags. Nothing is escaped, so a tag without its partner is text.
"""

from collections.abc import Callable, Mapping

from ecrf.text.patterns import lazy

# The opening and closing tag of each style. "nocase" keeps a citation style from changing letters' case.
TAGS = {
    **{style: (f"<{style}>", f"</{style}>") for style in ("i", "b", "sub", "sup")},
    "sc": ('<span style="font-variant:small-caps;">', "</span>"),
    "nocase": ('<span class="nocase">', "</span>"),
}
RAISED = dict(zip("0123456789+-−=()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾", strict=True))
LOWERED = dict(zip("0123456789+-−=()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎", strict=True))

_SYNONYMS = {"em": "i", "italic": "i", "strong": "b", "bold": "b", "inf": "sub", "scp": "sc"}
_TAG = lazy(r"(?i)<(/?)(?:jats:)?(i|b|u|em|strong|italic|bold|sub|sup|inf|scp?|span)( (?:class|style)=[^<>]{0,60})?>")
_UNRAISED_SIGNS = frozenset("®™©°′″*†‡")  # these stand high already
_ORDINAL_ENDINGS = ("st", "nd", "rd", "th", "e", "er", "re", "ème", "TM")


def split_markup(text: str) -> list[tuple[str, str]]:
    """Split rich text into ("text", TEXT), ("open", STYLE) and ("close", STYLE), properly nested.

    The style is "" for tags that CSL has no equivalent of.
    """
    pieces: list[tuple[str, str]] = []
    opened: list[tuple[str, str, int]] = []  # each tag's name, style and place in `pieces`
    position = 0
    for tag in _TAG.finditer(text) if "</" in text else ():
        pieces += [("text", text[position : tag.start()]), ("text", tag[0])]
        position, name = tag.end(), tag[2].lower()
        if not tag[1]:
            opened.append((name, _style_of(name, tag[3] or ""), len(pieces) - 1))
        elif opened and opened[-1][0] == name:
            _, style, start = opened.pop()
            pieces[start], pieces[-1] = ("open", style), ("close", style)
    return [piece for piece in (*pieces, ("text", text[position:])) if piece != ("text", "")]


def _style_of(name: str, attributes: str) -> str:
    if name == "span":
        return "nocase" if "nocase" in attributes else "sc" if "small-caps" in attributes else ""
    return style if (style := _SYNONYMS.get(name, name)) in TAGS else ""


def translate_markup(text: str, marks: Mapping[str, tuple[str, str]], escape: Callable[[str], str] = str) -> str:
    """Put each style's pair of `marks` in place of its tags, and pass the text between them through `escape`."""
    return "".join(
        escape(value) if kind == "text" else marks.get(value, ("", ""))[kind == "close"]
        for kind, value in split_markup(text)
    )


def to_plain_text(text: str) -> str:
    """Remove the tags. Subscripts and superscripts stay visible: 10<sup>5</sup> is "10⁵", never "105"."""
    if "</" not in text:
        return text
    texts: list[str] = []
    depth = start = 0
    style = ""
    for kind, value in split_markup(text):
        if kind == "text":
            texts.append(value)
        elif value in ("sub", "sup"):
            if not depth:
                start, style = len(texts), value
            depth += 1 if kind == "open" else -1
            if not depth:
                texts[start:] = [format_script(style, "".join(texts[start:]))]
    return "".join(texts)


def format_script(style: str, text: str) -> str:
    """Write a "sub" or "sup" as plain text: in Unicode's small digits if it can be, else as in "2^(n/2)"."""
    small = RAISED if style == "sup" else LOWERED
    if all(character in small for character in text):
        return "".join(map(small.__getitem__, text))
    if style == "sup" and (text in _UNRAISED_SIGNS or text in _ORDINAL_ENDINGS):
        return text
    return ("^" if style == "sup" else "_") + (text if len(text) == 1 or text.isalnum() else f"({text})")
