from itertools import islice

import numpy as np
import pytest
from numpy.testing import assert_allclose

from ecrf.crf import threads
from ecrf.crf.lbfgs import minimise


def quadratic(curvatures, centre):
    def loss(x, gradient):
        gradient[:] = curvatures * (x - centre)
        return float(curvatures @ (x - centre) ** 2 / 2)

    return loss


@pytest.mark.parametrize(("c1", "c2"), [(0, 0.5), (1, 0), (1, 0.5), (1000, 0)])
@pytest.mark.parametrize("with_units", [False, True])
def test_the_known_minimum_of_a_penalised_quadratic_is_found(c1, c2, with_units):
    rng = np.random.default_rng(0)
    curvatures, centre = rng.uniform(0.5, 20, 100), rng.normal(size=100)
    units = rng.uniform(0.3, 1, 100).astype(np.float32) if with_units else None
    start = rng.normal(size=100).astype(np.float32)
    steps = [
        (x.copy(), value) for x, value in minimise(quadratic(curvatures, centre), start, c1=c1, c2=c2, units=units)
    ]
    expected = np.sign(centre) * np.maximum(np.abs(curvatures * centre) - c1, 0) / (curvatures + 2 * c2)
    assert_allclose(steps[-1][0], expected, atol=5e-3)
    assert ((steps[-1][0] == 0) == (expected == 0)).all()
    assert (np.diff([value for _, value in steps]) < 0).all()
    assert len(steps) < 80


@pytest.mark.parametrize("c1", [0, 1])
def test_threads_change_only_the_rounding_and_repeat_exactly(c1, monkeypatch):
    monkeypatch.setattr(threads, "_MIN_ENTRIES_PER_PART", 100)
    rng = np.random.default_rng(0)
    loss = quadratic(rng.uniform(0.5, 20, 1000), rng.normal(size=1000))

    def tenth_point(size):
        with threads.ThreadTeam(size) as team:
            return next(islice(minimise(loss, np.zeros(1000, np.float32), c1=c1, c2=0.5, team=team), 10, None))[0]

    assert tenth_point(3).tolist() == tenth_point(3).tolist()
    assert_allclose(tenth_point(3), tenth_point(1), atol=1e-4)


def test_rosenbrocks_valley():
    def loss(point, gradient):
        x, y = point.tolist()
        gradient[:] = 2 * (x - 1) - 400 * x * (y - x * x), 200 * (y - x * x)
        return (1 - x) ** 2 + 100 * (y - x * x) ** 2

    *_, (point, _) = minimise(loss, np.array([0, 1], np.float32), c1=0, c2=0)
    assert_allclose(point, [1, 1], atol=1e-3)


def test_a_step_into_overflow_is_shortened():
    inner = quadratic(np.array([50.0]), np.array([0.01]))
    steps = minimise(lambda x, out: inner(x, out) if x[0] < 0.05 else np.inf, np.zeros(1, np.float32), c1=0, c2=0)
    *_, (point, _) = steps
    assert point[0] == pytest.approx(0.01, abs=1e-5)


def test_a_start_beyond_float32_is_refused():
    with pytest.raises(OverflowError):
        next(minimise(quadratic(np.ones(1), np.array([np.inf])), np.zeros(1, np.float32), c1=0, c2=0))
