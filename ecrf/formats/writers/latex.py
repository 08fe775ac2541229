"""Writes text as LaTeX, and mends the LaTeX of an imported entry where it would stop TeX."""

import re
import unicodedata

from ecrf.formats.readers.latex import decode_latex
from ecrf.formats.rich_text import LOWERED, RAISED, to_plain_text, translate_markup
from ecrf.formats.writers.latex_characters import UNSETTABLE, find_formula
from ecrf.text.patterns import lazy

# BibTeX counts braces even after a backslash, so "\{" would let a lone one swallow the rest of the file.
_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_"}
    | {"\\": r"{\textbackslash}", "{": r"{\textbraceleft}", "}": r"{\textbraceright}"}
    | {"~": r"{\textasciitilde}", "^": r"{\textasciicircum}", "<": r"{\textless}", ">": r"{\textgreater}"}
)
_COMMANDS = {"i": "textit", "b": "textbf", "sub": "textsubscript", "sup": "textsuperscript", "sc": "textsc"}
_MARKS = {style: (f"\\{command}{{", "}") for style, command in _COMMANDS.items()} | {"nocase": ("{", "}")}
_FULL_SIZE = str.maketrans({small: full for table in (RAISED, LOWERED) for full, small in table.items() if full != "−"})

_LIGATURE = lazy(r"-(?=-)|'(?=')|[`!?](?=`)")  # TeX would print the pair as one dash or mark
_PLAIN = lazy(r"(?:[A-Za-z0-9 .,:;()/]++|-(?!-))*+")  # Most text is, and needs none of the steps of `escape`.
_WORD_OR_OTHER = lazy(r"(\w+)")
_SCRIPT = lazy(r"([⁰¹²³⁴-⁾]++)|[₀-₎]++")
_GREEK_WORD_OR_UNSETTABLE = lazy(rf"([Ά-ώἀ-ῼ]{{3,}}+|[Ά-ώ]?[άέήίόύώἀ-ῼ][Ά-ώ]?)|{UNSETTABLE}")
_DOLLAR = lazy(r"\\.|\$")
_GROUP = r"\{(?:[^{}]|\{[^{}]*+\})*+\}"
# Maths, and the argument of a command that is no text style, may hold any sign.
_SIGN_OR_PROTECTED = lazy(
    rf"(?s)\\(?!text|emph|mkbib|enquote)[A-Za-z]++ ?{_GROUP}|\\\((?:[^\\]|\\[^()])*+\\\)|\\.|"
    r"\$\$?(?:[^$\\]|\\.)*+\$\$?|(&amp;|[%#&_^])"
)


def escape(text: str) -> str:
    """Write plain text as LaTeX that prints it."""
    if _PLAIN.fullmatch(text):
        return text
    return spell_symbols(_LIGATURE.sub(r"\g<0>{}", escape_signs(text)))


def spell_symbols(latex: str) -> str:
    """Write the symbols that pdflatex cannot set as maths. There must be no maths in `latex` yet."""
    return latex if latex.isascii() else _GREEK_WORD_OR_UNSETTABLE.sub(_spell, _SCRIPT.sub(_spell_script, latex))


def escape_signs(text: str) -> str:
    return text.translate(_ESCAPES)


def encode_title(text: str) -> str:
    """Write a title. Unless it is all in capitals, its words keep theirs."""
    return escape(text) if text.isupper() else _protect_capitals(text)


def _protect_capitals(text: str) -> str:
    """Brace words such as "DNA" and "iPhone", since styles put titles in lower case."""
    if text.isascii() and text[1:].islower():
        return escape(text)
    pieces = _WORD_OR_OTHER.split(text)
    return "".join(f"{{{escape(piece)}}}" if piece[1:] != piece[1:].lower() else escape(piece) for piece in pieces)


def encode_rich_text(text: str, *, is_title: bool) -> str:
    """Write CSL's rich text as LaTeX."""
    protects = is_title and not to_plain_text(text).isupper()
    return translate_markup(text, _MARKS, _protect_capitals if protects else escape)


def escape_stray_signs(latex: str, signs: str) -> str:
    """Escape each of `signs` that an entry uses as text. LaTeX that TeX accepts is left as it is."""
    if not any(sign in latex for sign in signs):
        return latex
    dollars = _DOLLAR.findall(latex).count("$") if "$" in signs else 0
    if dollars % 2 or (dollars and decode_latex(latex).count("$") == latex.count("$")):  # unpaired, or all money
        latex = _DOLLAR.sub(lambda match: r"\$" if match[0] == "$" else match[0], latex)
    return _SIGN_OR_PROTECTED.sub(
        lambda match: escape_signs(match[1][0]) if match[1] and match[1][0] in signs else match[0], latex
    )


def _spell_script(match: re.Match[str]) -> str:
    if not match[0].strip("¹²³"):
        return match[0]
    return match[0].translate(_FULL_SIZE).join(_MARKS["sup" if match[1] else "sub"])


def _spell(match: re.Match[str]) -> str:
    """Spell a symbol that pdflatex cannot set. Words stay as they are, for the programs that can."""
    if match[1]:
        return match[0]
    if match[0] == "\ufffd":
        return "{?}"
    formula = find_formula(unicodedata.normalize("NFC", match[0]))
    return f"{{${formula}$}}" if formula else match[0]
