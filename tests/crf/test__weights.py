import numpy as np
import pytest
from numpy.testing import assert_allclose

from ecrf import _core
from ecrf.crf._weights import WeightTable


def table_of(keys, matrix):
    owners, labels = matrix.nonzero()
    counts = np.bincount(owners, minlength=len(keys)).astype(np.uint16)
    return WeightTable(keys, counts, labels.astype(np.uint16), matrix[owners, labels], matrix.shape[1])


@pytest.mark.parametrize("labels", [1, 3, 8, 22, 40, 49, 64, 72, 80, 88, 97, 130])
@pytest.mark.parametrize("valued", [False, True])
def test_scores_equal_a_matrix_product(labels, valued):
    """Keys 1 to 300 have from one weight to a full row; 0 and those above have none."""
    rng = np.random.default_rng(labels)
    matrix = np.zeros((400, labels), np.float32)
    matrix[1:301] = rng.normal(size=(300, labels)) * (rng.random((300, labels)) < rng.random((300, 1)) ** 4)
    # More empty tokens in a row, and more keys in one token, than a block holds.
    sizes = [*rng.integers(0, 30, 300), *[0] * 3000, 2500, 1, 0]
    keys = rng.integers(0, 400, sum(sizes)).astype(np.uint64)
    values = rng.normal(size=len(keys)).astype(np.float32) if valued else None
    features = np.zeros((len(sizes), 400))
    np.add.at(features, (np.repeat(np.arange(len(sizes)), sizes), keys), values if valued else 1)

    scores = _core.new_rows(len(sizes), labels)
    scores.fill(np.nan)
    owners = np.flatnonzero(matrix.any(axis=1))
    table_of(owners.astype(np.uint64), matrix[owners]).fill_scores(np.cumsum([0, *sizes]), keys, values, scores)
    assert_allclose(scores[:, :labels], features @ matrix, rtol=1e-5, atol=2e-4)
    assert not scores[:, labels:].any()


@pytest.mark.parametrize(("keys", "distinct"), [([], True), ([5, 2**64 - 1], True), ([5, 6, 5], False), ([0], False)])
def test_a_repeated_or_zero_key_is_noticed(keys, distinct):
    assert table_of(np.array(keys, np.uint64), np.ones((len(keys), 2), np.float32)).keys_are_distinct == distinct
