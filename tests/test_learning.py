"""The optimiser's vector arithmetic. The gradient and the perceptron are checked in tests/crf."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from ecrf import _learning


@pytest.fixture(params=[1, 7, 31, 32, 65, 512, 513, 5003])
def vectors(request):
    """Five vectors, a third of whose entries are 0."""
    rng = np.random.default_rng(request.param)
    shape = 5, request.param
    return (rng.normal(size=shape) * (rng.random(shape) > 1 / 3)).astype(np.float32)


def test_sums(vectors):
    exact = vectors.astype(float)
    assert _learning.dot(vectors[0], vectors[1]) == pytest.approx(exact[0] @ exact[1], abs=1e-4)
    assert _learning.absolute_sum(vectors[0]) == pytest.approx(np.abs(exact[0]).sum(), abs=1e-9)
    assert_allclose(_learning.project(vectors[:3], vectors[3], vectors[4]), exact[:3] @ exact[3:].T, atol=1e-4)


def test_linear_combinations(vectors):
    scales, out = np.array([0.5, -2, 0, 3, 1.25], np.float32), np.full_like(vectors[0], np.nan)
    _learning.combine(vectors[:4], scales, vectors[4], out)
    assert_allclose(out, scales.astype(float) @ vectors, atol=1e-5)
    _learning.add_scaled(vectors[0], -0.5, vectors[1], out)
    assert_array_equal(out, vectors[0] - vectors[1] / 2)


def test_the_pseudo_gradient_is_the_shortest_subgradient(vectors):
    x, gradient, out = vectors[:3]
    _learning.pseudo_gradient(x, gradient, 0.5, out)
    at_zero = np.sign(gradient) * np.maximum(np.abs(gradient) - 0.5, 0)
    assert_array_equal(out, np.where(x == 0, at_zero, gradient + np.sign(x) / 2))


def test_steps_stay_downhill_and_within_their_orthant(vectors):
    x, direction, slope, out = vectors[:4]
    downhill = np.where(np.sign(direction) == -np.sign(slope), direction, 0)
    _learning.keep_downhill(direction, slope)
    assert_array_equal(direction, downhill)
    _learning.step_within_orthant(x, 2, direction, out)
    moved = x + 2 * direction
    assert_array_equal(out, np.where(np.sign(moved) * np.sign(x) == -1, 0, moved))


def test_spread_and_collect():
    places, rows = np.array([[2, 0], [0, 3]], np.int32), np.zeros(4, np.float32)
    weights = np.array([1, 2, 3], np.float32)
    _learning.spread(weights, places, rows)
    assert rows.tolist() == [3, 0, 0, 1]
    _learning.collect(weights, places, -rows)
    assert weights.tolist() == [-1, 2, -3]
