from itertools import product

import numpy as np
import pytest

from ecrf.crf import Chain
from ecrf.extraction.constraints import field_probabilities


def chain_of(transitions):
    labels = list("abc")
    return Chain.from_weights(labels, np.ones(1, np.uint64), np.zeros(1), np.ones(1), transitions.astype(np.float32))


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("spread", [0.5, 8])  # unsure and sure
def test_paths_and_their_stretches_equal_those_of_brute_force(seed, spread):
    random = np.random.default_rng(seed)
    chain, starts = chain_of(random.normal(size=(3, 3))), np.array([0, 5, 5, 6, 10])
    scores = random.normal(0, spread, (10, 3)).astype(np.float32)
    scores[2, seed % 3] = -np.inf
    path, factors = chain.viterbi_with_factors(scores, starts)
    for low, high in (0, 5), (5, 6), (6, 10):
        paths = np.array(list(product(range(3), repeat=high - low)))
        totals = scores[np.arange(low, high), paths].sum(1) + chain.transitions[paths[:, :-1], paths[:, 1:]].sum(1)
        probabilities = np.exp(totals - np.logaddexp.reduce(totals))
        assert path[low:high].tolist() == paths[totals.argmax()].tolist()
        for first in range(low, high):
            for end in range(first + 1, high + 1):
                expected = probabilities[(paths[:, first - low : end - low] == path[first:end]).all(1)].sum()
                actual = field_probabilities(factors, np.array([first]), np.array([end]))
                assert actual[0] == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(("transitions", "score"), [(np.eye(3) * 200, 0), (np.eye(3), np.nan)])
def test_what_float32_cannot_hold_is_left_to_the_other_methods(transitions, score):
    assert chain_of(transitions).viterbi_with_factors(np.full((4, 3), score, np.float32), np.array([0, 4])) is None
