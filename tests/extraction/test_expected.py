from dataclasses import replace

import numpy as np
import pytest

from ecrf.crf import Chain
from ecrf.extraction.expected import expected_path
from ecrf.kinds.header.kind import HEADER

CHAIN = Chain.from_weights(
    ("O", "S-title"), np.ones(1, np.uint64), np.zeros(1, int), np.ones(1), np.zeros((2, 2), np.float32)
)


@pytest.mark.parametrize(
    ("odds", "single", "required", "expected"),
    [
        ([1, 3, -1], (), (), [1, 1, 0]),
        ([1, 3, -1], ("title",), (), [0, 1, 0]),
        ([-2, -3, -1], ("title",), (), [0, 0, 0]),
        ([-2, -3, -1], (), ("title",), [0, 0, 1]),
        ([-9, -9, -8], (), ("title",), [0, 0, 0]),
    ],
)
def test_each_block_gets_as_many_fields_as_expected(odds, single, required, expected):
    scores = np.array([[0, value] for value in odds * 2], np.float32)
    path = expected_path(replace(HEADER, single=single, required=required), CHAIN, scores, np.array([0, 3, 3, 6]))
    assert path.tolist() == expected * 2
