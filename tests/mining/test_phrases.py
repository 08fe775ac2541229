import numpy as np
import pytest

from ecrf.mining.attributes import Candidate
from ecrf.mining.phrases import find_bare_names


@pytest.mark.parametrize(
    ("row", "phrase", "is_bare"),
    [
        (("Motor", "Brushless"), "Motor", True),
        (("Tank capacity", "2 l"), "generous tank capacity", True),
        (("Motor", "Brushless"), "brushless motor", False),
        (("Tank capacity", "2 l"), "3 l tank capacity", False),
        (("Timer", "Yes"), "Timer", False),
        (("Motor", "Brushless"), "Quiet", False),
    ],
)
def test_a_phrase_that_only_names_a_row_states_nothing(row, phrase, is_bare):
    candidates = [Candidate(0, *row, "pair", 0, 0), Candidate(0, "", phrase, "bullet", 2, 1)]
    assert find_bare_names(candidates, np.array([0, 0]), 1) == [is_bare]
    assert find_bare_names(candidates, np.array([0, 1]), 1) == [False]
