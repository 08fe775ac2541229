"""The variables and factors of the one graph, added in bulk.

All factors are pairs over at most four states, which is the solver's fast case.
"""

import warnings
from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from ecrf.crf.graph.model import FactorGraph, Solution
from ecrf.errors import EcrfWarning
from ecrf.mining.candidates.cues import Cues, Ints, Weights
from ecrf.mining.candidates.phrases import Chains

NORMAL, FEATURE, VALUE = range(3)  # a token's labels
CUT, IN_FEATURE, IN_VALUE, TURN = range(4)  # a gap's: between tuples, within a name or a value, or between the two
NEVER = -12.0


class Network:
    """A factor graph whose weights have names."""

    def __init__(self, weights: Weights) -> None:
        self.graph = FactorGraph([*weights.values(), 1.0])
        self.index = {name: number for number, name in enumerate(weights)}
        self.fixed = len(weights)  # the weight that stays 1, for the rules of what labels mean
        self.solution: Solution | None = None

    def observe(self, variables: Ints, state: int, cues: Cues) -> None:
        rows, columns = cues.values.nonzero()
        indices = np.array([self.index[name] for name in cues.names])
        self.graph.add_unary(variables[rows], state, indices[columns], cues.values[rows, columns])

    def add_choices(self, cues: Cues) -> Ints:
        """A yes-or-no variable for each row."""
        variables = self.graph.add_variables(len(cues.values), 2)
        self.observe(variables, 1, cues)
        return variables

    def join(
        self, first: ArrayLike, second: ArrayLike, shape: tuple[int, int], cells: Mapping[tuple[int, int], str | float]
    ) -> None:
        """A factor for each two variables. A cell of its table holds a weight's name or a fixed score."""
        indices, values = np.full(shape, -1), np.ones(shape)
        for cell, score in cells.items():
            indices[cell], values[cell] = (self.index[score], 1) if isinstance(score, str) else (self.fixed, score)
        self.graph.add_factors(np.column_stack([first, second]).astype(np.int64), indices, values)

    def add_chains(self, chains: Chains) -> tuple[Ints, Ints]:
        """The variables of running text: its tokens and its gaps."""
        tokens = self.graph.add_variables(len(chains.owners), 3)
        gaps = self.graph.add_variables(len(chains.before), 4)
        for label in (FEATURE, VALUE):
            self.observe(tokens, label, chains.inside)
        self.observe(tokens, FEATURE, chains.naming)
        for state in (IN_FEATURE, IN_VALUE, TURN):
            self.observe(gaps, state, chains.joining)
        self.graph.add_unary(gaps, TURN, self.index["chain.turn"])
        barred = [(NORMAL, IN_FEATURE), (NORMAL, IN_VALUE), (NORMAL, TURN), (FEATURE, IN_VALUE), (VALUE, IN_FEATURE)]
        cells: dict[tuple[int, int], str | float] = {**dict.fromkeys(barred, NEVER), (NORMAL, CUT): "chain.normal"}
        self.join(tokens[np.r_[chains.before, chains.before + 1]], np.r_[gaps, gaps], (3, 4), cells)
        return tokens, gaps

    def solve(self, *, again: bool = False) -> Solution:
        """Sum-product. `again` carries on from the last solution, which needs the same variables and factors."""
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", EcrfWarning)  # only the last solution's convergence is the user's concern
            start = self.solution if again else None
            found = self.graph.sum_product(start=start, tolerance=0.02, max_iterations=30)
            if not found.converged:
                found = self.graph.sum_product(start=found, tolerance=0.02, damping=0.5, max_iterations=200)
        self.solution = found
        return found
