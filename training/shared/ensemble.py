"""The weighted sum of CRFs that were each trained on a subset of the features.

A single CRF fits its training set with the strongest features and leaves the rest undertrained. A CRF that sees only a
subset has to make those features do the whole job. Scores are linear in the weights, so the sum is again one CRF.
"""

from collections.abc import Sequence

import numpy as np

from ecrf.crf import Chain

STEP = 1 / 256  # weights are rounded to multiples of this, so that they compress
MIN_WEIGHT = 0.015  # smaller weights are dropped


def weighted_sum(chains: Sequence[Chain], shares: Sequence[float]) -> Chain:
    """Return one chain whose scores are the weighted sum of the chains' scores.

    The feature weights are rounded to multiples of STEP, and those smaller than MIN_WEIGHT are dropped.
    """
    labels = sorted({label for chain in chains for label in chain.labels})
    parts, transitions = [], np.zeros((len(labels), len(labels)), np.float32)
    for chain, share in zip(chains, shares, strict=True):
        label_map = np.array([labels.index(label) for label in chain.labels])
        keys, label_ids, weights = chain.to_weights()
        parts.append((keys, label_map[label_ids], weights * share))
        transitions[np.ix_(label_map, label_map)] += chain.transitions * share
    keys, label_ids, weights = map(np.concatenate, zip(*parts, strict=True))
    order = np.lexsort((label_ids, keys))
    keys, label_ids = keys[order], label_ids[order]
    firsts = np.flatnonzero(np.append(True, (keys[1:] != keys[:-1]) | (label_ids[1:] != label_ids[:-1])))
    totals = np.add.reduceat(weights[order], firsts)
    rounded = np.round(totals / STEP) * STEP * (np.abs(totals) >= MIN_WEIGHT)
    return Chain.from_weights(labels, keys[firsts], label_ids[firsts], rounded, transitions)
