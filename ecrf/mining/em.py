"""Learns by expectation-maximisation which of each shop's layouts hold features.

The paper's Figure 5 updates every weight by the expected counts less those of the best labelling, which compares the
model only with itself. Here the prior weights stay fixed, and their beliefs teach one extra weight for each layout.
"""

import numpy as np
from numpy.typing import ArrayLike

from ecrf.mining.candidates.cues import Floats
from ecrf.mining.graph import MiningGraph, PairVariables

_ROUNDS = 3
_SETTLED = 0.15  # EM stops early once every belief is this near to 0 or 1
_NEUTRAL_SHARE = 1 / 3  # a layout's weight is positive if a larger share of its pairs than this is believed
_SMOOTHING = 2.0  # pseudo-counts at the neutral share, so that a single row cannot reinforce itself
_STEP = 0.75  # below 1, because each pair has two layouts, which would count the same evidence twice


def fit_layout_weights(graph: MiningGraph, pairs: PairVariables) -> None:
    """Fit the weights of the pairs' layouts, starting from what the shop's other products showed of them.

    The E-step is sum-product on the whole graph.
    """
    layouts, (shop_expected, shop_sizes) = pairs.layouts.ravel(), pairs.layout_counts.T
    sizes = np.bincount(layouts) + shop_sizes
    graph.factors.weights[pairs.layout_weights] = estimate_layout_weights(shop_expected, shop_sizes)
    for round_number in range(_ROUNDS):
        beliefs = graph.solve(warm_start=round_number > 0).marginals(pairs.variables)[:, 1]
        expected = np.bincount(layouts, np.tile(beliefs, 2)) + shop_expected
        graph.factors.weights[pairs.layout_weights] = estimate_layout_weights(expected, sizes)
        if not ((beliefs > _SETTLED) & (beliefs < 1 - _SETTLED)).any():
            break


def estimate_layout_weights(expected: ArrayLike, sizes: ArrayLike) -> Floats:
    """Do the M-step: give each layout the weight that would alone yield its expected number of true pairs."""
    share = np.add(expected, _SMOOTHING * _NEUTRAL_SHARE) / np.add(sizes, _SMOOTHING)
    return np.asarray(_STEP * np.log(share / (1 - share) * (1 - _NEUTRAL_SHARE) / _NEUTRAL_SHARE))
