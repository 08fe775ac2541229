import numpy as np
import pytest

from ecrf import EcrfError
from ecrf.crf import Sequences


@pytest.mark.parametrize(
    ("arrays", "message"),
    [
        (([], [0], []), "starts does not rise"),
        (([1, 2], [0, 1, 2], [7, 8]), "starts does not rise"),
        (([0, 3], [0, 1, 2], [7, 8]), "starts does not rise"),
        (([0, 2], [0, 3, 2], [7, 8]), "indptr does not rise"),
        (([0, 2], [0, -1, 2], [7, 8]), "indptr does not rise"),
        (([0, 2], [0, 1, 2], [7, 8], [1]), "1 values for 2 keys"),
        (([0, 1, 1, 3], [0, 1, 1, 2], [7, 8], [1, np.nan]), "token 1 of sequence 2 has a feature of value nan"),
    ],
)
def test_arrays_that_do_not_fit_are_refused(arrays, message):
    with pytest.raises(EcrfError, match=message):
        Sequences(*arrays)


def test_arrays_are_made_flat_and_contiguous():
    keys = np.arange(12, dtype=np.uint64).reshape(2, 6)[:, ::2]
    sequences = Sequences([0, 2], np.arange(7)[::3], keys)
    assert sequences.keys.tolist() == [0, 2, 4, 6, 8, 10]
    assert sequences.indptr.flags.c_contiguous
    assert (len(sequences), sequences.token_count) == (1, 2)
