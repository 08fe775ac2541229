"""Wraps the engine's factor graph for mining: weights have names, and variables and factors are added in bulk.

Every factor joins at most two variables of at most four states, which is the solver's fast case.
"""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ecrf.crf.graph.model import FactorGraph, Solution
from ecrf.errors import EcrfWarning
from ecrf.mining.candidates.chains import Chains
from ecrf.mining.candidates.cues import Cues, Floats, Ints, Weights

NORMAL, FEATURE, VALUE = range(3)  # a token's labels: in no tuple, in a feature's name, or in its value
# The states of the gap between two tokens: in no tuple, within a name, within a value, or between a name and its value.
CUT, IN_FEATURE, IN_VALUE, TURN = range(4)
FORBIDDEN = -12.0  # the score of a combination of states that makes no sense


@dataclass(frozen=True)
class PairVariables:
    """Where the pairs and pieces of all pages, end to end, are in the graph."""

    variables: Ints  # [pairs]
    pages: Ints  # [pairs]
    indices: Ints  # [pairs] the index of each among its page's pairs
    layouts: Ints  # [2, pairs] indices into `layout_weights`
    layout_weights: Ints  # [layouts] indices into the graph's weights
    layout_counts: Floats  # [layouts, 2] the expected true pairs, and all pairs, of the shop's other products
    piece_labels: Ints  # [pieces] the variable of each piece's label, or -1 if it is in no pair
    page_starts: Ints  # [pages + 1] where each page's pieces start in `piece_labels`


class MiningGraph:
    """A factor graph whose weights have names."""

    def __init__(self, weights: Weights) -> None:
        self.factors = FactorGraph([*weights.values(), 1.0])
        self.weight_index = {name: index for index, name in enumerate(weights)}
        self.unit_weight = len(weights)  # the index of a weight that stays 1, by which fixed scores are multiplied
        self.solution: Solution | None = None

    def add_cues(self, variables: Ints, state: int | Sequence[int], cues: Cues) -> None:
        """Add row i of the cues, weighted, to the score of one or several states of `variables[i]`."""
        rows, columns = cues.values.nonzero()
        if not len(rows):
            return
        indices = np.array([self.weight_index[name] for name in cues.names])
        self.factors.add_unary(
            variables[rows], np.reshape(state, (-1, 1)), indices[columns], cues.values[rows, columns]
        )

    def add_binary_variables(self, cues: Cues) -> Ints:
        """Add and return a variable for each row of the cues, which score its state 1, meaning yes."""
        variables = self.factors.add_variables(len(cues.values), 2)
        self.add_cues(variables, 1, cues)
        return variables

    def link(
        self, first: ArrayLike, second: ArrayLike, shape: tuple[int, int], cells: Mapping[tuple[int, int], str | float]
    ) -> None:
        """Add a factor between each `first[i]` and `second[i]`, whose numbers of states are `shape`.

        `cells` gives a weight's name or a fixed score for a combination of states. Other combinations score 0.
        """
        if not np.size(first):
            return
        indices, values = np.full(shape, -1), np.ones(shape)
        for cell, score in cells.items():
            if isinstance(score, str):
                indices[cell] = self.weight_index[score]
            else:
                indices[cell], values[cell] = self.unit_weight, score
        self.factors.add_factors(np.column_stack([first, second]).astype(np.int64), indices, values)

    def add_chains(self, chains: Chains) -> tuple[Ints, Ints]:
        """Add the chains of running text, and return the variables of their tokens and of their gaps."""
        tokens = self.factors.add_variables(len(chains.token_lines), 3)
        gaps = self.factors.add_variables(len(chains.gap_tokens), 4)
        self.add_cues(tokens, (FEATURE, VALUE), chains.inside)
        self.add_cues(tokens, FEATURE, chains.naming)
        self.add_cues(gaps, (IN_FEATURE, IN_VALUE, TURN), chains.joining)
        self.factors.add_unary(gaps, TURN, self.weight_index["chain.turn"])
        # Each gap must agree with the token on either side of it.
        clashes = [(NORMAL, IN_FEATURE), (NORMAL, IN_VALUE), (NORMAL, TURN), (FEATURE, IN_VALUE), (VALUE, IN_FEATURE)]
        cells: dict[tuple[int, int], str | float] = {**dict.fromkeys(clashes, FORBIDDEN), (NORMAL, CUT): "chain.normal"}
        self.link(tokens[np.r_[chains.gap_tokens, chains.gap_tokens + 1]], np.r_[gaps, gaps], (3, 4), cells)
        return tokens, gaps

    def solve(self, *, warm_start: bool = False) -> Solution:
        """Run sum-product, and go on with damping if it does not converge.

        `warm_start` starts from the last solution's messages, so the variables and factors must be the same as then.
        """
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", EcrfWarning)  # the caller reports if the final solution has not converged
            start = self.solution if warm_start else None
            solution = self.factors.sum_product(start=start, tolerance=0.02, max_iterations=30)
            if not solution.converged:
                solution = self.factors.sum_product(start=solution, tolerance=0.02, damping=0.5, max_iterations=200)
        self.solution = solution
        return solution
