"""Cuts LaTeX into the items of its bibliographies and the stretches around them, and turns an item into text."""

import re
from collections.abc import Iterator
from itertools import chain, pairwise
from typing import NamedTuple

from ecrf.formats.readers.markup import decode_text
from ecrf.kinds.citation.in_latex.tokens import Tokens, tokenise
from ecrf.text.patterns import lazy

# In an address, "%20" starts no comment and "~" is no space, whether or not a command protects it.
_ADDRESS = r"(?:https?|ftp)://(?:[^\s{}\\%$`']|%[0-9A-Fa-f]{2}|\\[_%&#]|'(?!'))++"
_UNREAD = lazy(
    rf"(?sm)(?P<kept>\\[\\%]|{_ADDRESS}|\\(?:url|path|doi) ?\{{[^\s{{}}]{{0,500}}+\}})|%[^\n]*+"
    r"|\\verb\*?(?P<mark>[^\sA-Za-z])(?P<verbatim>[^\n]{0,200}?)(?P=mark)"
    r"|\\begin\{(?P<name>comment|[Vv]erbatim\*?|lstlisting|minted)\}.*?(?:\\end\{(?P=name)\}|\Z)"
    r"|^[ \t]*+\\iffalse\b.*?(?:\\(?:fi|else)\b|\Z)|^[ \t]*+\\end\{document\}.*+"
)
_BOUNDARY = lazy(
    r"\\(?:(?<!command\\)(?P<item>bibitem|harvarditem)(?=(?:\s|%\n)*+[\[{](?!#))"
    r"|(?P<bib>bib)(?=\{[^{}#]++\}\s*+\{[A-Za-z]++\}\s*+\{)"
    r"|(?P<edge>begin|end) ?\{(?:\w{0,9}thebibliography|biblist)\})"
)
_ALIAS = lazy(r"\\(?:def|let|newcommand) ?\{?(\\[A-Za-z]++)\}? ?=?(?:\{\\bibitem\}|(?<=[a-z=])\\bibitem\b)")
_COMMAND = lazy(r"\\[A-Za-z]++(?=[\[{])")
_PARAGRAPH_END = lazy(r"\n[ \t]*+\n")
_BARE_ADDRESS = lazy(rf"\\url\{{[^{{}}]*+\}}|({_ADDRESS})")
_SINGLE_QUOTES = lazy(r"`([^`]{0,500}?)'(?!\w)")
# What is doubled because both a style and a command print it, and the space that a command leaves before a stop.
_SURPLUS = lazy(r"(?i)\bdoi:? ?(?=doi:|https?://)|(?<=[^.]\.) ?\.(?= |$)(?! \.)|(?<=[^.]) (?=[,.](?: (?!\.)|$))")


class Stretch(NamedTuple):
    """A stretch of a source."""

    command: str  # that starts it: "bibitem", "harvarditem" or "bib"; "" outside the items
    latex: str  # without that command
    line: int
    is_in_list: bool  # whether it is inside a list's environment


def strip_comments(latex: str) -> str:
    """Empty the comments, and what else TeX does not read as LaTeX. Every line keeps its number."""

    def replace(match: re.Match[str]) -> str:
        if match["mark"]:
            return match["verbatim"].replace("\\", "\\textbackslash ").replace("%", "\\%")
        return match["kept"] or ("%" if match[0][0] == "%" else "\n" * match[0].count("\n"))

    return _UNREAD.sub(replace, latex + "\n")


def cut_stretches(latex: str) -> Iterator[Stretch]:
    """Cut a source without comments at each item, and at the edges of each list.

    An item ends where the next one starts or the list ends. If nothing follows, it ends with its paragraph.
    """
    if aliases := set(_ALIAS.findall(latex)):  # an author's short names for the command
        latex = _COMMAND.sub(lambda command: "\\bibitem" if command[0] in aliases else command[0], latex)
    line, is_in_list = 1, False
    for boundary, following in pairwise(chain([None], _BOUNDARY.finditer(latex), [None])):
        stretch = latex[boundary.end() if boundary else 0 : following.start() if following else len(latex)]
        command = (boundary["item"] or boundary["bib"] or "") if boundary else ""
        if boundary and boundary["edge"]:
            is_in_list = boundary["edge"] == "begin"
        is_last = command and (not following or following["edge"] == "begin")
        end = blank.start() if is_last and (blank := _PARAGRAPH_END.search(stretch)) else len(stretch)
        yield Stretch(command, stretch[:end], line, is_in_list)
        if stretch[end:]:
            yield Stretch("", stretch[end:], line + stretch.count("\n", 0, end), False)
        line += stretch.count("\n")


def split_item(item: Stretch) -> tuple[str, str]:
    """Return an item's key, and the LaTeX of its reference. Its label is dropped."""
    tokens = Tokens(tokenise(item.latex), budget=0)
    tokens.take_option()
    for _ in range(3 if item.command == "harvarditem" else 1):  # The names and the year come first.
        key = "".join(tokens.take_argument())
    return " ".join(key.split()), "".join(iter(tokens.take, ""))


def print_text(latex: str) -> str:
    """Return LaTeX without macros as one line of plain text."""
    latex = _BARE_ADDRESS.sub(lambda match: rf"\url{{{match[1]}}}" if match[1] else match[0], " ".join(latex.split()))
    text = _SINGLE_QUOTES.sub(r"‘\1’", decode_text(latex))
    return _SURPLUS.sub("", text)
