"""Macros: reading their definitions, and replacing a call by the macro's body."""

from collections import ChainMap
from collections.abc import Collection
from typing import NamedTuple

from ecrf.kinds.citation.in_latex.tokens import Tokens, name_of, tokenise
from ecrf.text.patterns import lazy, word_set

_PLAIN_DEFINERS = word_set("def gdef edef xdef")
DEFINERS = _PLAIN_DEFINERS | word_set("let newcommand renewcommand providecommand DeclareRobustCommand urldef")
_DEFINER = lazy(rf"\\(?:{'|'.join(sorted(DEFINERS))})(?![A-Za-z])")


class Macro(NamedTuple):
    """What a command stands for."""

    body: tuple[str, ...]
    ends: tuple[str, ...] = ()  # for each parameter, the token that ends its argument, or "" for an ordinary one
    default: tuple[str, ...] | None = None  # of the first argument, if that is optional
    opening: str = ""  # a sign that stands before the first argument

    def call(self, tokens: Tokens) -> None:
        """Replace the macro's arguments, which come next, by its body."""
        arguments: dict[str, list[str]] = {}
        if self.ends:
            tokens.skip(self.opening or "*")
        for number, end in enumerate(self.ends, 1):
            if number == 1 and self.default is not None:
                option = tokens.take_option()
                arguments["#1"] = list(self.default) if option is None else option
            else:
                arguments[f"#{number}"] = tokens.take_until(end) if end else tokens.take_argument()
        tokens.spend(len(self.body))
        for token in reversed(self.body):
            tokens.push(arguments[token] if token in arguments else (token[1:] if token[:2] == "##" else token,))


Macros = ChainMap[str, Macro]  # The last map has those of packages, which a file's own overrule.


def define(definer: str, tokens: Tokens, macros: Macros, fixed: Collection[str]) -> None:
    """Read the definition that follows a command such as \\def into `macros`, unless its name is among `fixed`."""
    tokens.skip("*")
    name = name_of("".join(tokens.take_argument()).strip())
    if definer == "let":
        tokens.skip("=")
        meaning = tokens.take_single()
        macro = macros.get(name_of(meaning)) or Macro((meaning,))
    elif definer == "urldef":
        macro = Macro((tokens.take_single(), "{", *tokens.take_argument(), "}"))
    elif definer in _PLAIN_DEFINERS:
        macro = _read_plain_definition(tokens)
    else:
        count, default = "".join(tokens.take_option() or ()).strip(), tokens.take_option()
        ends = ("",) * (int(count) if count in tuple("123456789") else 0)
        macro = Macro(tuple(tokens.take_argument()), ends, None if default is None else tuple(default))
    is_provided = definer == "providecommand" and any(name in own for own in macros.maps[:-1])
    if name and name not in fixed and not is_provided:
        macros[name] = macro


def _read_plain_definition(tokens: Tokens) -> Macro:
    """Read the parameters and body of a \\def. Of a delimiter, only the first token counts."""
    opening, ends = "", []
    for token in tokens.take_until("{"):
        if token.startswith("#"):
            ends.append("")
        elif token.strip() and not (ends[-1] if ends else opening):
            sign = token.strip() if token.startswith("\\") else token.strip()[0]
            if ends:
                ends[-1] = sign
            else:
                opening = sign
    return Macro(tuple(tokens.take_until("}")), tuple(ends[:9]), None, opening)


def read_definitions(latex: str, macros: Macros, fixed: Collection[str] = ()) -> None:
    """Read all the definitions in a stretch of LaTeX, whatever conditions they stand under, and pass over the rest."""
    if first := _DEFINER.search(latex):
        tokens = Tokens(tokenise(latex[first.start() :]), budget=0)
        while token := tokens.take():
            if (name := name_of(token)) in DEFINERS:
                define(name, tokens, macros, fixed)
