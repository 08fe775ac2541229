"""The averaged perceptron. `_learning.Perceptron` gives the update."""

import math
from collections.abc import Generator
from itertools import count

import numpy as np

from ecrf.crf import _learning
from ecrf.crf.chain import MAX_WEIGHT
from ecrf.crf.problem import Problem
from ecrf.crf.sequences import Floats

_SEQUENCES_PER_CALL = 1000  # Ctrl-C is handled between calls of the compiled code.


def run_averaged_perceptron(
    problem: Problem, start: Floats, epsilon: float | None = None
) -> Generator[tuple[Floats, float], None, None]:
    """Train, and yield the averaged weights and the number of wrong tokens after each epoch.

    Training ends with an epoch in which no token is wrong or, if `epsilon` is given, in which the share of wrong tokens
    is below it. So with 0, as in CRFsuite, it never ends, and the average goes on nearing the last weights.

    The first item is the start, with infinitely many wrong tokens. In an epoch each sequence is decoded, and the
    weights move by the features of the gold path less those of the decoded one. The learning rate is 1, because from a
    zero start any other only scales the model. Raises OverflowError if the weights outgrow float32.
    """
    weights, timed_updates = start.copy(), np.zeros(len(start))
    transition_index = np.full(problem.has_transition.shape, -1, np.int32)
    transition_index[problem.has_transition] = np.arange(problem.state_count, problem.size)
    perceptron = _learning.Perceptron(problem, weights, timed_updates, transition_index)
    workspace = problem.new_workspace(weights)
    shuffler = np.random.RandomState(0)  # Its stream, unlike a Generator's, is the same in every NumPy release.
    mistakes = math.inf
    yield start, mistakes
    tolerated = (epsilon or 0) * float(problem.sequence_weights @ np.diff(problem.starts))
    while mistakes and mistakes >= tolerated:
        order = shuffler.permutation(len(problem.sequence_weights)).astype(np.int64)
        parts = range(0, len(order), _SEQUENCES_PER_CALL)
        mistakes = sum(perceptron.sweep(workspace, order[first : first + _SEQUENCES_PER_CALL]) for first in parts)
        if math.isinf(mistakes) or not np.abs(weights).max() <= MAX_WEIGHT:
            raise OverflowError
        yield (weights - timed_updates / max(perceptron.clock, 1)).astype(np.float32), mistakes
    if epsilon == 0:  # No weight can change any more, so an epoch only moves the clock.
        epoch_steps = int(np.count_nonzero(problem.sequence_weights * np.diff(problem.starts)))
        for clock in count(perceptron.clock + epoch_steps, epoch_steps):
            yield (weights - timed_updates / max(clock, 1)).astype(np.float32), 0.0
