"""Counting and printing the automatic numbers of lists and notes."""

from collections.abc import Mapping
from typing import NamedTuple

from ecrf.text.patterns import lazy

BULLET = "•"
MAX_LEVELS = 10
_MAX_PATTERN = 100  # characters
_MAX_SPELT = 400  # A greater number is printed in digits, whatever its style.
_PLACEHOLDER = lazy(r"%(10|[1-9])")
_ROMAN = {"cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40, "x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}
_SERIES = {"a": "abcdefghijklmnopqrstuvwxyz", "*": "*†‡§"}  # Each starts again with its signs doubled.


class Level(NamedTuple):
    """How one level of a list is numbered."""

    pattern: str = ""  # such as "[%1]", where %1 stands for the number at the first level
    style: str = "1"  # as in `format_number`
    start: int = 1


def format_number(number: int, style: str) -> str:
    """Print a number in the style whose first number is "1", "a", "A", "i", "I" or "*". The style "" prints none."""
    if not style:
        return ""
    if not 0 < number <= _MAX_SPELT or style.lower() not in ("i", *_SERIES):
        return str(number)
    text = ""
    if series := _SERIES.get(style.lower()):
        rounds, place = divmod(number - 1, len(series))
        text = series[place] * (rounds + 1)
    else:
        for letters, value in _ROMAN.items():
            count, number = divmod(number, value)
            text += letters * count
    return text.upper() if style.isupper() else text


class ListCounter:
    """The numbers that one list has reached at each level, from 0."""

    def __init__(self) -> None:
        self._numbers: dict[int, int] = {}

    def count_item(self, levels: Mapping[int, Level], depth: int, restart: int | None = None) -> str:
        """Count an item at this depth, and return its printed number. `restart` gives it a number of its own."""
        level = levels.get(depth, Level())
        self._numbers = {above: number for above, number in self._numbers.items() if above <= depth}
        self._numbers[depth] = self._numbers.get(depth, level.start - 1) + 1 if restart is None else restart

        def print_level(depth: int) -> str:
            shown = levels.get(depth, Level())
            return format_number(self._numbers.get(depth, shown.start), shown.style)

        return _PLACEHOLDER.sub(lambda match: print_level(int(match[1]) - 1), level.pattern[:_MAX_PATTERN]).strip()
