"""Expectation-maximisation of the weights of each shop's layouts."""

import numpy as np

from ecrf.mining.candidates.cues import Ints
from ecrf.mining.graph import Network

ROUNDS = 3
NEUTRAL_SHARE = 0.25  # a layout gains weight if more of its candidates than this are believed
SMOOTHING = 2.0  # imagined candidates at the neutral share, so that one row cannot vouch for itself
STEP = 0.75  # each candidate has two layouts, which would otherwise count the same evidence twice


def adapt(network: Network, mentions: Ints, layouts: Ints, free: Ints) -> None:
    """Fit the weights `free`, of which mention m has free[layouts[:, m]]. The prior weights stay as they are.

    The E-step is sum-product on the whole graph. The M-step sets each layout's weight so that it alone would give the
    expected count of mentions in that layout. With one weight for each, that fit has a closed form.
    """
    sizes = np.bincount(layouts.ravel(), minlength=len(free))
    for number in range(ROUNDS):
        beliefs = network.solve(again=number > 0).marginals(mentions)[:, 1]
        expected = np.bincount(layouts.ravel(), np.tile(beliefs, len(layouts)), len(free))
        share = (expected + SMOOTHING * NEUTRAL_SHARE) / (sizes + SMOOTHING)
        network.graph.weights[free] = STEP * np.log(share / (1 - share) * (1 - NEUTRAL_SHARE) / NEUTRAL_SHARE)
