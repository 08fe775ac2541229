"""The features of the numbers that may be prices: how each stands to the others, to the heading and to the markup."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

import numpy as np

from ecrf.extraction.features.templates import Columns
from ecrf.kinds.product.hints import BITS
from ecrf.kinds.product.survey import Amount, Survey
from ecrf.kinds.product.words import CUES, TIMES
from ecrf.text.patterns import word_set

_COLUMNS = (
    *("agrees", "rank", "difference", "sign", "repeats", "largest"),
    *("before", "after", "to_buy", "stale", "excuse", "turn"),
)
_OWN_SOURCES = ("ld", "item", "meta", "loose")
# An excuse is a sign that an amount is something else than the price. Those of cue phrases are their classes.
_NO_EXCUSE, _STRUCK, _MULTIPLIED, _DIVIDED, _ADDED, _ELSEWHERE = range(100, 106)
_MEASURES = word_set("kg g l ml cl m cm oz fl lb ft sq litre liter lt кг л м")
_OLD = (_STRUCK, CUES["old"])
_LEADING_CUES = {CUES[name] for name in ("old", "saving", "instalment", "unit", "shipping", "net", "total")}
_TRAILING_CUES = {CUES[name] for name in ("instalment", "unit", "net")}


def describe_amounts(survey: Survey) -> Columns:
    """Compute the columns of the amounts. They are 0 at every other element.

    agrees          for a printed amount, whether markup has it; for one of markup, whether and how it is printed;
                    for both, whether markup has it in cents
    rank            how many different amounts are printed between the heading and it
    difference      whether it is the difference of two neighbours, or goes evenly into one
    sign            whether a currency's sign is before it or after it, and whether it is far off or in a list
    repeats         how often it is printed
    largest         whether it has the largest type of the amounts near the heading
    before, after   how it compares with the neighbouring amounts, and whether those are old prices
    to_buy          the lines down to the next button to buy
    stale           whether the page prints the markup's price
    excuse, turn    its excuse, and its rank among the amounts that have none
    """
    lines = survey.lines
    printed = [amount for amount in survey.amounts if not lines[amount.line].source]
    marked = [amount for amount in survey.amounts if lines[amount.line].source]
    own = {
        amount.value
        for amount in marked
        if lines[amount.line].source in _OWN_SOURCES and lines[amount.line].key in ("price", "saleprice", "lowprice")
    }
    excuses = [_find_excuse(survey, amount) for amount in printed]
    old = {amount.value for amount, excuse in zip(printed, excuses, strict=True) if excuse in _OLD}
    counts, ranks = Counter(amount.value for amount in printed), _rank(survey, printed)
    turns = _rank(survey, [amount for amount, excuse in zip(printed, excuses, strict=True) if excuse == _NO_EXCUSE])
    agreement = dict.fromkeys((amount.value for amount in marked), 3) | dict.fromkeys(own, 4)
    in_cents = {value for value in counts if round(100 * value) in own} if own.isdisjoint(counts) else set()
    agreement |= dict.fromkeys(in_cents, 9)
    stale = 1 if not own else 5 if in_cents else 2 if own.isdisjoint(counts) else 3 if old >= own else 4
    sizes = [survey.runs[survey.run_of[amount.element]].look.size for amount in printed]
    near = [size for amount, size in zip(printed, sizes, strict=True) if -8 < survey.hints_at(amount.element).line < 45]
    top, bottom = max(near, default=0), min(sizes, default=0)
    to_buy = _count_lines_to_buy(survey)
    rows = []
    for place, (amount, excuse) in enumerate(zip(printed, excuses, strict=True)):
        value, is_below = amount.value, amount.element >= survey.heading.first
        neighbours = [other for other in printed[max(place - 3, 0) : place + 4] if abs(other.line - amount.line) < 7]
        rows.append((
            agreement.get(value, 2 if own else 1),
            1 + min(ranks[value], 6) if is_below else 8,
            _find_arithmetic(value, {other.value for other in neighbours}),
            1 + bool(amount.signs[0]) + 2 * bool(amount.signs[1]) + 4 * _is_far_or_listed(survey, amount),
            min(counts[value], 4) + 4 * (value in old),
            1 + (sizes[place] >= top) * (1 + (top > bottom)),
            _compare(amount, printed[max(place - 1, 0) : place], old),
            _compare(amount, printed[place + 1 : place + 2], old),
            1 + min(to_buy[amount.line].bit_length(), 6),
            stale,
            excuse,
            7 if excuse != _NO_EXCUSE else 1 + min(turns[value], 3) if is_below else 5 + bool(turns),
        ))  # fmt: skip
    table = np.zeros((len(_COLUMNS), len(survey.texts)), np.int64)
    if rows:
        table[:, [amount.element for amount in printed]] = np.array(rows).T
    for amount in marked:
        value = amount.value
        agrees = 7 if value in old else 8 if value in counts else 10 if value / 100 in in_cents else 6 if turns else 5
        table[:3, amount.element] = agrees, 10 + min(turns.get(value, 5), 5), 5 + (value > min(own, default=value))
    return dict(zip(_COLUMNS, table, strict=True))


def find_plain_amount(survey: Survey) -> float | None:
    """Return the first amount under the heading that has no excuse, unless it is far off or in a list."""
    below = (amount for amount in survey.amounts if amount.element >= survey.heading.end)
    first = next((amount for amount in below if _find_excuse(survey, amount) == _NO_EXCUSE), None)
    if first is None or _is_far_or_listed(survey, first):
        return None
    between = survey.lines[survey.line_of[survey.heading.first] + 1 : first.line]
    return None if any(cue == CUES["related"] for line in between for *_, cue in line.cues) else first.value


def _is_far_or_listed(survey: Survey, amount: Amount) -> bool:
    hints = survey.hints_at(amount.element)
    return hints.copies > 2 or bool(hints.far & BITS["related"]) or not -10 < hints.line < 60


def _rank(survey: Survey, amounts: Sequence[Amount]) -> dict[float, int]:
    """Number the different values from the heading down."""
    values = dict.fromkeys(amount.value for amount in amounts if amount.element >= survey.heading.first)
    return {value: rank for rank, value in enumerate(values)}


def _count_lines_to_buy(survey: Survey) -> list[int]:
    """Return, for each line, how far below it the next button to buy is."""
    distances, distance = [], 99
    for line in reversed(survey.lines):
        distance = 0 if line.cues and any(cue == CUES["buy"] for *_, cue in line.cues) else distance + 1
        distances.append(distance)
    return distances[::-1]


def _find_excuse(survey: Survey, amount: Amount) -> int:
    """Return the likeliest reason why a printed amount is not the price. The CRF learns how far each holds."""
    element, line, hints = amount.element, survey.lines[amount.line], survey.hints_at(amount.element)
    if hints.near & (BITS["struck"] | BITS["old"]):
        return _STRUCK
    place = element - line.first
    reach = 2 + bool(amount.signs[0][:1].isalpha())
    leading = [cue for _, stop, cue in line.cues if place - reach < stop <= place]
    if place < reach - 1 and not leading and line.follows:
        upper = survey.lines[amount.line - 1]
        leading = [cue for start, stop, cue in upper.cues if stop - start == upper.end - upper.first]
    trailing = [cue for start, _, cue in line.cues if place < start < place + 3 and cue in _TRAILING_CUES]
    if leading and leading[-1] in _LEADING_CUES:
        return leading[-1]
    for before in range(max(element - 3, line.first), element):
        if survey.forms[before] == TIMES or survey.words[before] == "x":
            return _MULTIPLIED
    if trailing:
        return trailing[0]
    text, begin, end = survey.block.text, survey.begins[element], survey.ends[element]
    if "/" in text[end : end + 2 + len(amount.signs[1]) + bool(amount.signs[1])].partition("\n")[0]:
        after = survey.words[element + 1 : min(element + 3, line.end)]
        if any(word in _MEASURES or word[0].isdecimal() for word in after):  # and not "each"
            return _DIVIDED
    if text[max(begin - 4 - len(amount.signs[0]), 0) : begin].replace(amount.signs[0], "").rstrip(" ")[-1:] in (
        "+",
        "-",
    ):
        return _ADDED
    return _ELSEWHERE if hints.copies > 2 and hints.far & (BITS["related"] | BITS["card"]) else _NO_EXCUSE


def _compare(amount: Amount, others: Sequence[Amount], old: set[float]) -> int:
    """Code the ratio of a neighbour to an amount, and whether the neighbour looks old. It is 1 if none is near."""
    if not others or abs(others[0].line - amount.line) > 3:
        return 1
    ratio = others[0].value / amount.value
    return 2 + (ratio > 0.4) + (ratio >= 1) + (ratio > 1) + (ratio > 2.5) + 5 * (others[0].value in old)


def _find_arithmetic(value: float, neighbours: set[float]) -> int:
    """Return 2 if a value is the lesser part of a sum among its neighbours, 3 if it goes evenly into one, else 1."""
    larger = [other for other in neighbours if other > value]
    if any(abs(whole - part - value) < 0.011 for whole in larger for part in larger):
        return 2
    return 3 if any(abs(whole / value - round(whole / value)) < 0.004 and whole < 49 * value for whole in larger) else 1
