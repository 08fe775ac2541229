"""Regular expressions that are compiled at their first use, to keep start-up short, and sets of strings."""

import re
from typing import Any, cast

from ecrf.text._strings import Substrings as Substrings


class _Forwarded:
    """An attribute of the compiled pattern. Unlike `__getattr__`, it costs nothing once the instance has its value."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, pattern: "_LazyPattern | None", owner: type) -> Any:
        if pattern is None:
            return self
        value = getattr(re.compile(pattern.pattern), self._name)
        setattr(pattern, self._name, value)
        return value


class _LazyPattern:
    """Stands in for a compiled pattern, and compiles it when an attribute is first used."""

    match, fullmatch, search, findall, finditer, split, sub, subn = (_Forwarded() for _ in range(8))
    flags, groups, groupindex = (_Forwarded() for _ in range(3))

    def __init__(self, source: str) -> None:
        self.pattern = source


def lazy(source: str) -> re.Pattern[str]:
    """Return a regular expression that is compiled at its first use."""
    return cast("re.Pattern[str]", _LazyPattern(source))


def word_set(words: str) -> frozenset[str]:
    """Return the set of the words in a string. A long table is easier to read in that form."""
    return frozenset(words.split())
