"""The voted perceptron, in its averaged form."""

import math
from collections.abc import Generator

import numpy as np

from ecrf.crf import _learning
from ecrf.crf.chain import MAX_WEIGHT
from ecrf.crf.problem import Problem
from ecrf.crf.sequences import Floats

_SEQUENCES_A_CALL = 1000  # Between calls, Ctrl-C gets through.


def averaged_perceptron(problem: Problem, start: Floats) -> Generator[tuple[Floats, float], None, None]:
    """Yield the start, then the averaged weights and the wrong tokens of each epoch, until an epoch has none.

    Each sequence in turn is decoded, and the weights move by the features of the true path less those of the path
    found. The learning rate is 1: from a zero start, any other only scales the model. The average of the weights
    after each sequence stands in for their vote.
    """
    weights, lags = start.copy(), np.zeros(len(start))
    step_index = np.full(problem.has_step.shape, -1, np.int32)
    step_index[problem.has_step] = np.arange(problem.state_count, problem.size)
    perceptron = _learning.Perceptron(problem, weights, lags, step_index)
    work = problem.workspace(weights)
    shuffler = np.random.RandomState(0)  # Its stream, unlike a Generator's, is the same in every NumPy release.
    mistakes = math.inf
    yield start, mistakes
    while mistakes:
        order = shuffler.permutation(len(problem.sequence_weights)).astype(np.int64)
        parts = range(0, len(order), _SEQUENCES_A_CALL)
        mistakes = sum(perceptron.sweep(work, order[first : first + _SEQUENCES_A_CALL]) for first in parts)
        if math.isinf(mistakes) or not np.abs(weights).max() <= MAX_WEIGHT:
            raise OverflowError
        yield (weights - lags / max(perceptron.clock, 1)).astype(np.float32), mistakes
