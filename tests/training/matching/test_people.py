from random import Random

import pytest

from training.matching.people import _MATCHES, _MIX, _Simulator

NAMES = [f"{given} {family}" for given in ("Ann", "Amy", "Bo", "Ben", "Cy") for family in ("Reed", "Lind", "Holt")]


def draw_pairs(sort):
    random = Random(0)
    simulator = _Simulator([random.sample(NAMES, 3) for _ in range(60)], random, held_out=False)
    return [pair for _ in range(100) if (pair := simulator.draw_pair(sort))]


@pytest.mark.parametrize("sort", _MIX)
def test_each_sort_of_pair_is_drawn_repeatably_with_its_label(sort):
    pairs = draw_pairs(sort)
    assert pairs == draw_pairs(sort)
    assert {match for _, _, match in pairs} == {sort in _MATCHES}
