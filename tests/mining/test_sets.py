import random
from itertools import combinations

import numpy as np

from ecrf.mining import sets
from ecrf.mining.sets import Sets, join_proposals


def test_overlaps_and_proposals_are_those_of_plain_sets(monkeypatch):
    monkeypatch.setattr(sets, "_BATCH", 7)
    rng = random.Random(0)
    for count in (1, 2, 5, 30):
        lists = [rng.choices(range(20), k=rng.randrange(9)) for _ in range(count)]
        found, (a, b) = Sets.of(lists), np.indices((count, count)).reshape(2, -1)
        assert found.overlap(a, b).tolist() == [len({*lists[x]} & {*lists[y]}) for x, y in zip(a, b, strict=True)]
        proposed = zip(*join_proposals([found.propose(np.zeros(count), count)]), strict=True)
        assert list(proposed) == [(x, y) for x, y in combinations(range(count), 2) if {*lists[x]} & {*lists[y]}]


def test_a_common_key_proposes_only_its_first_sets():
    first, second = join_proposals([Sets.of([["word"]] * 100).propose(-np.arange(100), 1)])
    assert (first.tolist(), set(second.tolist())) == (list(range(99)), {99})
