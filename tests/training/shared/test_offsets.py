import numpy as np
import pytest

from ecrf.crf import Chain
from training.shared.offsets import Batch, add_to_offsets, fit_over_offsets

STATES = ("S-a", "S-b", "S-c")
NO_WEIGHTS = Chain.from_weights(STATES, np.empty(0, np.uint64), np.empty(0, int), np.empty(0), np.zeros((3, 3)))


def corrected_scores(offsets, groups):
    """Fit one feature on sequences of one element whose true state is the first, and return their new scores."""
    count = 50
    batch = Batch(
        np.arange(count + 1),
        np.full((count, 1), 7, np.uint64),
        np.tile(np.float32(offsets), (count, 1)),
        np.zeros(count, int),
    )
    add_to_offsets(fit_over_offsets(NO_WEIGHTS, [batch] * 10, groups), batch)
    return batch.offsets[0]


def test_weights_correct_wrong_offsets_and_leave_right_ones():
    assert corrected_scores([0, 0, 2], "abc").argmax() == 0
    assert corrected_scores([20, 0, 0], "abc") == pytest.approx([20, 0, 0], abs=1e-3)


def test_the_labels_of_a_group_gain_alike():
    first, second, third = corrected_scores([0, 1, 2], "aac")
    assert second - first == pytest.approx(1, abs=1e-5)
    assert first > third
