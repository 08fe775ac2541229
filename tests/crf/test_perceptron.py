from itertools import islice

import numpy as np
import pytest
from numpy.testing import assert_allclose

from ecrf.crf.perceptron import run_averaged_perceptron
from tests.crf.reference import DenseProblem, all_paths, random_problem


def reference_perceptron(problem, weights):
    """Decode by enumeration, and keep the weights after every sequence."""
    dense, shuffler, history = DenseProblem(problem), np.random.RandomState(0), []
    while True:
        mistakes = 0
        for s in shuffler.permutation(len(dense.rows)):
            gold, weight = problem.label_ids[dense.rows[s]], problem.sequence_weights[s]
            if len(gold) and weight:
                paths, log_probabilities = all_paths(*dense.lattice(weights, s))
                best = paths[log_probabilities.argmax()]
                weights = weights + weight * (dense.path_counts(s, gold) - dense.path_counts(s, best))
                mistakes += weight * (best != gold).sum()
                history.append(weights)
        yield np.mean(history, axis=0), mistakes


@pytest.mark.parametrize("seed", range(6))
def test_epochs_equal_the_plain_algorithm(seed):
    # Real values and a random start leave no ties between paths, once each token has an attribute.
    problem = random_problem(
        seed, lengths=(3, 0, 4, 4, 2, 4, 3), attributes=4, valued=True, weighted=seed % 2, all_pairs=seed < 3
    )
    start = np.random.default_rng(seed).normal(size=problem.size).astype(np.float32)
    ours = islice(run_averaged_perceptron(problem, start), 1, 4)
    for (weights, mistakes), expected in zip(ours, islice(reference_perceptron(problem, start), 3), strict=True):
        assert mistakes == expected[1]
        assert_allclose(weights, expected[0], atol=1e-4)
