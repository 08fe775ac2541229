"""Keeps the rows of a data sheet that hold words or plain numbers, and compares two pages' rows of the same name.

They tell namesakes apart, such as two poets' "Selected Poems". Amounts are compared by dimension, and not here.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from rapidfuzz import fuzz

from ecrf.database.matching.base import PLACEHOLDERS, Findings
from ecrf.schemas.product_names import name_script
from ecrf.schemas.product_words import BRAND_ROWS, OFFER_ROWS, VARIANT_ROWS, Part, list_defining_rows, list_word_parts

Rows = dict[str, list[str]]  # the words of each row's value, by its name

_MAX_ROWS = 24
_MAX_LABEL = 4  # words
_MAX_CHARACTERS = 32  # of a name, and of a value
_MAX_DIGITS = 4  # A longer number is an article's, and each variant has its own.
_MIN_LIKENESS = 75  # in percent, of two spellings of a word
_MIN_LAYOUT = 0.75  # the share of their rows' names that two pages of one shop have in common
_DEFINING = "*"  # begins the name that stands for all translations of a row such as "Author"
_UNTELLING = (Part.COLOUR, Part.SHADE, Part.SIZE, Part.FILLER, Part.BY, Part.WITH, Part.FOR)


def write_rows(rows: Iterable[tuple[Sequence[str], Sequence[str]]]) -> str:
    """Return the rows that may tell products apart as one string, given the words of each name and value."""
    kept: Rows = {}
    for label, value in rows:
        if (name := _name_row(label)) and " ".join(value) not in PLACEHOLDERS:
            words = [word for word in value if _is_telling(word)]
            if name == f"{_DEFINING}vintage":
                words = [word for word in words if word.isdecimal()]
            if words:
                kept.setdefault(name, []).extend(words)
    names = sorted(kept, key=lambda name: not name.startswith(_DEFINING))[:_MAX_ROWS]
    return ";".join(f"{name}={' '.join(dict.fromkeys(kept[name]))[:_MAX_CHARACTERS]}" for name in names)


def read_rows(text: str) -> Rows:
    """Read what `write_rows` returned."""
    return {name: value.split() for name, _, value in (row.partition("=") for row in text.split(";")) if value}


def _name_row(label: Sequence[str]) -> str:
    """Return the name by which a row is compared, or "" if it is of the brand, the variant or the shop's terms."""
    name = " ".join(word for word in label if word != "s")  # as in "Author(s)"
    if meaning := list_defining_rows().get(name):
        return _DEFINING + meaning
    is_left_out = name in BRAND_ROWS or not (VARIANT_ROWS.isdisjoint(label) and OFFER_ROWS.isdisjoint(label))
    return "" if is_left_out or len(label) > _MAX_LABEL else name[:_MAX_CHARACTERS]


def _is_telling(word: str) -> bool:
    if not word.isalpha() and any(map(str.isdecimal, word)):
        return word.isdecimal() and len(word) <= _MAX_DIGITS
    return len(word) > 1 and list_word_parts().get(word, (Part.WORD,))[0] not in _UNTELLING


def count_rows(a: Rows, b: Rows, named: Collection[str] = ()) -> Counter[tuple[str, bool]]:
    """Count the rows that two pages name alike, by their kind ("defining", "text" or "number") and whether they agree.

    A row is left out if its values are in different scripts, or if it is ordinary and `named` has all their words.
    """
    counts: Counter[tuple[str, bool]] = Counter()
    for name in a.keys() & b.keys():
        x, y = a[name], b[name]
        if name.startswith(_DEFINING):
            kind = "defining"
        elif all(word in named for word in (*x, *y)):
            continue
        else:
            kind = "number" if x[0].isdecimal() and y[0].isdecimal() else "text"
        agrees = _share_name(x, y) if kind == "defining" else any(_has_word(y, word) for word in x)
        if agrees or name_script(x[0][0]) == name_script(y[0][0]):
            counts[kind, agrees] += 1
    return counts


def compare_rows(a: Rows, b: Rows, named: Collection[str], excuse: str) -> Findings:
    """Return what two pages' rows say against a match. Those that agree prove nothing, since siblings' rows do too.

    `named` holds the words of both products' names, which are weighed elsewhere. `excuse` names a circumstance in
    which an ordinary row that differs means less, or is empty.
    """
    if not (counts := count_rows(a, b, named)):
        return {}
    agreed, differing = (counts["text", agrees] + counts["number", agrees] for agrees in (True, False))
    # Two shops may word one fact differently, but one shop seldom does.
    is_one_layout = len(a.keys() & b.keys()) >= _MIN_LAYOUT * len(a.keys() | b.keys())
    where = excuse or ("in like sheets" if is_one_layout else "in unlike sheets")
    found = {
        "another author, maker or vintage": -min(counts["defining", False], 1.0),
        f"a text differs, {where}": -min(counts["text", False], 1.0),
        f"a number differs, {where}": -min(counts["number", False], 1.0),
        f"several differ, {where}": -min(max(differing - 1, 0), 2) / 2,
        "more differ than agree": -float(differing > max(agreed, 1) and not excuse),
    }
    return {finding: value for finding, value in found.items() if value}


def _has_word(words: Iterable[str], word: str) -> bool:
    """Return whether a word is among others, perhaps cut short or spelt otherwise. A number must be equal."""
    if word.isdecimal():
        return word in words
    return any(word in each or each in word or fuzz.ratio(word, each) >= _MIN_LIKENESS for each in words)


def _share_name(a: Sequence[str], b: Sequence[str]) -> bool:
    """Return whether two values may name one person or firm. To share only the first word is not enough."""
    x, y = ([_has_word(other, word) for word in own] for own, other in ((a, b), (b, a)))
    return all(x) or all(y) or any(x[1:]) or any(y[1:])
