"""Expands the macros of a stretch of LaTeX, and carries out the few of TeX's primitives that bibliographies use.

What is left is accents, fonts, signs and formulas, which `decode_latex` turns into text.
"""

from collections.abc import Callable
from typing import NamedTuple

from ecrf.formats.readers.latex import ACCENTS, decode_verbatim, is_known_command
from ecrf.kinds.citation.in_latex.macros import DEFINERS, Macro, Macros, define, read_definitions
from ecrf.kinds.citation.in_latex.packages import DITTO, MONTHS, load_packages
from ecrf.kinds.citation.in_latex.tokens import OverBudgetError, Tokens, name_of, tokenise
from ecrf.limits import LATEX_ALLOWANCE, MAX_LATEX_EXPANSION
from ecrf.text.patterns import lazy, word_set

_LENGTH = (
    r"[-+ ]{0,4}+(?:[0-9.,]{1,12}+ ?(?:true ?)?(?:pt|e[mx]|[cm]m|in|bp|pc|sp|mu|fil{1,3}|\\[A-Za-z@]++)|\\[A-Za-z@]++)"
)
_NUMBER = r"[-+ ]{0,4}+(?:[0-9]{1,10}+|\\[A-Za-z@]++)"
_GLUE = lazy(rf" ?=?{_LENGTH}(?:\s{{0,9}}+(?:plus|minus)\s{{0,9}}+{_LENGTH}){{0,2}}+\s*+")
_INTEGER = lazy(rf" ?=?{_NUMBER}\s*+")
_BOX_SIZE = lazy(rf"(?:\s{{0,9}}+(?:to|spread|width|height|depth)\s{{0,9}}+{_LENGTH}){{0,3}}+")
_COMPARISON = lazy(rf"(?:{_LENGTH}|{_NUMBER}) ?[<=>](?:{_LENGTH}|{_NUMBER}) ?")
# The primitives that take a number or a length without braces: its form, and the tokens that they stand for.
_MEASURED = {
    **dict.fromkeys(("kern", "raise", "lower", "itemsep", "parskip", "spaceskip", "baselineskip"), (_GLUE, "")),
    **dict.fromkeys(("penalty", "spacefactor", "hyphenpenalty", "language"), (_INTEGER, "")),
    **dict.fromkeys(("hskip", "vskip"), (_GLUE, " ")),
    **dict.fromkeys(("hbox", "vbox"), (_BOX_SIZE, "")),
    **dict.fromkeys(("vrule", "hrule"), (_BOX_SIZE, "\\hrulefill")),
    **dict.fromkeys(("ifnum", "ifdim"), (_COMPARISON, "")),
}
_KEPT = word_set("emph textit textbf textsc enquote relax unskip em it bf") | ACCENTS.keys()  # whatever a file defines
_END_OF_ARGUMENT = "\\end of argument"  # no file can have this token
_SPACE = lazy(r"\s++|\\(?:[-/ ]|allowbreak|linebreak)")


class Link(NamedTuple):
    """An address that \\href does not print."""

    address: str
    follows_semicolon: bool  # If so, it may belong to a later work of the item.


class Expander:
    """The macros of one file, which grow as its definitions are read."""

    def __init__(self) -> None:
        packages, fixed = load_packages()
        self._macros, self._fixed = Macros({}, packages), fixed | _KEPT | _Expansion.PRIMITIVES.keys() | DEFINERS
        self._allowance = LATEX_ALLOWANCE  # shared by the stretches that expand to more than their own share
        self.unknown: dict[str, None] = {}  # the commands that were printed as their names, in order
        self.gave_up = False  # whether the last stretch was expanded without the file's macros

    def read_definitions(self, latex: str) -> None:
        read_definitions(latex, self._macros, self._fixed)

    def expand(self, latex: str) -> tuple[str, list[Link]]:
        """Return a stretch without macros, and its links. If the file's macros do not end, they are left out.

        Raises `OverBudgetError` if even that is not enough.
        """
        share = MAX_LATEX_EXPANSION * len(latex)
        tokens = Tokens(tokenise(latex), share + self._allowance)
        try:
            expansion, self.gave_up = _Expansion(tokens, self._macros, self._fixed).run(), False
        except OverBudgetError:
            self.gave_up = True
            expansion = _Expansion(Tokens(tokenise(latex), share), self._macros.parents, self._fixed).run()
        self._allowance = max(0, min(self._allowance, int(tokens.budget)))
        self.unknown |= expansion.unknown
        return "".join(expansion.output), expansion.links


class _Expansion:
    """The state of one pass over a stretch. What it defines holds only within it."""

    def __init__(self, tokens: Tokens, macros: Macros, fixed: frozenset[str]) -> None:
        self._tokens, self._macros, self._fixed = tokens, macros.new_child(), fixed
        self._waiting: list[tuple[Callable[[str], None], list[str]]] = []  # for each open argument: its use, the output
        self._has_words = self._has_semicolon = False
        self.output: list[str] = []
        self.links: list[Link] = []
        self.unknown: dict[str, None] = {}

    def run(self) -> "_Expansion":
        while token := self._tokens.take():
            if token == _END_OF_ARGUMENT:
                self._close_argument()
            elif name := name_of(token):
                self._run_command(name, token)
            else:
                self._print(token)
        while self._waiting:
            self._close_argument()
        return self

    def _print(self, text: str) -> None:
        if text[:1].isalpha() and self.output and self.output[-1][:1] == "\\" and self.output[-1][-1].isalpha():
            self.output.append(" ")  # or it would lengthen the command's name
        self._has_words = self._has_words or any(map(str.isalpha, text))
        self._has_semicolon = self._has_semicolon or ";" in text
        self.output.append(text)

    def _run_command(self, name: str, token: str) -> None:
        tokens = self._tokens
        if macro := self._macros.get(name):
            macro.call(tokens)
        elif name in self.PRIMITIVES:
            self.PRIMITIVES[name](self)
        elif name in DEFINERS:
            define(name, tokens, self._macros, self._fixed)
        elif name in _MEASURED:
            tokens.skip_pattern(_MEASURED[name][0])
            tokens.push([_MEASURED[name][1]])
        elif is_known_command(name):
            self.output.append(token)
        elif not (name.startswith("if") or "@" in name):  # An unknown condition holds, and internals print nothing.
            self._print_unknown(token)

    def _print_unknown(self, token: str) -> None:
        """Print a command as its name, unless it has an argument: most such commands only style that."""
        if self._tokens.peek() == "{":
            self._tokens.take()
            has_argument = self._tokens.peek() != "}"
            self._tokens.push(["{"])
            if has_argument:
                return
        self.unknown[name_of(token)] = None
        self._print(token[1:])

    def _expand_argument(self, argument: list[str], use: Callable[[str], None]) -> None:
        """Have an argument expanded, and then handed to `use` instead of being printed."""
        self._waiting.append((use, self.output))
        self.output = []
        self._tokens.push([*argument, _END_OF_ARGUMENT])

    def _close_argument(self) -> None:
        if self._waiting:
            text = "".join(self.output)
            self._tokens.spend(len(text))
            use, self.output = self._waiting.pop()
            use(text)

    def _url(self) -> None:
        self._expand_argument(
            self._tokens.take_argument(), lambda text: self.output.append(rf"\url{{{_clean_address(text)}}}")
        )

    def _href(self) -> None:
        follows_semicolon = self._has_semicolon
        self._expand_argument(
            self._tokens.take_argument(), lambda text: self.links.append(Link(_clean_address(text), follows_semicolon))
        )

    def _csname(self) -> None:
        def call(name: str) -> None:
            if name in self._macros:
                self._tokens.push([f"\\{name}"])

        self._expand_argument(self._tokens.take_until("\\endcsname"), call)

    def _take_meaning(self) -> Macro | str:
        """Read an operand of \\ifx. All undefined commands have one meaning, which is that of \\relax."""
        token = self._tokens.take_single()
        if (name := name_of(token)) == "csname":
            name = "".join(self._tokens.take_until("\\endcsname"))
        elif not name:
            return token
        is_primitive = name != "relax" and (name in self.PRIMITIVES or is_known_command(name))
        return self._macros.get(name) or name * is_primitive

    def _ifx(self) -> None:
        if self._take_meaning() != self._take_meaning():
            self._skip_branch()

    def _if(self) -> None:
        if self._tokens.take_single() != self._tokens.take_single():
            self._skip_branch()

    def _skip_branch(self) -> None:
        """Skip to the \\else or \\fi of the open condition. If there is none, nothing is skipped."""
        skipped, depth = [], 0
        while token := self._tokens.take():
            skipped.append(token)
            name = name_of(token)
            if name in ("else", "fi") and not depth:
                return
            is_condition = name.startswith("if") and name not in self._macros and name not in ("iff", "ifblank")
            depth += is_condition - (name == "fi")
        self._tokens.push(skipped)

    def _expandafter(self) -> None:
        """Close a condition before the next command reads its arguments. Its other uses change no text."""
        first = self._tokens.take()
        following = name_of(self._tokens.peek())
        if following in ("else", "fi"):
            self._tokens.take()
            self.PRIMITIVES[following](self)
        self._tokens.push([first])

    def _choose(self, condition: bool) -> None:
        branches = self._tokens.take_argument(), self._tokens.take_argument()
        self._tokens.push(branches[not condition])

    def _ifblank(self) -> None:
        self._choose(not "".join(self._tokens.take_argument()).strip("{} \n"))

    def _ifundefined(self) -> None:
        self._choose("".join(self._tokens.take_argument()) not in self._macros)

    def _ifnextchar(self) -> None:
        sign = "".join(self._tokens.take_argument())
        branches = self._tokens.take_argument(), self._tokens.take_argument()
        following = self._tokens.take_single()
        self._tokens.push([*branches[following != sign], following])

    def _begin(self) -> None:
        name = "".join(self._tokens.take_argument())
        self._tokens.take_option()
        if name.startswith("otherlanguage"):
            self._tokens.take_argument()
        self._print(" doi:" if name == "APACrefDOI" else "")

    def _end(self) -> None:
        self._tokens.take_argument()

    def _break_line(self) -> None:
        self._tokens.skip("*")
        if self._tokens.peek() == "[":
            self._tokens.take_option()
        self._print(" ")

    def _draw_rule(self) -> None:
        """Print the rule that stands for repeated authors. One that follows any words is only layout."""
        self._print("" if self._has_words else DITTO)

    def _unskip(self) -> None:
        while self.output and not self.output[-1].removeprefix("\\").strip():
            self.output.pop()
        if self.output and not self.output[-1].startswith("\\"):
            self.output[-1] = self.output[-1].rstrip()

    def _xspace(self) -> None:
        self._print(" " * self._tokens.peek()[:1].isalnum())

    def _monthname(self) -> None:
        number = "".join(self._tokens.take_argument())
        self._tokens.push(list(tokenise(_MONTHS_BY_NUMBER.get(number.lstrip("0"), number))))

    def _uppercase(self) -> None:
        self._tokens.push([token if name_of(token) else token.upper() for token in self._tokens.take_argument()])

    def _do_nothing(self) -> None:
        pass

    PRIMITIVES: dict[str, Callable[["_Expansion"], None]] = {  # noqa: RUF012
        **{"url": _url, "href": _href, "csname": _csname, "expandafter": _expandafter, "begin": _begin, "end": _end},
        **{"ifx": _ifx, "if": _if, "iffalse": _skip_branch, "ifmmode": _skip_branch, "ifvmode": _skip_branch},
        **{"else": _skip_branch, "fi": _do_nothing, "ifblank": _ifblank, "@ifundefined": _ifundefined},
        **{"@ifnextchar": _ifnextchar, "\\": _break_line, "hrulefill": _draw_rule, "unskip": _unskip},
        **{"xspace": _xspace, "monthname": _monthname, "uppercase": _uppercase, "MakeUppercase": _uppercase},
    }


_MONTHS_BY_NUMBER = {str(number): month for number, month in enumerate(MONTHS, 1)}


def _clean_address(latex: str) -> str:
    return decode_verbatim(_SPACE.sub("", latex.replace("\\url{", "{")))
