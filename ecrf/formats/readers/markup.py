"""Translates the markup in a library's values: publishers' JATS and MathML, beside HTML's inline tags and LaTeX.

MathML is rewritten as LaTeX and then decoded, so that a formula reads the same whichever way it was written.
"""

import re
from itertools import zip_longest

from ecrf.formats.readers.latex import decode_latex, decode_to_rich_text
from ecrf.formats.readers.values import clean_text, unescape_html
from ecrf.formats.rich_text import to_plain_text
from ecrf.text.patterns import lazy, word_set

_TAG = lazy(r"<(/?)((?:jats|mml|m):)?([a-z][a-z-]{0,30}+)(\s[^<>]*+|/)?>")
_FORMULAS = word_set("math inline-formula disp-formula formula tex tex-math")  # known even without a prefix
_INLINE = word_set("italic bold sub sup sc")
_BLOCKS = word_set("p sec list list-item break disp-formula")
_TOKENS = word_set("mi mn mo ms mtext")
_LAYOUTS = {
    **dict.fromkeys(("msub", "munder"), "{0}_{{{1}}}"),
    **dict.fromkeys(("msup", "mover"), "{0}^{{{1}}}"),
    **dict.fromkeys(("msubsup", "munderover"), "{0}_{{{1}}}^{{{2}}}"),
    **{"mfrac": r"\frac{{{0}}}{{{1}}}", "mroot": r"^{{{1}}}\sqrt{{{0}}}", "mspace": " "},
    **dict.fromkeys(("annotation", "annotation-xml", "mphantom"), ""),
}
_ESCAPES = str.maketrans(
    {sign: f"\\{sign}" for sign in "{}$_"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
    | {"\u2061": " ", "\u2062": "", "\u2063": ""}  # the invisible operators
)
_ACCENTS = {
    sign.translate(_ESCAPES): name
    for name, signs in {
        "hat": "^ˆ\u0302",
        "tilde": "~˜∼\u0303",
        "bar": "¯‾―\u0304",
        "vec": "→\u20d7",
        "dot": "˙.",
    }.items()
    for sign in signs
}
_PRESCRIPTS = r"\relax{}"  # prints nothing, and marks the place of <mprescripts/>
_ATTRIBUTE = lazy(r"""\s([a-z]++)=["']([^"']*+)""")
_MAX_DEPTH = 64  # deeper tags stay as text, so that no text is copied more often than this


def decode_text(value: str) -> str:
    """Return LaTeX as clean, plain text. The HTML that publishers leave in their BibTeX is decoded too."""
    return clean_text(strip_markup(unescape_html(decode_latex(value))))


def strip_markup(text: str) -> str:
    """Return clean text without inline tags such as <i>. Subscripts, superscripts and fractions stay visible."""
    # One character is found many times as fast as two.
    return clean_text(to_plain_text(simplify_markup(text))) if "<" in text and "</" in text else text


def simplify_markup(text: str) -> str:
    """Turn JATS, MathML and tagged TeX into CSL's rich text. Any other tag, and one without its partner, stays."""
    if "</" not in text:
        return text
    opened: list[re.Match[str]] = []
    contents: list[list[str]] = [[]]  # of the whole text and of each open tag: texts and children, alternating
    position = 0
    for tag in _TAG.finditer(text):
        in_math = tag[3] == "math" or any(outer[3] == "math" for outer in opened)
        is_known = bool(tag[2]) or tag[3] in _FORMULAS or in_math
        if not is_known or (not (opened and opened[-1][3] == tag[3]) if tag[1] else len(opened) == _MAX_DEPTH):
            continue
        contents[-1].append(text[position : tag.start()])
        position = tag.end()
        if not tag[1]:
            opened.append(tag)
            contents.append([])
        if tag[1] or tag[0].endswith("/>"):
            start, content = opened.pop(), contents.pop()
            contents[-1].append((_translate_mathml if in_math else _translate_jats)(start, content))
    unclosed = (tag[0] + "".join(content) for tag, content in zip(opened, contents[1:], strict=True))
    return clean_text("".join([*contents[0], *unclosed, text[position:]]))


def _translate_jats(tag: re.Match[str], content: list[str]) -> str:
    """Return an element as rich text."""
    name, text = tag[3], "".join(content)
    if name == "alternatives":
        return next(filter(None, content[1::2]), text)
    if name in ("tex", "tex-math"):
        text = text.rpartition(r"\begin{document}")[2].partition(r"\end{document}")[0].strip()
        is_bare = "$" not in text and ("\\" in text or "{" in text)
        return decode_to_rich_text(f"${text}$" if is_bare else text, keeps_case=False).strip()
    if name == "title":
        return "" if text.strip().lower() in ("abstract", "") else f" {text.strip().rstrip(':.')}: "
    if name in _INLINE:
        return f"<{name}>{text}</{name}>"
    return f" {text} " if name in _BLOCKS else text.strip() if name in _FORMULAS else text


def _translate_mathml(tag: re.Match[str], content: list[str]) -> str:
    """Return an element as LaTeX, or a whole <math> as rich text."""
    name, children = tag[3], content[1::2]
    if name in _TOKENS:
        text = "".join(content).translate(_ESCAPES)
        return text if name == "mtext" else text.strip() or text[:1]
    if name == "mover" and len(children) == 2 and children[1] in _ACCENTS:
        return f"\\{_ACCENTS[children[1]]}{{{children[0]}}}"
    if name in _LAYOUTS and (children or name not in ("mfrac", "mroot")):
        return _LAYOUTS[name].format(*children, "", "", "")
    if name == "mfenced":
        marks = {"open": "(", "close": ")", "separators": ","} | dict(_ATTRIBUTE.findall(tag[0]))
        opener, closer, comma = (marks[key].translate(_ESCAPES) for key in ("open", "close", "separators"))
        return opener + comma[:1].join(children) + closer
    if name == "mmultiscripts" and children:
        cut = children.index(_PRESCRIPTS) if _PRESCRIPTS in children else len(children)
        return _format_scripts(children[cut + 1 :]) + children[0] + _format_scripts(children[1:cut])
    if name in ("mtable", "mtr"):
        return ("; " if name == "mtable" else " ").join(children)
    latex = "".join(piece if index % 2 else piece.strip().translate(_ESCAPES) for index, piece in enumerate(content))
    if name == "math":
        return decode_to_rich_text(rf"\ensuremath{{{latex}}}", keeps_case=False)
    return rf"\sqrt{{{latex}}}" if name == "msqrt" else _PRESCRIPTS if name == "mprescripts" else latex


def _format_scripts(scripts: list[str]) -> str:
    return "".join(f"_{{{low}}}^{{{high}}}" for low, high in zip_longest(scripts[::2], scripts[1::2], fillvalue=""))
