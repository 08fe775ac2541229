from random import Random

from training.matching.roles import _make_pair
from training.matching.values import ValueMaker


def draw_pairs():
    random = Random(0)
    titles = ["Water mills: a survey of sites in the northern dales", "Weirs"]
    types = ValueMaker(random, titles, ["Ann Reed"], ["Corvane", "Halcott"], ["Stock pot", "5"]).list_types()
    return [_make_pair({"a": ("key", each), "b": ("other", each)}, random) for each in types for _ in range(100)]


def test_every_type_of_value_gives_repeatable_pairs_of_both_labels():
    pairs = draw_pairs()
    assert pairs == draw_pairs()
    assert 0.2 < sum(match for _, _, match in pairs) / len(pairs) < 0.6
