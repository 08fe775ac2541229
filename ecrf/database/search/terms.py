"""The terms that a database counts as evidence: the words, word pairs and whole values of its objects, by label.

A term's key is its hash plus a salt for its type and label. database/counting.py says which values are counted.
The keys are stored, so how they are made is part of the database's format.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np

from ecrf.crf import hash_strings
from ecrf.database.matching.base import plain_texts
from ecrf.database.search._words import hash_words
from ecrf.text.folding import fold

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from ecrf.database.matching.schema import Schema
    from ecrf.datatypes import Record

    Keys = NDArray[np.uint64]
    Ints = NDArray[np.int64]

# The types of term: a word, two successive words, a whole value, and a venue's whole name with its words abbreviated.
WORD, PAIR, WHOLE, SHORT = "word", "pair", "whole", "short"
ANY_LABEL = ""  # A whole value is counted under this too, so that one look-up rules out most phrases.

_BASE = 0x9E3779B97F4A7C15  # odd, so that its powers have inverses modulo 2 ** 64
_INVERSE = pow(_BASE, -1, 1 << 64)
_UNSPACED = "\u3041-\u30ff\u3400-\u9fff"
_TERM = re.compile(rf"\d+|[{_UNSPACED}]|[^\d {_UNSPACED}]+")
_STEM_CHARACTERS = 3
# Small words are dropped when the name of a venue or an organisation is abbreviated.
_SMALL_WORDS = ("the", "of", "on", "in", "and", "for", "fur", "und", "der", "de", "la", "et")
_IRREGULAR_STEMS = dict.fromkeys(_SMALL_WORDS, "") | {"journal": "j"}


def split_words(text: str) -> list[str]:
    """Split a text into folded words: sequences of letters or of digits. Each Han character or kana is a word."""
    folded = fold(text.replace("'", "").replace("’", ""))
    return folded.split() if folded.isascii() and folded.replace(" ", "").isalpha() else _TERM.findall(folded)


def stem_abbreviation(word: str) -> str:
    """Return the stem that a word shares with its usual abbreviations, or "" for a word that they drop."""
    return _IRREGULAR_STEMS.get(word, word[:_STEM_CHARACTERS])


def make_salt(term_type: str, label: str) -> np.uint64:
    """Return the number that is added to a term's hash to make its key."""
    return np.uint64(hash_strings([f"{term_type} {label}"])[0])


def hash_pairs(words: Keys) -> Keys:
    """Hash each word with the one before it. The first result wraps round to the last word, and is meaningless."""
    return np.roll(words, 1) * np.uint64(_BASE) + words


def hash_phrases(words: Keys, first: Ints, end: Ints) -> Keys:
    """Hash each phrase words[first[k]:end[k]] as the sum of word * BASE ** (its place in the phrase), modulo 2 ** 64.

    With sums[i] the sum of words[j] * BASE ** j for j < i, that is (sums[end] - sums[first]) * BASE ** -first.
    """
    powers, inverses = (np.cumprod(np.full(len(words) + 1, base, np.uint64)) for base in (_BASE, _INVERSE))
    sums = np.concatenate((np.zeros(1, np.uint64), np.cumsum(words * powers[:-1])))
    hashes: Keys = (sums[end] - sums[first]) * inverses[first]
    return hashes


def make_term_keys(schema: Schema, records: Iterable[Record]) -> Keys:
    """Return one key for each occurrence of a term in the records."""
    counted = [attribute for attribute in schema.attributes if attribute.label]
    values: dict[str, list[Any]] = {attribute.name: [] for attribute in counted}
    for record in records:
        for name, value in record.items():
            if name in values:
                values[name].append(value)
    keys = [np.empty(0, np.uint64)]
    for attribute in counted:
        label, matcher = attribute.label, attribute.matcher
        read, listed = matcher.texts, values[attribute.name]
        if not (texts := plain_texts(listed) if read is plain_texts else list(chain.from_iterable(map(read, listed)))):
            continue
        words, prefixes, bounds = hash_words(texts, split_words, 1 if matcher.name == "names" else _STEM_CHARACTERS)
        first, end = _select_values(bounds, 1)
        keys += words + make_salt(WORD, label), np.delete(hash_pairs(words), first) + make_salt(PAIR, label)
        keys += _make_value_keys(WHOLE, label, hash_phrases(words, first, end))
        if matcher.name == "names":
            keys += _make_value_keys(WHOLE, label, _hash_short_names(words, prefixes, bounds))
        elif matcher.name == "venue":
            keys += _make_value_keys(SHORT, label, _hash_abbreviations(words, prefixes, bounds))
    return np.concatenate(keys)


def _select_values(bounds: Ints, min_words: int) -> tuple[Ints, Ints]:
    """Return where each value that has enough words begins and ends."""
    first, end = bounds[:-1], bounds[1:]
    is_kept = end - first >= min_words
    return first[is_kept], end[is_kept]


def _hash_short_names(words: Keys, letters: Keys, bounds: Ints) -> Keys:
    """Hash each name as it is often printed: as its last word, with the initial of its first on either side."""
    first, end = _select_values(bounds, 2)
    initials, families = letters[first], words[end - 1]
    return np.concatenate([initials + families * np.uint64(_BASE), families + initials * np.uint64(_BASE)])


def _hash_abbreviations(words: Keys, stems: Keys, bounds: Ints) -> Keys:
    """Hash each venue as the phrase of its words' `stem_abbreviation`, if it has at least two. It changes `stems`."""
    for word, stem in zip(hash_strings(_IRREGULAR_STEMS), _IRREGULAR_STEMS.values(), strict=True):
        stems[words == word] = hash_strings([stem])[0] if stem else 0
    stems_before = np.append(0, np.cumsum(stems > 0))
    return hash_phrases(stems[stems > 0], *_select_values(stems_before[bounds], 2))


def _make_value_keys(term_type: str, label: str, hashes: Keys) -> tuple[Keys, Keys]:
    """Return the keys of whole values under their label, and under any label."""
    return hashes + make_salt(term_type, label), hashes + make_salt(term_type, ANY_LABEL)
