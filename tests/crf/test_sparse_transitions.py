import numpy as np
import pytest

from ecrf import _core
from ecrf.crf import Chain
from ecrf.crf.sparse_transitions import split_matrix


def sparse_weights(seed, size):
    """A least weight nearly everywhere, with a block of some rows and columns, two diagonals and both far corners."""
    random = np.random.default_rng(seed)
    is_free = np.outer(np.arange(size) // 10 % 4 == 3, np.arange(size) < size // 4)
    for offset in random.integers(-size, size, 2):
        is_free |= np.eye(size, k=offset, dtype=bool) & (np.arange(size) < 12)
    is_free[0, -1] = is_free[-1, 0] = True
    return np.where(is_free, random.normal(size=(size, size)), -6).astype(np.float32)


@pytest.mark.parametrize("size", [76, 80, 130])
@pytest.mark.parametrize("seed", range(5))
def test_the_parts_add_up_to_the_matrix(seed, size):
    matrix = np.exp(sparse_weights(seed, size).astype(np.float64))
    parts = split_matrix(matrix, 8)
    total = np.full((size + 8, size + 24), parts.least)  # with room for the padding and for overhangs
    total[np.ix_(parts.rows, 8 + (parts.columns[:, None] + np.arange(8)).ravel())] += parts.block
    for (row, column), diagonal in zip(parts.corners, parts.diagonals, strict=True):
        assert 0 <= row <= _core.row_width(size) - 8
        assert -8 < column < _core.row_width(size)
        total[row + np.arange(8), 8 + column + np.arange(8)] += diagonal
    np.testing.assert_allclose(total[:size, 8 : 8 + size], matrix, rtol=1e-6)


def test_a_dense_or_small_matrix_is_not_split():
    assert split_matrix(np.random.default_rng(0).random((76, 76)), 8) is None
    assert split_matrix(np.eye(3), 8) is None


@pytest.fixture(params=_core.available_kernels())
def each_kernel_set(request):
    before = _core.kernels_in_use()
    _core.use_kernels(request.param)
    yield
    _core.use_kernels(before)


@pytest.mark.usefixtures("each_kernel_set")
@pytest.mark.parametrize("size", [76, 80, 130, 250])
@pytest.mark.parametrize("is_constant", [False, True])
def test_marginals_equal_those_of_the_dense_recurrence(size, is_constant):
    weights = sparse_weights(size, size) * np.float32(not is_constant)
    factors = np.exp(weights.astype(np.float64))
    assert split_matrix(factors, 8)
    assert split_matrix(factors.T, 8)
    labels = list(map(str, range(size)))
    chain = Chain.from_weights(labels, np.ones(1, np.uint64), np.zeros(1), np.ones(1), weights)
    scores = np.random.default_rng(0).normal(0, 3, (40, size)).astype(np.float32)
    emit = np.exp(scores.astype(np.float64))
    alpha, beta = [emit[0]], [np.ones(size)]
    for t in range(1, len(emit)):
        alpha.append(alpha[-1] @ factors * emit[t])
        beta.append(factors @ (beta[-1] * emit[-t]))
    expected = np.array(alpha) * beta[::-1] / alpha[-1].sum()
    np.testing.assert_allclose(chain.marginals(scores, np.array([0, 40])), expected, rtol=1e-4, atol=1e-7)
