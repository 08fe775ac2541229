"""LaTeX in a BibTeX value, as plain text. One pass with no recursion, so any nesting costs linear time."""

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
# What ecrf's writer uses, and what pylatexenc's table lacks or renders otherwise.
_SYMBOLS = {
    **{sign: sign for sign in "&%$#_{}"},
    **dict.fromkeys(("\\", " ", ",", ";", ":", "par", "newline", "quad", "qquad", "space", "nobreakspace"), " "),
    **{"textbackslash": "\\", "textbraceleft": "{", "textbraceright": "}", "textless": "<", "textgreater": ">"},
    **{"textasciitilde": "~", "textasciicircum": "^", "textbar": "|", "textunderscore": "_", "slash": "/"},
    **{"hyphen": "-", "mathsemicolon": ";", "mathplus": "+", "i": "ı", "j": "ȷ", "TeX": "TeX", "LaTeX": "LaTeX"},
}
_SILENT = word_set(
    "- / @ ! ( ) [ ] bf it em rm sc sf sl tt cal bfseries itshape scshape rmfamily sffamily ttfamily upshape "
    "normalfont tiny scriptsize footnotesize small normalsize large Large relax protect xspace unskip left right "
    "allowbreak linebreak nobreak noindent boldmath displaystyle"
)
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


def plain_text(value: str) -> str:
    """`value`, which is on one line, as it would print. A bare %, &, # or _ is taken as meant."""
    if not _MARKUP.search(value):
        return value.replace("{", "").replace("}", "")
    pieces: list[str] = []
    accents: list[str] = []  # commands that wait for their letter, outermost first
    at = formula_end = 0
    while token := _TOKEN.match(value, at):
        at, text, command = token.end(), token[0], token[1] or token[2]
        in_formula = at <= formula_end
        script = _TEXT_SCRIPTS.get(command) or (text if in_formula and text in _SCRIPTS else "")
        if script and (digits := _SCRIPT.match(value, at)):
            at, text = digits.end(), (digits[1] or digits[2]).translate(_SCRIPTS[script])
        elif command in _ACCENTS:
            accents.append(command)
            continue
        elif command:
            text, at = _command(command, value, at)
            if token[1] and text.isascii() and text.isalpha() and token[0][-1] == " ":
                text += " "  # TeX drops the space of "\LaTeX users", but nobody means it to
        elif text == "$":
            formula_end = formula_end if in_formula else _formula_end(value, at)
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


def verbatim(value: str) -> str:
    """An address or identifier, in which ~ and -- are themselves. Some programs escape its signs all the same."""
    if match := _URL_COMMAND.match(value):
        value = match[1]
    value = _ESCAPED_SIGN.sub(r"\1", value.replace(r"\textunderscore", "_").replace(r"\textasciitilde", "~"))
    return value.replace("{", "").replace("}", "")


def _command(name: str, value: str, at: int) -> tuple[str, int]:
    """What a command prints, and where reading goes on. An argument that is left unread prints as any group does."""
    if name in _SYMBOLS or name in _SILENT:
        return _SYMBOLS.get(name, ""), at
    if name in ("url", "path", "nolinkurl") and (argument := _FLAT_ARGUMENT.match(value, at)):
        return verbatim(argument[1]), argument.end()
    if name in ("enquote", "mkbibquote") and (argument := _FLAT_ARGUMENT.match(value, at)):
        return f"“{plain_text(argument[1])}”", argument.end()
    if name in _UNPRINTED_ARGUMENTS:
        for _ in range(_UNPRINTED_ARGUMENTS[name]):
            at = argument.end() if (argument := _FLAT_ARGUMENT.match(value, at)) else at
        return "", at
    has_argument = value.startswith("{", at) and not value.startswith("{}", at)
    return _symbol(name) or ("" if has_argument else name), at


@lru_cache(maxsize=1024)
def _symbol(name: str) -> str:
    """The letter or sign that a command without arguments stands for, or ""."""
    printed = getattr(_symbol_table().get_macro_spec(name), "simplify_repl", None)  # type: ignore[attr-defined]
    return printed if isinstance(printed, str) and "%" not in printed and name != "today" else ""


@lru_cache(maxsize=1)
def _symbol_table() -> object:
    # Only pylatexenc's table is used: its parser is recursive, and takes a bare % for a comment.
    from pylatexenc.latex2text import get_default_latex_context_db  # type: ignore[import-untyped]

    return get_default_latex_context_db()


def _formula_end(value: str, at: int) -> int:
    """Where the formula that starts at `at` ends; 0 if the dollar sign before it is money, as in "$5 or $10"."""
    if not (match := _FORMULA.match(value, at)):
        return 0
    body = match[1]
    is_money = (body[0].isdigit() and (match[2] or " " in body)) or body[0] != " " == body[-1]
    return 0 if is_money and not any(sign in body for sign in "\\^_=<>+") else match.end(1) + 1
