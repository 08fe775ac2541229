"""Emission evidence: the labels under which the database holds each word and each pair of adjacent words."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from ecrf.database.search.terms import PAIR, WORD, hash_pairs
from ecrf.extraction.evidence.words import Finding, TermCounts, Words, discount_for_chance, label_codes

if TYPE_CHECKING:
    from numpy.typing import NDArray

_PROBABILITY_EDGES = (0.55, 0.75, 0.9, 0.97)
# If two words are this frequent but their pair suggests no label, a field probably ends between them.
_COMMON_COUNT = 100


def find_emissions(words: Words, counts: TermCounts) -> Finding:
    """Propose for each phrase the label with the highest mean P(label | word) over its words."""
    elements, phrases, codes = words.elements, words.phrases, label_codes(counts.labels)
    word_counts = counts.look_up(WORD, words.hashes, elements.block)  # [L, N]
    pair_counts = counts.look_up(PAIR, hash_pairs(words.hashes), elements.block) * (elements.index > elements.first)
    totals = word_counts.sum(axis=0)
    # The added 1 leaves room for a label not yet seen, and so keeps a rare word's evidence weak.
    word_probability, pair_probability = word_counts / (totals + 1), pair_counts / (pair_counts.sum(axis=0) + 1)
    phrase_probability = np.add.reduceat(word_probability, phrases.first, axis=1) / phrases.length
    both_common = (totals >= _COMMON_COUNT) & np.roll(totals >= _COMMON_COUNT, 1) & (elements.index > elements.first)
    pair_column = _best_label_column(pair_probability, codes)
    columns = {
        "db_word": _best_label_column(word_probability, codes),
        "db_pair": np.where(pair_column == 0, both_common, pair_column),
        "db_phrase": _best_label_column(phrase_probability, codes)[phrases.ids],
    }
    label = phrase_probability.argmax(axis=0)
    confidence = phrase_probability.max(axis=0) * discount_for_chance(phrases.length)
    return Finding(columns, label[phrases.ids], confidence[phrases.ids], phrases.length[phrases.ids])


def _best_label_column(probabilities: NDArray[np.floating[Any]], codes: NDArray[np.int64]) -> NDArray[np.int64]:
    """[L, K] -> [K]: code the most probable label together with its probability, or 0 if none exceeds 0.25."""
    top = probabilities.max(axis=0)
    column = codes[probabilities.argmax(axis=0)] + np.digitize(top, _PROBABILITY_EDGES)
    return np.where(top > 0.25, column, 0)
