from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from ecrf.crf import Sequences, preconditioning, train_chain
from ecrf.crf.lbfgs import minimise
from ecrf.crf.likelihood import Likelihood
from ecrf.crf.preconditioning import minimise_in_stages
from ecrf.crf.problem import build_problem
from tests.crf.reference import label_names


def correlated_problem(*, all_pairs=False, valued=False):
    """Each token has a word, the word's class and a bias, so many changes of the weights cancel out."""
    rng = np.random.default_rng(0)
    words = (200 ** rng.random(2400)).astype(np.uint64)
    label_ids = np.where(rng.random(2400) < 0.8, words % 4, rng.integers(0, 4, 2400)).astype(np.int32)
    keys = np.column_stack([words, 1000 + words % 7, np.full_like(words, 2000)])
    values = np.tile([1, 0.5, 300], 2400) if valued else None
    sequences = Sequences(np.arange(0, 2401, 8), np.arange(0, 7201, 3), keys, values)
    return build_problem(
        sequences, label_ids, label_names(4), rng.choice([0, 1, 3] if valued else [1], 300).astype(np.float32),
        min_count=1, all_states=all_pairs, all_transitions=all_pairs, prior=None,
    )  # fmt: skip


def search(problem, centre=None, **options):
    likelihood, start = Likelihood(problem, centre=centre), np.zeros(problem.size, np.float32)
    return [(x.copy(), value) for x, value in minimise_in_stages(problem, likelihood, start, c1=0, c2=0.1, **options)]


@pytest.mark.parametrize("all_pairs", [False, True])
@pytest.mark.parametrize("valued", [False, True])
@pytest.mark.parametrize("centred", [False, True])
def test_each_iterate_has_its_objective_and_the_last_is_the_minimum(all_pairs, valued, centred):
    problem = correlated_problem(all_pairs=all_pairs, valued=valued)
    centre = np.random.default_rng(0).normal(0, 0.01, problem.size).astype(np.float32) if centred else None
    steps, likelihood = search(problem, centre), Likelihood(problem, centre=centre)
    objectives = [value for _, value in steps]
    assert len(steps) > preconditioning._FIRST_STAGE + 10
    assert (np.diff(objectives) < 0).all()
    assert_allclose(objectives, [likelihood(x, np.empty_like(x)) + 0.1 * x @ x for x, _ in steps], rtol=1e-6)
    *_, (_, least) = minimise(likelihood, steps[0][0], c1=0, c2=0.1, units=problem.units(), delta=1e-7)
    assert objectives[-1] == pytest.approx(least, rel=1e-5)


def test_the_second_stage_saves_iterations(monkeypatch):
    problem = correlated_problem()
    iterations = len(search(problem))
    monkeypatch.setattr(preconditioning, "_MIN_BLOCK", 1 << 30)
    assert iterations < 0.8 * len(search(problem))


def test_epsilon_bounds_the_gradient_of_the_weights():
    problem = correlated_problem()
    weights, _ = search(problem, period=0, epsilon=0.01)[-1]
    gradient = np.empty_like(weights)
    Likelihood(problem)(weights, gradient)
    assert np.linalg.norm(gradient + 0.2 * weights) <= 0.01 * np.linalg.norm(weights)


def test_data_that_is_nearly_all_of_weight_zero_has_its_minimum():
    problem = correlated_problem()
    problem = replace(problem, sequence_weights=(np.arange(300) < 3).astype(np.float32) * 1000)
    steps = search(problem)
    *_, (_, least) = minimise(Likelihood(problem), steps[0][0], c1=0, c2=0.1, delta=1e-7)
    assert steps[-1][1] == pytest.approx(least, rel=1e-3)


def test_decorrelating_departs_from_preconditioning_after_the_first_stage():
    problem, runs = correlated_problem(), {"precondition": [], "decorrelate": []}
    sequences = Sequences(problem.starts, problem.indptr, problem.keys[problem.ids])
    for option, reports in runs.items():
        train_chain(sequences, problem.label_ids, problem.labels, c2=0.1, progress=reports.append, **{option: True})
    scaled, decorrelated = runs.values()
    assert scaled[: preconditioning._FIRST_STAGE] == decorrelated[: preconditioning._FIRST_STAGE]
    assert len(decorrelated) < len(scaled)
