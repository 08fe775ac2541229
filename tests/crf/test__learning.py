"""The optimiser's vector arithmetic. test_likelihood.py and test_perceptron.py check the rest of the module."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from ecrf.crf import _learning


@pytest.fixture(params=[1, 7, 31, 65, 512, 513, 2100])
def size(request):
    return request.param


@pytest.fixture(params=[0, 0.5])
def c1(request):
    return request.param


@pytest.fixture(params=[False, True])
def search(request, size, c1):
    """A search with c2 = 0.25 and four rows of history, a third of whose entries are 0; and its units."""
    rng = np.random.default_rng(size)
    units = rng.uniform(0.3, 1, size).astype(np.float32)
    search = _learning.LbfgsState(np.zeros(size, np.float32), c1, 0.25, units if request.param else None, 4)
    search.accept()
    for name in "x", "gradient", "trial", "trial_gradient", "pseudo_gradient", "direction", "history":
        array = getattr(search, name)
        array[:] = rng.normal(size=array.shape) * (rng.random(array.shape) > 1 / 3)
    return search, units.astype(float) if request.param else 1


def in_two_parts(function, size, *arguments):
    return function(*arguments, 0, size // 3) + function(*arguments, size // 3, size)


def test_the_direction_is_a_sum_of_the_history_and_under_l1_stays_downhill(search, size, c1):
    search, units = search
    scales = np.array([0.5, -2, 3, 1.25], np.float32)
    expected = units * (scales.astype(float) @ [*search.history[:3], search.pseudo_gradient * units])
    if c1:
        expected[expected * search.pseudo_gradient >= 0] = 0
    assert in_two_parts(search.set_direction, size, scales) == pytest.approx(
        expected @ search.pseudo_gradient, rel=1e-6, abs=1e-4
    )
    assert_allclose(search.direction, expected, atol=1e-5)


def test_a_step_under_l1_stays_within_its_orthant(search, size, c1):
    search, _ = search
    moved = search.x + 2 * search.direction
    if c1:
        moved[np.sign(moved) * np.sign(search.x) == -1] = 0
    sums = in_two_parts(search.set_trial, size, 2)
    assert_array_equal(search.trial, moved)
    moved = moved.astype(float)
    under_l1 = [np.abs(moved).sum(), (moved - search.x) @ search.pseudo_gradient] if c1 else [0, 0]
    assert_allclose(sums, [moved @ moved, *under_l1], rtol=1e-6, atol=1e-4)


def test_a_step_is_recorded_with_the_shortest_subgradient(search, size, c1):
    search, units = search
    x, gradient = search.x.astype(float), search.gradient + search.x.astype(float) / 2
    slope = np.where(x == 0, np.sign(gradient) * np.maximum(np.abs(gradient) - c1, 0), gradient + c1 * np.sign(x))
    rows = np.array([*search.history[:2], (x - search.trial) / units, (gradient - search.trial_gradient) * units])
    dots = in_two_parts(search.record_step, size, 1, 4)
    assert_allclose([search.gradient, search.pseudo_gradient], [gradient, slope], atol=1e-6)
    assert_allclose(search.history, rows, rtol=1e-6, atol=1e-6)
    assert_allclose(dots[:4], rows @ np.transpose([rows[3], slope * units]), rtol=1e-6, atol=1e-4)
    assert_allclose(dots[4], [slope @ slope, np.sum((slope * units) ** 2)], rtol=1e-6, atol=1e-6)


def test_spread_and_collect():
    places, rows = np.array([[2, 0], [0, 3]], np.int32), np.zeros(4, np.float32)
    weights = np.array([1, 2, 3], np.float32)
    _learning.copy_to_rows(weights, places, rows)
    assert rows.tolist() == [3, 0, 0, 1]
    _learning.copy_from_rows(weights, places, -rows)
    assert weights.tolist() == [-1, 2, -3]
