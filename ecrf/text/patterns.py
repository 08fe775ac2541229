"""Regular expressions that are compiled at their first use, to keep start-up short, and sets of strings."""

import re
from typing import Any, cast

from ecrf.text._strings import Substrings as Substrings


class _LazyPattern:
    """Stands in for a compiled pattern, and compiles it when an attribute is first used."""

    def __init__(self, source: str) -> None:
        self._source = source

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        value = getattr(re.compile(self._source), name)
        setattr(self, name, value)  # the next look-up finds the compiled pattern's method directly
        return value


def lazy(source: str) -> re.Pattern[str]:
    """Return a regular expression that is compiled at its first use."""
    return cast("re.Pattern[str]", _LazyPattern(source))


def word_set(words: str) -> frozenset[str]:
    """Return the set of the words in a string. A long table is easier to read in that form."""
    return frozenset(words.split())
