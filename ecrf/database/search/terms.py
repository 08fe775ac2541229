"""The terms that a database counts as evidence: the words, word pairs and whole values of its objects, by label.

A term's key is its hash plus a salt for its type and label. database/counting.py says which values are counted.
The keys are stored, so how they are made is part of the database's format.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from ecrf.crf import hash_strings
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
# Words that are dropped when the name of a venue or an organisation is abbreviated.
_SMALL_WORDS = frozenset(("the", "of", "on", "in", "and", "for", "fur", "und", "der", "de", "la", "et"))


def split_words(text: str) -> list[str]:
    """Split a text into folded words: sequences of letters or of digits. Each Han character or kana is a word."""
    folded = fold(text.replace("'", "").replace("’", ""))
    return folded.split() if folded.isascii() and folded.replace(" ", "").isalpha() else _TERM.findall(folded)


def stem_abbreviation(word: str) -> str:
    """Return the stem that a word shares with its usual abbreviations, or "" for a word that they drop."""
    return "" if word in _SMALL_WORDS else "j" if word == "journal" else word[:3]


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
    records = list(records)
    keys = [np.empty(0, np.uint64)]
    for attribute in schema.attributes:
        name, label = attribute.name, attribute.label
        texts = (
            [text for record in records if name in record for text in attribute.texts(record[name])] if label else []
        )
        words_of = {text: split_words(text) for text in set(texts)}  # Venues, years and names recur.
        if not (values := list(filter(None, map(words_of.get, texts)))):
            continue
        words, first, end = _hash_words(values)
        keys += words + make_salt(WORD, label), np.delete(hash_pairs(words), first) + make_salt(PAIR, label)
        keys += _make_value_keys(WHOLE, label, hash_phrases(words, first, end))
        if attribute.matcher.name == "names":  # A name is often printed with an initial, on either side.
            people = [(value[0][0], value[-1]) for value in values if len(value) > 1]
            keys += _make_value_keys(
                WHOLE, label, hash_phrases(*_hash_words(people + [person[::-1] for person in people]))
            )
        elif attribute.matcher.name == "venue":
            abbreviations = [
                stems for value in values if len(stems := list(filter(None, map(stem_abbreviation, value)))) > 1
            ]
            keys += _make_value_keys(SHORT, label, hash_phrases(*_hash_words(abbreviations)))
    return np.concatenate(keys)


def _hash_words(values: Sequence[Sequence[str]]) -> tuple[Keys, Ints, Ints]:
    """Return the hashes of the values' words end to end, and where each value begins and ends."""
    bounds = np.cumsum([0, *map(len, values)], dtype=np.int64)
    return hash_strings([word for value in values for word in value]), bounds[:-1], bounds[1:]


def _make_value_keys(term_type: str, label: str, hashes: Keys) -> tuple[Keys, Keys]:
    """Return the keys of whole values under their label, and under any label."""
    return hashes + make_salt(term_type, label), hashes + make_salt(term_type, ANY_LABEL)
