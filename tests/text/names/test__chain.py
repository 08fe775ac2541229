import math
from itertools import pairwise, product
from random import Random

import pytest

from ecrf.text.names._chain import Chain

MOVES = [[1.0] * 3] * 3


def weigh_every_path(own, around, moves):
    potentials = [(1.0, a[0] * b[0], a[1] * b[1]) for a, b in zip(own, around, strict=True)]
    return {
        path: math.prod(row[label] for row, label in zip(potentials, path, strict=True))
        * math.prod(moves[a][b] for a, b in pairwise(path))
        for path in product(range(2), *[range(3)] * (len(own) - 1))
    }


@pytest.mark.parametrize("seed", range(30))
def test_the_best_labels_and_the_probabilities_are_those_of_brute_force(seed):
    random = Random(seed)
    own, around = ([(random.uniform(0.2, 3), random.uniform(0, 3)) for _ in range(1 + seed % 5)] for _ in range(2))
    moves = [[random.random() for _ in range(3)] for _ in range(3)]
    chain, weights = Chain(own, around, moves), weigh_every_path(own, around, moves)
    assert tuple(chain.find_best_labels()) == max(weights, key=weights.get)
    total = sum(weights.values())
    expected = [weight / total for weight in weights.values()]
    assert [chain.rate(list(path)) for path in weights] == pytest.approx(expected, rel=1e-9)


def test_no_organisation_is_found_where_none_may_start():
    assert Chain([(0.001, 1.0), (0.001, 1e9)], [(1.0, 1.0)] * 2, [[1.0, 1.0, 0.0], *MOVES[1:]]).find_best_labels() == [
        0,
        0,
    ]


def test_parts_and_labels_that_do_not_fit_are_refused():
    with pytest.raises(ValueError, match="needs parts"):
        Chain([], [], MOVES)
    chain = Chain([(1.0, 1.0)], [(1.0, 1.0)], MOVES)
    with pytest.raises(ValueError, match="one label"):
        chain.rate([0, 0])
    with pytest.raises(ValueError, match="3 is no label"):
        chain.rate([3])
