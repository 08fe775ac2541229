"""Learns by expectation-maximisation which of each shop's layouts hold features.

The paper's Figure 5 updates every weight by the expected counts less those of the best labelling, which compares the
model only with itself. Here the prior weights stay fixed, and their beliefs teach one extra weight for each layout.
"""

import numpy as np

from ecrf.mining.candidates.cues import Ints
from ecrf.mining.graph import MiningGraph

_ROUNDS = 3
_NEUTRAL_SHARE = 0.25  # a layout's weight is positive if a larger share of its pairs than this is believed
_SMOOTHING = 2.0  # pseudo-counts at the neutral share, so that a single row cannot reinforce itself
_STEP = 0.75  # below 1, because each pair has two layouts, which would count the same evidence twice


def fit_layout_weights(graph: MiningGraph, variables: Ints, layouts: Ints, layout_weights: Ints) -> None:
    """Fit the graph's weights at the indices `layout_weights`. Pair p, `variables[p]`, has the layouts `layouts[:, p]`.

    The E-step is sum-product on the whole graph. The M-step sets each layout's weight so that it alone would give the
    expected number of true pairs in that layout. With one weight for each layout, that has a closed form.
    """
    sizes = np.bincount(layouts.ravel(), minlength=len(layout_weights))
    for round_number in range(_ROUNDS):
        beliefs = graph.solve(warm_start=round_number > 0).marginals(variables)[:, 1]
        expected = np.bincount(layouts.ravel(), np.tile(beliefs, len(layouts)), len(layout_weights))
        share = (expected + _SMOOTHING * _NEUTRAL_SHARE) / (sizes + _SMOOTHING)
        odds_ratio = share / (1 - share) * (1 - _NEUTRAL_SHARE) / _NEUTRAL_SHARE
        graph.factors.weights[layout_weights] = _STEP * np.log(odds_ratio)
