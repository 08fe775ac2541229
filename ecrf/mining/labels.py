"""Labels the rows of one page. Rows with different labels are different features, however alike their values are."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from ecrf.mining.candidates.words import UNITS, stem, terms
from ecrf.mining.statements import ANSWER, TEXT, Statement, find_stems, is_same_value, read_statement
from ecrf.text.units import split_unit

_MAX_SMALL_SECTION = 8  # rows
_MIN_REPEATS = 2  # a section that repeats this many rows of the others is a second data sheet
_MAX_ROWS = 300  # of a page on which restatements are looked for, since that compares every two rows


class _Row(NamedTuple):
    label: str
    name: str
    section: str
    statement: Statement


def label_rows(named_values: Sequence[tuple[str, str, str]]) -> list[str]:
    """Label a page's rows, which are given as name, value and section.

    A label is the row's name. It ends with "/" and the section if the page gives the name two meanings, as it does
    with "Type" under both Battery and Display. A row that plainly restates another has that one's label.
    """
    rows = [_Row(label_name(name), name, section, read_statement(name, value)) for name, value, section in named_values]
    sizes = Counter(row.section for row in rows)
    namesakes: defaultdict[str, dict[str, Statement]] = defaultdict(dict)  # by label, the first row of each section
    for row in rows:
        namesakes[row.label].setdefault(row.section, row.statement)
    repeated = {label: found for label, found in namesakes.items() if len(found) > 1}
    ambiguous = {label for label, found in repeated.items() if _has_two_meanings(found, sizes)}
    repeats = Counter(section for label, found in repeated.items() if label not in ambiguous for section in found)
    plain = [row for row in rows if row.label not in ambiguous] if len(rows) <= _MAX_ROWS else []
    originals: dict[str, str] = {}
    for row in plain:
        found = _find_by_unit(row, plain) or (_find_in_full(row, plain) if repeats[row.section] >= _MIN_REPEATS else [])
        if len(labels := {originals.get(other.label, other.label) for other in found}) == 1:
            old, new = originals.get(row.label, row.label), labels.pop()
            originals = {label: new if original == old else original for label, original in originals.items()}
            originals[old] = new
    return [
        f"{row.label}/{row.section.casefold()}" if row.label in ambiguous else originals.get(row.label, row.label)
        for row in rows
    ]


@lru_cache(maxsize=1 << 13)
def label_name(name: str) -> str:
    """Return a name without its case, accents, punctuation, unit and plural endings."""
    words = terms(split_unit(name)[0])
    return " ".join(word.removesuffix("s") if len(word) > 3 else word for word in words) or name.replace("/", "")


def _has_two_meanings(by_section: dict[str, Statement], sizes: Counter[str]) -> bool:
    """Return whether rows of one name in several sections are different features, and not one that is repeated.

    Equal values settle nothing if the sections are siblings, as "Front camera" and "Rear camera" are.
    """
    (section, first), *others = by_section.items()
    is_short = len(first.name) == 1
    for other_section, other in others:
        are_small = is_short and max(sizes[section], sizes[other_section]) <= _MAX_SMALL_SECTION
        if section and other_section and (are_small or set(find_stems(section)) & set(find_stems(other_section))):
            return True
        if first.form == other.form == TEXT:
            if is_short and set(first.value).isdisjoint(other.value):
                return True
        elif not is_same_value(first, other) and (is_short or first.form == other.form):
            return True
    return False


def _find_by_unit(row: _Row, rows: list[_Row]) -> list[_Row]:
    """Find the rows for which this one's name stands by spelling out their unit, as "Watts" does for "Power (W)"."""
    last = (terms(row.name) or ("",))[-1]
    if len(last) < 4 or last not in UNITS or split_unit(row.name)[1]:
        return []
    words = set(row.statement.name) - {stem(last)}
    return [other for other in rows if split_unit(other.name)[1] == UNITS[last] and words <= set(other.statement.name)]


def _find_in_full(row: _Row, rows: list[_Row]) -> list[_Row]:
    """Find the rows outside this one's data sheet that have its value under a longer or shorter form of its name."""
    words = set(row.statement.name)
    return [
        other
        for other in rows
        if other.section != row.section
        and (words < set(other.statement.name) or words > set(other.statement.name))
        and row.statement.form != ANSWER
        and is_same_value(row.statement, other.statement)
    ]
