"""Decodes the LaTeX in a BibTeX value to plain text, in one pass without recursion, however deep the nesting."""

import unicodedata
from functools import lru_cache

from ecrf.text.patterns import lazy, word_set

_ACCENTS = {
    **{"`": "\u0300", "'": "\u0301", "^": "\u0302", "~": "\u0303", "=": "\u0304", "u": "\u0306", ".": "\u0307"},
    **{'"': "\u0308", "h": "\u0309", "r": "\u030a", "H": "\u030b", "v": "\u030c", "d": "\u0323", "c": "\u0327"},
    **{"k": "\u0328", "b": "\u0331", "t": "\u0361", "hat": "\u0302", "tilde": "\u0303", "bar": "\u0304"},
    **{"dot": "\u0307", "ddot": "\u0308", "check": "\u030c", "acute": "\u0301", "grave": "\u0300", "vec": "\u20d7"},
}
_LIGATURES = {"--": "–", "---": "—", "``": "“", "''": "”", "~": " "}
# The commands that ecrf's writer uses, and those that pylatexenc's table lacks or renders differently.
_SYMBOLS = {
    **{sign: sign for sign in "&%$#_{}"},
    **dict.fromkeys(("\\", " ", ",", ";", ":", "par", "newline", "quad", "qquad", "space", "nobreakspace"), " "),
    **{"textbackslash": "\\", "textbraceleft": "{", "textbraceright": "}", "textless": "<", "textgreater": ">"},
    **{"textasciitilde": "~", "textasciicircum": "^", "textbar": "|", "textunderscore": "_", "slash": "/"},
    **{"hyphen": "-", "mathsemicolon": ";", "mathplus": "+", "i": "ı", "j": "ȷ", "TeX": "TeX", "LaTeX": "LaTeX"},
}
_SILENT_COMMANDS = word_set(
    "- / @ ! ( ) [ ] bf it em rm sc sf sl tt cal bfseries itshape scshape rmfamily sffamily ttfamily upshape "
    "normalfont tiny scriptsize footnotesize small normalsize large Large relax protect xspace unskip left right "
    "allowbreak linebreak nobreak noindent boldmath displaystyle"
)
# How many of a command's arguments are not printed.
_UNPRINTED_ARGUMENTS = {"discretionary": 2} | dict.fromkeys(
    ("noopsort", "noop", "SortNoop", "sortas", "href", "textcolor", "color", "hspace", "vspace", "label", "index"), 1
)
_SCRIPTS = {"^": str.maketrans("0123456789+-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻"), "_": str.maketrans("0123456789+-", "₀₁₂₃₄₅₆₇₈₉₊₋")}
_TEXT_SCRIPTS = {"textsuperscript": "^", "textsubscript": "_"}

_MARKUP = lazy(r"[\\$~]|--|``|''")
_TOKEN = lazy(r"(?s)\\([A-Za-z]++)\*? *+|\\(.)|---?|``|''|[^\\{}$~^_`'-]++|.")
_FLAT_ARGUMENT = lazy(r"\{([^{}]*+)\}")
_SCRIPT = lazy(r"\{([0-9+-]++)\}|([0-9+-])")
_FORMULA = lazy(r"(?s)((?:[^$\\]|\\.)++)\$([0-9]?)")
_ESCAPED_SIGN = lazy(r"\{?\\([&%$#_~])(?:\{\})?\}?")
_URL_COMMAND = lazy(r"\\(?:url|href|path|doi) ?\{([^{}]*+)\}")


def decode_latex(value: str) -> str:
    """Return one line of LaTeX as it would print. An unescaped %, &, # or _ is taken as text."""
    if not _MARKUP.search(value):
        return value.replace("{", "").replace("}", "")
    pieces: list[str] = []
    accents: list[str] = []  # commands that wait for their letter, outermost first
    position = formula_end = 0
    while token := _TOKEN.match(value, position):
        position, text, command = token.end(), token[0], token[1] or token[2]
        in_formula = position <= formula_end
        script = _TEXT_SCRIPTS.get(command) or (text if in_formula and text in _SCRIPTS else "")
        if script and (digits := _SCRIPT.match(value, position)):
            position, text = digits.end(), (digits[1] or digits[2]).translate(_SCRIPTS[script])
        elif command in _ACCENTS:
            accents.append(command)
            continue
        elif command:
            text, position = _expand_command(command, value, position)
            if token[1] and text.isascii() and text.isalpha() and token[0][-1] == " ":
                text += " "  # TeX drops the space of "\LaTeX users", but nobody means it to
        elif text == "$":
            formula_end = formula_end if in_formula else _find_formula_end(value, position)
            text = "" if formula_end else text
        elif text == "}":
            text = accents.pop() if accents and accents[-1] in "^~" else ""  # "\~{}" is a tilde
            accents.clear()
        elif text == "{":
            continue
        elif not in_formula:
            text = _LIGATURES.get(text, text)
        if accents and (text := text.lstrip()):
            marks = "".join(_ACCENTS[accent] for accent in reversed(accents[-4:]))
            text = {"ı": "i", "ȷ": "j"}.get(text[0], text[0]) + marks + text[1:]
            accents.clear()
        pieces.append(text)
    return unicodedata.normalize("NFC", "".join(pieces))


def decode_verbatim(value: str) -> str:
    """Decode a URL or an identifier, in which ~ and -- are literal. Signs that a program escaped are unescaped."""
    if match := _URL_COMMAND.match(value):
        value = match[1]
    value = _ESCAPED_SIGN.sub(r"\1", value.replace(r"\textunderscore", "_").replace(r"\textasciitilde", "~"))
    return value.replace("{", "").replace("}", "")


def _expand_command(name: str, value: str, position: int) -> tuple[str, int]:
    """Return what a command prints, and the position at which reading continues.

    An argument that is not consumed here is printed like any other group.
    """
    if name in _SYMBOLS or name in _SILENT_COMMANDS:
        return _SYMBOLS.get(name, ""), position
    if name in ("url", "path", "nolinkurl") and (argument := _FLAT_ARGUMENT.match(value, position)):
        return decode_verbatim(argument[1]), argument.end()
    if name in ("enquote", "mkbibquote") and (argument := _FLAT_ARGUMENT.match(value, position)):
        return f"“{decode_latex(argument[1])}”", argument.end()
    if name in _UNPRINTED_ARGUMENTS:
        for _ in range(_UNPRINTED_ARGUMENTS[name]):
            position = argument.end() if (argument := _FLAT_ARGUMENT.match(value, position)) else position
        return "", position
    has_argument = value.startswith("{", position) and not value.startswith("{}", position)
    return _symbol(name) or ("" if has_argument else name), position


@lru_cache(maxsize=1024)
def _symbol(name: str) -> str:
    """Return the letter or sign that a command without arguments stands for, or ""."""
    printed = getattr(_symbol_table().get_macro_spec(name), "simplify_repl", None)  # type: ignore[attr-defined]
    return printed if isinstance(printed, str) and "%" not in printed and name != "today" else ""


@lru_cache(maxsize=1)
def _symbol_table() -> object:
    # Only pylatexenc's table is used: its parser is recursive, and takes a bare % for a comment.
    from pylatexenc.latex2text import get_default_latex_context_db  # type: ignore[import-untyped]

    return get_default_latex_context_db()


def _find_formula_end(value: str, position: int) -> int:
    """Return the end of the formula that starts at `position`; 0 if its dollar sign is money, as in "$5 or $10"."""
    if not (match := _FORMULA.match(value, position)):
        return 0
    body = match[1]
    is_money = (body[0].isdigit() and (match[2] or " " in body)) or body[0] != " " == body[-1]
    return 0 if is_money and not any(sign in body for sign in "\\^_=<>+") else match.end(1) + 1
