from collections import Counter

import numpy as np
import pytest

from ecrf import EcrfError
from ecrf.extraction.features.lexicon import lexicon_from_arrays, make_lexicon


def test_counts_come_back_as_levels_after_storing():
    made = make_lexicon({"name": Counter({-7: 1, 12: 9}), "title": Counter({12: 2, 99: 1024})})
    lexicon = lexicon_from_arrays(made.classes, made.to_arrays())
    hashes = np.array([12, 5, -7, 99, 12])
    assert lexicon.look_up(hashes, ("name", "title")).tolist() == [[4, 0, 1, 0, 4], [2, 0, 0, 11, 2]]
    assert lexicon.select_classes(("title",)).look_up(hashes, ("title",)).tolist() == [[2, 0, 0, 11, 2]]
    assert lexicon.look_up(hashes, ("place",)).tolist() == [[0] * 5]


def test_arrays_that_disagree_are_refused():
    with pytest.raises(EcrfError, match="damaged"):
        lexicon_from_arrays(("a", "b"), make_lexicon({"a": Counter({1: 1})}).to_arrays())
