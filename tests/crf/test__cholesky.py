import numpy as np
import pytest
from numpy.testing import assert_allclose

from ecrf.crf._cholesky import Cholesky


@pytest.mark.parametrize("shape", [(0, 3), (1, 1), (3, 9), (64, 5), (135, 41)])
def test_both_solves_agree_with_numpys_factor(shape):
    rng = np.random.default_rng(shape)
    samples, vector = rng.standard_normal(shape, np.float32), rng.normal(size=shape[1])
    lower = np.linalg.cholesky(np.eye(shape[1]) + samples.T.astype(float) @ samples)
    factor = Cholesky(samples)
    assert_allclose(factor.solve(vector), np.linalg.solve(lower.T, vector), atol=5e-4)
    assert_allclose(factor.solve_transposed(vector), np.linalg.solve(lower, vector), atol=5e-4)


def test_huge_dependent_columns_still_give_a_factor_that_shrinks():
    rng = np.random.default_rng(0)
    samples = (1e6 * rng.normal(size=(400, 3)) @ rng.normal(size=(3, 200))).astype(np.float32)
    vector = rng.normal(size=200)
    assert 0 < np.linalg.norm(Cholesky(samples).solve(vector)) < np.linalg.norm(vector)
