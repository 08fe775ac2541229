"""Elements as the database spells them, and the shape of what each sort of evidence finds."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from ecrf.crf import hash_strings
from ecrf.database.search.terms import shortened, words_of
from ecrf.extraction.elements import Elements
from ecrf.extraction.features.context import Phrases, find_phrases
from ecrf.extraction.features.templates import Columns, TemplateCache

if TYPE_CHECKING:
    from numpy.typing import NDArray

_JOINS, _BREAK, _STOP, _PARTS = range(4)
_CHANCE = 0.4  # that one more word agrees by accident


@dataclass(frozen=True)
class Words:
    """N elements, one word each."""

    elements: Elements
    texts: list[str]  # [N], folded
    hashes: NDArray[np.uint64]  # [N]
    stems: NDArray[np.uint64]  # [N]: hashes of the shortened words; 0 for one that abbreviations drop
    phrases: Phrases  # the paper's elements: what stands between two punctuation marks
    pieces: Phrases  # finer: a value may begin or end at any of their edges
    lines: Phrases  # the phrases, cut at line breaks too


@dataclass(frozen=True)
class Finding:
    """One sort of evidence: its feature columns, and the label that it proposes for each element."""

    columns: Columns
    label: NDArray[np.int64]  # [N]: an index into the schema's labels
    confidence: NDArray[np.float64]  # [N]: 0 where it proposes nothing
    size: NDArray[np.int64]  # [N]: the number of elements that share the proposal


@lru_cache(maxsize=1 << 16)
def _word(element: str) -> str:
    return "".join(words_of(element))


def _strength(gap: str) -> int:
    if re.search(r"[^\w\s.'’/&+*-]|\s-|--", gap):
        return _PARTS
    return _STOP if "." in gap else _BREAK if "\n" in gap else _JOINS


_WORDS = TemplateCache(
    {"word": _word, "stem": lambda element: shortened(_word(element)), "length": len, "number": str.isdecimal}
)
_GAPS = TemplateCache({"strength": _strength})


def read_words(elements: Elements) -> Words:
    hashes, stems, length, number = _WORDS.look_up(elements.texts)
    strength = _GAPS.look_up(elements.gaps)[0][elements.index + elements.block]
    after_initial = np.roll((length == 1) & (number == 0), 1)
    parted = (strength == _PARTS) | (strength == _STOP) & ~after_initial
    phrases, lines = find_phrases(elements, parted), find_phrases(elements, parted | (strength == _BREAK))
    # Besides punctuation, a value may border on a line break, on a number or on a word such as "In" or "and".
    apart = (number > 0) | (stems == 0)
    pieces = find_phrases(elements, (strength > _JOINS) | apart | np.roll(apart, 1))
    texts = list(map(_word, elements.texts))
    return Words(elements, texts, hashes.view(np.uint64), stems.view(np.uint64), phrases, pieces, lines)


def beyond_chance(sizes: NDArray[np.int64]) -> NDArray[np.float64]:
    """How far to trust what the database says of a run of so many words. A lone number or name could be anything."""
    return 1 - _CHANCE**sizes


def label_codes(labels: tuple[str, ...]) -> NDArray[np.int64]:
    """[L]: what stands for each label in a column. It does not depend on the label's place in the schema."""
    return hash_strings(list(labels)).view(np.int64)
