"""Decodes the LaTeX in a BibTeX value to plain or rich text, in one pass without recursion."""

import unicodedata
from functools import lru_cache
from typing import NamedTuple

from ecrf.formats.readers.latex_packages import QUANTITIES, expand_packages
from ecrf.formats.rich_text import TAGS, format_script
from ecrf.text.patterns import lazy, word_set

ACCENTS = {
    **{"`": "\u0300", "'": "\u0301", "^": "\u0302", "~": "\u0303", "=": "\u0304", "u": "\u0306", ".": "\u0307"},
    **{'"': "\u0308", "h": "\u0309", "r": "\u030a", "H": "\u030b", "v": "\u030c", "d": "\u0323", "c": "\u0327"},
    **{"k": "\u0328", "b": "\u0331", "t": "\u0361", "hat": "\u0302", "tilde": "\u0303", "bar": "\u0304"},
    **{"dot": "\u0307", "ddot": "\u0308", "check": "\u030c", "acute": "\u0301", "grave": "\u0300", "vec": "\u20d7"},
    **{"overline": "\u0304", "widehat": "\u0302", "widetilde": "\u0303", "breve": "\u0306", "not": "\u0338"},
}
_LIGATURES = {"--": "–", "---": "—", "``": "“", "''": "”", "~": " "}
# The commands that ecrf's writer uses, and those that pylatexenc's table lacks or renders differently.
_SYMBOLS = {
    **{sign: sign for sign in "&%$#_{}"},
    **dict.fromkeys(("\\", " ", ",", ";", ":", "par", "newline", "quad", "qquad", "space", "nobreakspace"), " "),
    **{"textbackslash": "\\", "textbraceleft": "{", "textbraceright": "}", "textless": "<", "textgreater": ">"},
    **{"textasciitilde": "~", "textasciicircum": "^", "textbar": "|", "textunderscore": "_", "slash": "/"},
    **{"hyphen": "-", "mathsemicolon": ";", "mathplus": "+", "i": "ı", "j": "ȷ", "TeX": "TeX", "LaTeX": "LaTeX"},
    **{"over": "/", "ne": "≠", "neq": "≠", "le": "≤", "ge": "≥", "cdot": "⋅", "mid": "∣", "|": "‖", "prime": "′"},
    **{"colon": ":", "sim": "∼", "to": "→", "ell": "ℓ", "hbar": "ℏ", "surd": "√", "bmod": " mod ", "ast": "∗"},
}
_SILENT_COMMANDS = word_set(
    "- / @ ! rm sf tt cal rmfamily sffamily ttfamily upshape limits nolimits big Big bigl bigr Bigl Bigr textstyle "
    "normalfont tiny scriptsize footnotesize small normalsize large Large relax protect xspace unskip left right "
    "allowbreak linebreak nobreak noindent boldmath displaystyle cyrchar"
)
# How many of a command's arguments are not printed.
_UNPRINTED_ARGUMENTS = {"discretionary": 2} | dict.fromkeys(
    ("noopsort", "noop", "SortNoop", "sortas", "href", "textcolor", "color", "hspace", "vspace", "label", "index"), 1
)
# The commands that style their argument, and those that style the rest of their group.
_STYLES = {
    **dict.fromkeys(("emph", "textit", "textsl", "mathit", "mkbibemph", "mkbibitalic"), "i"),
    **dict.fromkeys(("textbf", "mathbf", "mkbibbold"), "b"),
    **{"textsc": "sc", "textsuperscript": "sup", "textsubscript": "sub", "mkbibsuperscript": "sup"},
    **dict.fromkeys(("frac", "dfrac", "tfrac", "nicefrac", "sfrac"), "numerator"),
    **{"binom": "upper", "sqrt": "root", "ensuremath": "formula", "mathbb": "blackboard", "NoCaseChange": "nocase"},
    **dict.fromkeys(("enquote", "mkbibquote"), "quote"),
}
_SWITCHES = {
    **dict.fromkeys(("em", "it", "sl", "itshape", "slshape"), "i"),
    **{"bf": "b", "bfseries": "b", "sc": "sc", "scshape": "sc"},
}
_SECOND_ARGUMENTS = {"numerator": "denominator", "upper": "lower"}
_AROUND = {"quote": ("“", "”"), "upper": ("C(", ", "), "lower": ("", ")")}
_OPERATORS = word_set("log ln lg exp sin cos tan min max lim sup inf det dim deg gcd arg")
_HIGH_SIGNS = {"∘": "°", "′": "′", "′′": "″"}  # what these superscripts are in text
_BLACKBOARD = dict(zip("CHNPQRZ", "ℂℍℕℙℚℝℤ", strict=True))
_MAX_STYLE_DEPTH = 16  # deeper groups are read as plain ones, so that no text is copied more often than this

_MARKUP = lazy(r"[\\$~]|--|``|''")
_TOKEN = lazy(r"(?s)\\([A-Za-z]++)\*? *+|\\(.)|---?|``|''|[^\\{}$~^_`'-]++|.")
_FLAT_ARGUMENT = lazy(r"\{([^{}]*+)\}")
_ROOT_INDEX = lazy(r"\[([^\[\]{}\\]{1,20})\]")
_FORMULA = lazy(r"(?s)((?:[^$\\]|\\.)++)\$([0-9]?)")
_SPACED_MONEY = lazy(r"(?<=[A-Z]\$) [0-9][^$]*[ (/–-][A-Z]{1,3}\$|(?<=[0-9]\$)[ ,][^$]*[0-9]\$")  # "US$ 5", "5$"
_ESCAPED_SIGN = lazy(r"\{?\\([&%$#_~])(?:\{\})?\}?")
_URL_COMMAND = lazy(r"\\(?:url|href|path|doi) ?\{([^{}]*+)\}")


def decode_latex(value: str) -> str:
    """Return one line of LaTeX as it would print. An unescaped %, &, # or _ is taken as text."""
    if not _MARKUP.search(value):
        return value.replace("{", "").replace("}", "")
    return _Decoder(value, is_rich=False, keeps_case=False).decode()


def decode_to_rich_text(value: str, *, keeps_case: bool) -> str:
    """Decode LaTeX to CSL's rich text. With `keeps_case`, braces that protect letters' case become tags too."""
    return _Decoder(value, is_rich=True, keeps_case=keeps_case).decode()


class _Group(NamedTuple):
    """An open group, whose text is rewritten when it closes."""

    style: str
    start: int  # in the decoder's pieces
    is_braced: bool  # if not, it ends with the group around it, or after one token


class _Decoder:
    """The state of one pass over a value."""

    def __init__(self, value: str, *, is_rich: bool, keeps_case: bool) -> None:
        self._value, self._is_rich, self._keeps_case = expand_packages(value), is_rich, keeps_case
        self._position = self._formula_end = 0
        self._formula_depth = 0  # of formulas that \( or \ensuremath opened
        self._pieces: list[str] = []
        self._groups: list[_Group] = []
        self._accents: list[str] = []  # commands that wait for their letter, outermost first
        self._awaited = ""  # the style of the argument that comes next

    def decode(self) -> str:
        previous = ""
        while token := _TOKEN.match(self._value, self._position):
            self._position = token.end()
            if command := token[1] or token[2]:
                self._read_command(command, is_spaced=bool(token[1]) and token[0][-1] == " ")
            elif token[0] == "{":
                self._open_brace(is_argument=previous.startswith("\\"))
            elif token[0] == "}":
                self._close_brace()
            else:
                self._read_text(token[0])
            previous = token[0]
        while self._groups:
            self._close_group()
        return unicodedata.normalize("NFC", "".join(self._pieces))

    @property
    def _in_formula(self) -> bool:
        return self._position <= self._formula_end or self._formula_depth > 0

    def _read_command(self, name: str, *, is_spaced: bool) -> None:
        if name in ACCENTS:
            self._accents.append(name)
        elif name in _STYLES:
            self._awaited = _STYLES[name]
            if name == "sqrt" and (index := _ROOT_INDEX.match(self._value, self._position)):
                self._pieces.append(self._apply_style("sup", index[1]))
                self._position = index.end()
            elif self._awaited == "numerator" and self._last_character().isdecimal():
                self._pieces.append(" ")  # one and a half is not eleven halves
        elif name in _SWITCHES:
            self._open_group(_SWITCHES[name], is_braced=False)
        elif name in ("(", "[", ")", "]"):
            self._formula_depth = int(name in "([")
        elif name in _OPERATORS and self._in_formula:
            before = " " if self._last_character().isalnum() and not self._awaited else ""
            following = self._value[self._position : self._position + 1]
            self._add(before + name + (" " if following.isalnum() or following == "\\" else ""))
        else:
            text, self._position = _expand_command(name, self._value, self._position)
            # TeX drops the space of "\LaTeX users", but nobody means it to. In "a \leq b" it balances the other one.
            if text and is_spaced and ((text.isascii() and text.isalpha()) or self._is_spaced_relation(text)):
                text += " "
            self._add(text)

    def _is_spaced_relation(self, text: str) -> bool:
        return self._in_formula and self._last_character() == " " and unicodedata.category(text[0]) == "Sm"

    def _last_character(self) -> str:
        is_new_group = self._groups and self._groups[-1].start == len(self._pieces)
        return self._pieces[-1][-1:] if self._pieces and not is_new_group else ""

    def _read_text(self, text: str) -> None:
        if text == "$":
            self._read_dollar()
        elif text in ("^", "_") and self._in_formula:
            self._awaited = "sup" if text == "^" else "sub"
        elif self._awaited:  # an argument without braces is one character
            if stripped := text.lstrip():
                self._position -= len(stripped) - 1
                self._add(stripped[0])
        else:
            self._add(text if self._in_formula and text != "~" else _LIGATURES.get(text, text))

    def _read_dollar(self) -> None:
        if self._position <= self._formula_end:
            self._awaited = ""
        elif self._value.startswith("-$", self._position):
            self._position += 2
            self._add("−")
        elif self._value.startswith("$", self._position):  # "$$" opens or closes a display
            self._position += 1
            self._formula_depth = int(not self._formula_depth)
        else:
            self._formula_end = _find_formula_end(self._value, self._position)
            self._add("" if self._formula_end else "$")

    def _add(self, text: str) -> None:
        if self._accents and (text := text.lstrip()):
            marks = "".join(ACCENTS[accent] for accent in reversed(self._accents[-4:]))
            text = {"ı": "i", "ȷ": "j"}.get(text[0], text[0]) + marks + text[1:]
            self._accents.clear()
        if text and self._awaited:
            self._open_group(self._awaited, is_braced=False)
            self._pieces.append(text)
            self._close_group()
        elif text:
            self._pieces.append(text)

    def _open_brace(self, *, is_argument: bool) -> None:
        # As in BibTeX, only outermost braces protect, and not those that start with a command.
        protects = self._keeps_case and not (self._groups or is_argument or self._in_formula)
        protects = protects and not self._value.startswith(("\\", "$"), self._position)
        self._open_group(self._awaited or ("nocase" if protects else ""), is_braced=True)

    def _open_group(self, style: str, *, is_braced: bool) -> None:
        style = style if len(self._groups) < _MAX_STYLE_DEPTH else ""
        self._groups.append(_Group(style, len(self._pieces), is_braced))
        self._formula_depth += style == "formula"
        self._awaited = ""

    def _close_brace(self) -> None:
        if self._accents and self._accents[-1] in ("^", "~"):  # "\~{}" is a tilde
            self._pieces.append(self._accents[-1])
        self._accents.clear()
        while self._groups and not self._close_group().is_braced:
            pass

    def _close_group(self) -> _Group:
        group = self._groups.pop()
        if group.style and (text := "".join(self._pieces[group.start :])):
            self._pieces[group.start :] = [self._apply_style(group.style, text)]
        self._formula_depth = max(0, self._formula_depth - (group.style == "formula"))
        self._awaited = _SECOND_ARGUMENTS.get(group.style, "")
        return group

    def _apply_style(self, style: str, text: str) -> str:
        if style == "sup" and text in _HIGH_SIGNS:
            return _HIGH_SIGNS[text]
        if style in TAGS and self._is_rich:
            is_needless = style == "nocase" and text.lower() == text.upper()
            return text if is_needless else text.join(TAGS[style])
        if style in ("sub", "sup"):
            return format_script(style, text)
        if style in ("numerator", "denominator", "root"):
            is_one_term = len(text) == 1 or text.isdecimal() or (style == "numerator" and text.isalnum())
            term = text if is_one_term else f"({text})"
            return {"numerator": term, "denominator": f"/{term}", "root": f"√{term}"}[style]
        return _BLACKBOARD.get(text, text) if style == "blackboard" else text.join(_AROUND.get(style, ("", "")))


def decode_verbatim(value: str) -> str:
    """Decode a URL or an identifier, in which ~ and -- are literal. Signs that a program escaped are unescaped."""
    if match := _URL_COMMAND.match(value):
        value = match[1]
    value = _ESCAPED_SIGN.sub(r"\1", value.replace(r"\textunderscore", "_").replace(r"\textasciitilde", "~"))
    return value.replace("{", "").replace("}", "")


def is_known_command(name: str) -> bool:
    """Whether the decoder knows what a command prints. It takes any other for a style, or prints its name."""
    tables = (ACCENTS, _SYMBOLS, _SILENT_COMMANDS, _UNPRINTED_ARGUMENTS, _STYLES, _SWITCHES, _OPERATORS, QUANTITIES)
    return (len(name) == 1 and not name.isalpha()) or any(name in table for table in tables) or bool(_symbol(name))


def _expand_command(name: str, value: str, position: int) -> tuple[str, int]:
    """Return what a command prints, and the position at which reading continues.

    An argument that is not consumed here is printed like any other group.
    """
    if name in _SYMBOLS or name in _SILENT_COMMANDS:
        return _SYMBOLS.get(name, ""), position
    if name in ("url", "path", "nolinkurl") and (argument := _FLAT_ARGUMENT.match(value, position)):
        return decode_verbatim(argument[1]), argument.end()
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
    if not isinstance(printed, str) or name == "today":
        return ""
    return "" if "%" in printed or (printed.startswith("<") and printed.endswith(">")) else printed  # as for \cite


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
    is_money = is_money or _SPACED_MONEY.match(value, position)
    return 0 if is_money and not any(sign in body for sign in "\\^_=<>+") else match.end(1) + 1
