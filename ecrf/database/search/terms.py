"""The terms that a database counts: each word, pair of words and whole value, under the label that it is printed with.

These keys are stored, so how they are made is part of the database's format.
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

WORD, PAIR, WHOLE, SHORT = "word", "pair", "whole", "short"
ANY_LABEL = ""  # A whole value is counted under this too, so that one look-up rules out most runs of words.

_BASE = 0x9E3779B97F4A7C15  # odd, so that its powers have inverses modulo 2 ** 64
_INVERSE = pow(_BASE, -1, 1 << 64)
_UNSPACED = "\u3041-\u30ff\u3400-\u9fff"
_TERM = re.compile(rf"\d+|[{_UNSPACED}]|[^\d {_UNSPACED}]+")
# What abbreviation drops from the name of a venue or a body.
_SMALL_WORDS = frozenset(("the", "of", "on", "in", "and", "for", "fur", "und", "der", "de", "la", "et"))


def words_of(text: str) -> list[str]:
    """Folded runs of letters or of digits. Each Han character or kana is a word."""
    folded = fold(text.replace("'", "").replace("’", ""))
    return folded.split() if folded.isascii() and folded.replace(" ", "").isalpha() else _TERM.findall(folded)


def shortened(word: str) -> str:
    """What a word and its usual abbreviations have in common; nothing, for a word that they drop."""
    return "" if word in _SMALL_WORDS else "j" if word == "journal" else word[:3]


def salt(sort: str, label: str) -> np.uint64:
    """A key is a term's hash plus this."""
    return np.uint64(hash_strings([f"{sort} {label}"])[0])


def pair_hashes(words: Keys) -> Keys:
    """Of each word with the one before it."""
    return np.roll(words, 1) * np.uint64(_BASE) + words


def run_hashes(words: Keys, first: Ints, end: Ints) -> Keys:
    """Of each words[first:end]: the sum of word * BASE ** place, as a difference of two running sums."""
    powers, inverses = (np.cumprod(np.full(len(words) + 1, base, np.uint64)) for base in (_BASE, _INVERSE))
    sums = np.concatenate((np.zeros(1, np.uint64), np.cumsum(words * powers[:-1])))
    hashes: Keys = (sums[end] - sums[first]) * inverses[first]
    return hashes


def term_keys(schema: Schema, records: Iterable[Record]) -> Keys:
    """One key for each occurrence of a term in the records."""
    records = list(records)
    keys = [np.empty(0, np.uint64)]
    for attribute in schema.attributes:
        name, label = attribute.name, attribute.label
        texts = (
            [text for record in records if name in record for text in attribute.texts(record[name])] if label else []
        )
        if not (values := list(filter(None, map(words_of, texts)))):
            continue
        words, first, end = _laid_out(values)
        keys += words + salt(WORD, label), np.delete(pair_hashes(words), first) + salt(PAIR, label)
        keys += _whole_keys(WHOLE, label, run_hashes(words, first, end))
        if attribute.matcher.name == "names":  # A name is often printed with an initial, on either side.
            people = [(value[0][0], value[-1]) for value in values if len(value) > 1]
            keys += _whole_keys(WHOLE, label, run_hashes(*_laid_out(people + [person[::-1] for person in people])))
        elif attribute.matcher.name == "venue":
            short = [stems for value in values if len(stems := list(filter(None, map(shortened, value)))) > 1]
            keys += _whole_keys(SHORT, label, run_hashes(*_laid_out(short)))
    return np.concatenate(keys)


def _laid_out(values: Sequence[Sequence[str]]) -> tuple[Keys, Ints, Ints]:
    """The hashes of the values' words end to end, and where each value begins and ends."""
    bounds = np.cumsum([0, *map(len, values)], dtype=np.int64)
    return hash_strings([word for value in values for word in value]), bounds[:-1], bounds[1:]


def _whole_keys(sort: str, label: str, hashes: Keys) -> tuple[Keys, Keys]:
    return hashes + salt(sort, label), hashes + salt(sort, ANY_LABEL)
