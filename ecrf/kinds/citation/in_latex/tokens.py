"""TeX's tokens, and the ways in which commands read their arguments from them.

A token is a string. A command keeps its backslash, and one space if any followed its name. Unlike in TeX, a run of
ordinary characters is one token, which is split only when a command takes part of it.
"""

import re
from collections.abc import Iterable, Iterator, Sequence

from ecrf.text.patterns import lazy

_TOKEN = lazy(r"(?s)%\n\s*+|(\\[A-Za-z@]++)((?:\s|%\n)*+)|(\\.|##?[1-9]|[^\\{}\[\]%#]{1,80}+|.)")
_MAX_AHEAD = 12  # tokens, in which a number or a length must end


class OverBudgetError(Exception):
    """Macros have expanded to more than they may."""


def tokenise(latex: str) -> Iterator[str]:
    """Yield the tokens of LaTeX whose comments are empty."""
    for match in _TOKEN.finditer(latex):
        if match[1]:
            yield match[1] + " " * bool(match[2])
        elif match[3]:
            yield "\\ " if match[3] in ("\\\n", "\\\t") else match[3]


def name_of(token: str) -> str:
    """Return the name of a command, or "" for any other token."""
    return token[1:].rstrip() or token[1:] if token.startswith("\\") else ""


class Tokens:
    """The tokens that are still to be read. Putting tokens back spends a budget of characters, which ends any loop."""

    def __init__(self, tokens: Iterable[str], budget: float) -> None:
        self._rest = iter(tokens)
        self._pushed: list[str] = []  # the next token is the last
        self.budget = budget

    def take(self) -> str:
        """Remove and return the next token, or "" at the end."""
        return self._pushed.pop() if self._pushed else next(self._rest, "")

    def push(self, tokens: Sequence[str]) -> None:
        """Put tokens in front of the rest."""
        self.spend(1 + sum(map(len, tokens)))
        self._pushed += filter(None, reversed(tokens))

    def spend(self, characters: int) -> None:
        self.budget -= characters
        if self.budget < 0:
            raise OverBudgetError

    def peek(self) -> str:
        """Return the next token without removing it."""
        if token := self.take():
            self._pushed.append(token)
        return token

    def take_single(self) -> str:
        """Remove and return the next command or character that is not a space."""
        while (token := self.take()).isspace():
            pass
        if token.startswith(("\\", "#")):
            return token
        token = token.lstrip()
        if token[1:]:
            self._pushed.append(token[1:])
        return token[:1]

    def skip(self, sign: str) -> bool:
        """Remove a sign, with the spaces before it, if it comes next."""
        spaces = ""
        while self.peek().isspace():
            spaces = self.take()
        if is_next := self.peek().lstrip().startswith(sign):
            self.take_single()
        elif spaces:
            self._pushed.append(spaces)
        return is_next

    def skip_pattern(self, pattern: re.Pattern[str]) -> None:
        """Remove what a pattern matches at the start of the next few tokens."""
        ahead = "".join(self.take() for _ in range(_MAX_AHEAD))
        match = pattern.match(ahead)
        self._pushed += reversed(list(tokenise(ahead[match.end() if match else 0 :])))

    def take_argument(self) -> list[str]:
        """Remove an argument, and return it without its braces."""
        token = self.take_single()
        if token == "}":
            self._pushed.append(token)
            return []
        return self.take_until("}") if token == "{" else [token] * bool(token)

    def take_option(self) -> list[str] | None:
        """Remove and return an argument in square brackets, if one comes next."""
        return self.take_until("]") if self.skip("[") else None

    def take_until(self, end: str) -> list[str]:
        """Remove and return the tokens before `end`, a command or a character outside braces. It is removed too."""
        taken: list[str] = []
        depth, is_in_runs = 0, end[0] not in "\\{}[]"
        while token := self.take():
            if depth <= 0 and token.rstrip() == end:
                break
            if depth <= 0 and is_in_runs and token[0] != "\\" and end in token:
                before, _, after = token.partition(end)
                self._pushed += [after] * bool(after)
                return taken + [before] * bool(before)
            depth += (token == "{") - (token == "}")
            taken.append(token)
        return taken
