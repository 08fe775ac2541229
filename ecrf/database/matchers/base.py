"""What every matcher is."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, kw_only=True)
class Matcher:
    """Compares two values of one type of attribute, and names how well they agree."""

    name: str
    texts: Callable[[Any], list[str]]  # a value as plain printed strings
    prepare: Callable[[Any], Any]  # a value in the form that `compare` takes; false if it says nothing
    compare: Callable[[Any, Any], str]  # one of `levels`; the same in either order
    levels: Mapping[str, float]  # the log-odds that each level adds, where none are fitted


def plain_texts(value: Any) -> list[str]:
    if isinstance(value, list):
        return [text for item in value for text in plain_texts(item)]
    return [str(value)] if value or value == 0 else []
