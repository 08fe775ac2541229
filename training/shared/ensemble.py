"""CRFs that each see one sort of feature, and their weighted sum.

A single CRF fits its training set with whichever features come easiest and leaves the rest weak; a narrow one has to
make its own sort carry the whole job. Scores are linear in the weights, so the sum is again one CRF.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ecrf.crf import Chain
from ecrf.extraction.kind import KindSpec
from ecrf.kinds.citation.features import WINDOWS

STEP = 1 / 256  # weights are rounded to multiples of this, so that they compress
SMALLEST = 0.015

_LEXICAL = re.compile(r"word|prefix|suffix|_first|_last|as_|_odds|listed|_emission")
BASIC = ("", "gap_before", "gap_after", "shape", "kind", "script")
FORM = tuple(window for window in WINDOWS if not _LEXICAL.search(window))
WORDS = tuple(window for window in WINDOWS if _LEXICAL.search(window) or window in BASIC)


def seeing(kind: KindSpec, windows: Sequence[str]) -> KindSpec:
    return replace(kind, features=replace(kind.features, windows=tuple(windows)))


def weighted_sum(chains: Sequence[Chain], shares: Sequence[float]) -> Chain:
    """One chain that scores as the chains do together, but for rounding and the weights too small to matter."""
    labels = sorted({label for chain in chains for label in chain.labels})
    parts, transitions = [], np.zeros((len(labels), len(labels)), np.float32)
    for chain, share in zip(chains, shares, strict=True):
        ours = np.array([labels.index(label) for label in chain.labels])
        keys, label_ids, weights = chain.to_weights()
        parts.append((keys, ours[label_ids], weights * share))
        transitions[np.ix_(ours, ours)] += chain.transitions * share
    keys, label_ids, weights = map(np.concatenate, zip(*parts, strict=True))
    order = np.lexsort((label_ids, keys))
    keys, label_ids = keys[order], label_ids[order]
    firsts = np.flatnonzero(np.append(True, (keys[1:] != keys[:-1]) | (label_ids[1:] != label_ids[:-1])))
    totals = np.add.reduceat(weights[order], firsts)
    rounded = np.round(totals / STEP) * STEP * (np.abs(totals) >= SMALLEST)
    return Chain.from_weights(labels, keys[firsts], label_ids[firsts], rounded, transitions)
