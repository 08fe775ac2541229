"""Regular expressions that cost nothing until they are used, to keep start-up short."""

import re
from typing import Any, cast


class _Lazy:
    def __init__(self, source: str) -> None:
        self._source = source

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        value = getattr(re.compile(self._source), name)
        setattr(self, name, value)  # the next look-up finds the compiled pattern's method directly
        return value


def lazy(source: str) -> re.Pattern[str]:
    """A pattern that is compiled at its first use."""
    return cast("re.Pattern[str]", _Lazy(source))


def word_set(words: str) -> frozenset[str]:
    """The words of a string, for tables that read better as running text."""
    return frozenset(words.split())
