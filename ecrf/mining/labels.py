"""Labels the rows of one page. Rows with different labels are different features, however alike their values are."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from ecrf.mining.candidates.words import UNITS, spell_signs, stem, terms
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
    words: frozenset[str]  # the stems of its name


def label_rows(named_values: Sequence[tuple[str, str, str]]) -> list[str]:
    """Label a page's rows, which are given as name, value and section.

    A label is the row's name. It ends with "/" and the section if the page gives the name two meanings, as it does
    with "Type" under both Battery and Display. A row that plainly restates another has that one's label.
    """
    rows = [
        _Row(label_name(name), name, section, (read := read_statement(name, value)), frozenset(read.name))
        for name, value, section in named_values
    ]
    sizes = Counter(row.section for row in rows)
    namesakes: defaultdict[str, dict[str, Statement]] = defaultdict(dict)  # by label, the first row of each section
    for row in rows:
        namesakes[row.label].setdefault(row.section, row.statement)
    repeated = {label: found for label, found in namesakes.items() if len(found) > 1}
    ambiguous = _find_ambiguous(repeated, sizes)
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


@lru_cache(maxsize=1 << 12)
def label_name(name: str) -> str:
    """Return a name without its case, accents, punctuation, unit and plural endings. A sign becomes a word."""
    words = terms(spell_signs(split_unit(name)[0]))
    return " ".join(word.removesuffix("s") if len(word) > 3 else word for word in words) or name.replace("/", "")


def _find_ambiguous(repeated: dict[str, dict[str, Statement]], sizes: Counter[str]) -> set[str]:
    """Return the labels whose rows in several sections are different features, and not one that is repeated.

    Equal amounts settle nothing if the sections are siblings, as "Front camera" and "Rear camera" are. Nor do equal
    words, once another name has shown that those sections differ.
    """
    ambiguous, contrasted, doubtful = set(), set(), []
    for label, by_section in repeated.items():
        (section, first), *others = by_section.items()
        for other_section, other in others:
            are_small = len(first.name) == 1 and max(sizes[section], sizes[other_section]) <= _MAX_SMALL_SECTION
            share_word = not set(find_stems(section)).isdisjoint(find_stems(other_section))
            are_siblings = bool(section and other_section) and (are_small or share_word)
            if _are_unlike(first, other) or (are_siblings and (first.form != TEXT or first.value != other.value)):
                ambiguous.add(label)
                contrasted.add((section, other_section))
            elif are_siblings:
                doubtful.append((label, (section, other_section)))
    return ambiguous | {label for label, sections in doubtful if sections in contrasted}


def _are_unlike(a: Statement, b: Statement) -> bool:
    """Return whether the values of two rows of one name are too unlike for one feature. A long name is given leeway."""
    if a.form == b.form == TEXT:
        return len(a.name) == 1 and set(a.value).isdisjoint(b.value)
    return not is_same_value(a, b) and (len(a.name) == 1 or a.form == b.form)


def _find_by_unit(row: _Row, rows: list[_Row]) -> list[_Row]:
    """Find the rows for which this one's name stands by spelling out their unit, as "Watts" does for "Power (W)"."""
    last = (terms(row.name) or ("",))[-1]
    if len(last) < 4 or last not in UNITS or split_unit(row.name)[1]:
        return []
    words = row.words - {stem(last)}
    return [other for other in rows if split_unit(other.name)[1] == UNITS[last] and words <= other.words]


def _find_in_full(row: _Row, rows: list[_Row]) -> list[_Row]:
    """Find the rows outside this one's data sheet that have its value under a longer or shorter form of its name."""
    if row.statement.form == ANSWER:
        return []
    return [
        other
        for other in rows
        if (row.words < other.words or row.words > other.words)
        and other.section != row.section
        and is_same_value(row.statement, other.statement)
    ]
