"""Element emission: under which label the database has seen each word, each pair of words and so each phrase."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from ecrf.database.search.terms import PAIR, WORD, pair_hashes
from ecrf.extraction.evidence.counts import TermCounts
from ecrf.extraction.evidence.words import Finding, Words, beyond_chance, label_codes

if TYPE_CHECKING:
    from numpy.typing import NDArray

_LEVELS = (0.55, 0.75, 0.9, 0.97)
_COMMON = 100  # Two words this frequent that were never neighbours probably have a field's end between them.


def emission(words: Words, counts: TermCounts) -> Finding:
    elements, phrases, codes = words.elements, words.phrases, label_codes(counts.labels)
    singles = counts.look_up(WORD, words.hashes, elements.block)  # [L, N]
    pairs = counts.look_up(PAIR, pair_hashes(words.hashes), elements.block) * (elements.index > elements.first)
    seen = singles.sum(axis=0)
    # P(label | word). The added 1 is the chance of a label not yet seen, and keeps a rare word's evidence weak.
    of_word, of_pair = singles / (seen + 1), pairs / (pairs.sum(axis=0) + 1)
    of_phrase = np.add.reduceat(of_word, phrases.first, axis=1) / phrases.length
    common = (seen >= _COMMON) & np.roll(seen >= _COMMON, 1) & (elements.index > elements.first)
    pair = _column(of_pair, codes)
    columns = {
        "db_word": _column(of_word, codes),
        "db_pair": np.where(pair == 0, common, pair),
        "db_phrase": _column(of_phrase, codes)[phrases.of],
    }
    label, probability = of_phrase.argmax(axis=0), of_phrase.max(axis=0) * beyond_chance(phrases.length)
    return Finding(columns, label[phrases.of], probability[phrases.of], phrases.length[phrases.of])


def _column(probabilities: NDArray[np.floating[Any]], codes: NDArray[np.int64]) -> NDArray[np.int64]:
    """The likeliest label, with a level for its probability."""
    top = probabilities.max(axis=0)
    column: NDArray[np.int64] = (codes[probabilities.argmax(axis=0)] + np.digitize(top, _LEVELS)) * (top > 0.25)
    return column
