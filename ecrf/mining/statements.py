"""Reduces what a tuple states to words and amounts that can be compared."""

import re
from collections.abc import Iterable
from functools import lru_cache
from math import floor, log
from typing import NamedTuple

from ecrf.mining.candidates.words import CONNECTORS, UNITS, UNSPACED, stem, terms
from ecrf.text.units import Quantity, find_quantities, is_same_quantity, split_unit

# The forms of a value. That of an amount with a known unit is the unit's dimension.
TEXT, ANSWER, NUMBER, GRID = "text", "answer", "number", "grid"
SYMBOLS = frozenset(map(stem, UNITS))  # the stems of units
# Any product has many features of these forms.
EVERYDAY = frozenset((NUMBER, "length", "mass", "time", "percentage", "magnification"))
_MAX_WORDS, _MAX_QUANTITIES = 24, 8  # of one value that are compared
_PLAINNESS = {0: 1.0, 1: 1.0, 2: 0.9, 3: 0.2}  # by the significant digits of an amount
_GRID = re.compile(r"\d[^\s\d]{0,3} ?[x×х] ?\d", re.IGNORECASE)
_YES = "yes true sim sí oui ja tak ano da igen evet kyllä да так есть ναι 是 有 あり 있음"
_NO = "no false none não non nein nee nej nei nie ne nu nem hayır ei нет ні όχι 否 无 なし 없음"
_ANSWERS = dict.fromkeys(terms(_YES), True) | dict.fromkeys(terms(_NO), False)
_EMPTY_WORDS = SYMBOLS.union(map(stem, _ANSWERS))
_TICKS = {"✓": True, "✔": True, "✗": False, "✘": False}


class Statement(NamedTuple):
    """What a tuple states, in a form that does not depend on spelling."""

    name: tuple[str, ...]  # stems, without any unit
    value: tuple[str, ...]  # stems
    quantities: tuple[Quantity, ...]
    form: str
    answer: bool | None  # if the value is a plain yes or no

    @property
    def is_range(self) -> bool:
        """Whether the value starts with a range of amounts."""
        return self.form != TEXT and bool(self.quantities) and self.quantities[0].is_range_start


@lru_cache(maxsize=1 << 12)
def find_stems(text: str) -> tuple[str, ...]:
    """Return the distinct stems of a text's words and numbers. A script without spaces gives pairs of letters."""
    found: list[str] = []
    words = terms(text)
    for place, term in enumerate(words[:_MAX_WORDS], 1):
        if len(term) > 2 and UNSPACED.match(term):
            found += [term[start : start + 2] for start in range(min(len(term) - 1, _MAX_WORDS))]
        elif term not in CONNECTORS or (place == len(words) and len(term) == 1):  # as in "Vitamin A"
            found.append(stem(term))
    return tuple(dict.fromkeys(found))


@lru_cache(maxsize=1 << 12)
def read_statement(name: str, value: str) -> Statement:
    """Read a tuple's name, which may be empty, and its value."""
    bare_name, unit = split_unit(name)
    quantities, words, stems = find_quantities(value, name)[:_MAX_QUANTITIES], terms(value), find_stems(value)
    if unit and quantities and quantities[0].unit == unit:
        stems = tuple(dict.fromkeys((*stems, unit.symbol.lower())))
    answer = _ANSWERS.get(words[0]) if len(words) == 1 else _TICKS.get(value.strip())
    form = ANSWER if answer is not None else _find_form(value, quantities[0]) if quantities else TEXT
    return Statement(find_stems(bare_name), stems, quantities, form, answer)


def _find_form(value: str, first: Quantity) -> str:
    """Return the form of a value from its first number, if that stands near its start."""
    if value.count(" ", 0, first.start) > 3:
        return TEXT
    if _GRID.search(value, first.start, first.end + 6):
        return GRID
    words = terms(value)
    return first.dimension or (NUMBER if len(words) < 6 and not any(map(str.isalpha, words)) else TEXT)


def find_measures(statement: Statement) -> list[tuple[str, int]]:
    """Return keys for a statement's amounts, such that amounts within about 2% of each other share one."""
    return [
        (quantity.dimension, floor(log(quantity.size) / 0.015) + step)
        for quantity in statement.quantities
        if quantity.unit and quantity.size > 0
        for step in (0, 1)
    ]


def list_content(stems: Iterable[str]) -> list[str]:
    """Return the stems that tell what a text is about, which a unit or a yes does not."""
    return [word for word in stems if word not in _EMPTY_WORDS]


def measure_plainness(statement: Statement) -> float:
    """Return how easily another feature has the same value by chance, from 1 for "4 cm" to 0 for "12.85 cm"."""
    if statement.form == TEXT:
        return float(len(statement.value) == 1)
    if statement.form not in EVERYDAY or statement.quantities[0].start != statement.quantities[-1].start:
        return 0.0
    digits = f"{abs(statement.quantities[0].number):.5g}".replace(".", "").strip("0")
    return _PLAINNESS.get(len(digits), 0.0)


def is_same_value(a: Statement, b: Statement) -> bool:
    """Return whether two values are one, but for spelling, rounding and units."""
    if a.answer is not None or b.answer is not None:
        return a.answer == b.answer
    if TEXT in (a.form, b.form):
        return set(a.value) == set(b.value)
    if a.is_range != b.is_range or (a.form == GRID) != (b.form == GRID):
        return False
    if len({q.start for q in a.quantities}) > len({q.start for q in b.quantities}):
        a, b = b, a
    matched = {x.start for x in a.quantities if any(is_same_quantity(x, y) for y in b.quantities)}
    return len(matched) == len({q.start for q in a.quantities})
