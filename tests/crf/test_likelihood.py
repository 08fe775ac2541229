from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from ecrf.crf import likelihood, threads
from ecrf.crf.likelihood import Likelihood
from ecrf.crf.threads import ThreadTeam
from tests.crf.reference import DenseProblem, all_paths, random_problem


def random_weights(problem, scale=1.0):
    return np.random.default_rng(problem.size).normal(0, scale, problem.size).astype(np.float32)


def assert_matches_float64(problem, scale=1.0, **options):
    weights, gradient = random_weights(problem, scale), np.full(problem.size, np.nan, np.float32)
    function = Likelihood(problem, **options)
    function(-weights, gradient)  # Nothing may be left over from an earlier call.
    expected_loss, expected_gradient = DenseProblem(problem).loss(weights)
    assert function(weights, gradient) == pytest.approx(expected_loss, rel=1e-6, abs=1e-4)
    assert_allclose(gradient, expected_gradient, rtol=1e-4, atol=1e-4 * max(1, scale / 10))


@pytest.mark.parametrize("seed", range(3))
def test_the_gradient_is_the_derivative_of_the_enumerated_likelihood(seed):
    problem = random_problem(seed, valued=True, weighted=True, all_pairs=seed == 0)
    dense, weights = DenseProblem(problem), random_weights(problem)

    def enumerated(weights):
        loss = 0.0
        for s, rows in enumerate(dense.rows):
            paths, log_probabilities = all_paths(*dense.lattice(weights, s))
            loss -= problem.sequence_weights[s] * log_probabilities[(paths == problem.label_ids[rows]).all(axis=1)][0]
        return loss

    slopes = [(enumerated(weights + step) - enumerated(weights - step)) / 2e-5 for step in np.eye(problem.size) * 1e-5]
    gradient = np.empty_like(weights)
    assert Likelihood(problem)(weights, gradient) == pytest.approx(enumerated(weights), rel=1e-6)
    assert_allclose(gradient, slopes, atol=1e-5)


@given(
    st.builds(
        random_problem,
        st.integers(0, 1 << 30),
        st.integers(1, 9),
        all_pairs=st.booleans(),
        weighted=st.booleans(),
        valued=st.booleans(),
    ),
    st.sampled_from([0, 1, 10, 100]),
)
def test_small_problems(problem, scale):
    assert_matches_float64(problem, scale)


@pytest.mark.parametrize("labels", [8, 16, 22, 30, 40, 48, 50, 64, 70, 80, 88, 96, 97, 130])
@pytest.mark.parametrize("valued", [False, True])
def test_every_row_width(labels, valued):
    assert_matches_float64(random_problem(labels, labels, lengths=(40, 1, 30), attributes=60, valued=valued))


@pytest.mark.parametrize("labels", [3, 8, 13, 22, 100])
@pytest.mark.parametrize("scale", [1, 40])
def test_weights_for_all_pairs_serve_as_the_rows(labels, scale):
    problem = random_problem(labels, labels, lengths=(20, 1, 9), attributes=60, all_pairs=True, valued=labels % 2)
    assert Likelihood(problem)._in_place
    with ThreadTeam(2) as team:
        assert_matches_float64(problem, scale, team=team)


@pytest.mark.parametrize("scale", [1, 9, 40])
def test_long_sequences_beside_short_ones(scale):
    assert_matches_float64(random_problem(0, 5, lengths=(700, 2, 256, 257, *[3] * 50), attributes=400), scale)


@pytest.mark.parametrize("shards", [2, 3, 50])
def test_shards_on_threads_and_in_many_calls(shards, monkeypatch):
    monkeypatch.setattr(likelihood, "_CELLS_PER_CALL", 40)
    monkeypatch.setattr(threads, "_MIN_ENTRIES_PER_PART", 7)
    problem = random_problem(1, 6, lengths=(0, 9, 1, 0, 30, 4, 5, 6, 0), attributes=40, weighted=True)
    with ThreadTeam(shards) as team:
        assert_matches_float64(problem, team=team)


@pytest.mark.parametrize("all_pairs", [False, True])
@pytest.mark.parametrize("labels", [1, 4, 22])
def test_support_counts_the_uses_on_the_true_paths(labels, all_pairs):
    corpus = {"lengths": (0, 30, 1, 0, 9, 12, 0), "attributes": 40, "valued": True}
    problem = random_problem(2, labels, all_pairs=all_pairs, weighted=True, **corpus)
    dense = DenseProblem(replace(problem, values=np.minimum(problem.values**2, 1)))
    paths = [problem.label_ids[rows] for rows in dense.rows]
    expected = sum(problem.sequence_weights[s] * dense.path_counts(s, path) for s, path in enumerate(paths))
    assert expected.any()
    assert_allclose(Likelihood(problem).support(), expected, rtol=1e-5)


def test_scores_beyond_float32_give_an_infinite_loss():
    problem = random_problem(0, all_pairs=True)
    weights = np.full(problem.size, 3e38, np.float32)
    assert Likelihood(problem)(weights, np.empty_like(weights)) == np.inf


@pytest.mark.parametrize("all_pairs", [False, True])
@pytest.mark.parametrize("chosen", [None, [0, 1, 7, 20, -1]])
def test_the_gradient_is_split_by_sequence(all_pairs, chosen):
    problem = random_problem(3, 5, lengths=(12, 12, 12), attributes=40, all_pairs=all_pairs, valued=True)
    weights, entries = random_weights(problem), np.arange(problem.size)[chosen or slice(None)]
    parts = Likelihood(problem).split_gradient(weights, 3, chosen and entries)
    for part, alone in zip(parts, np.eye(3, dtype=np.float32), strict=True):
        _, expected = DenseProblem(replace(problem, sequence_weights=alone)).loss(weights)
        assert_allclose(part, expected[entries], atol=1e-4)


def test_a_centre_is_added_to_the_vector():
    problem = random_problem(0)
    weights, gradients = random_weights(problem), np.empty((2, problem.size), np.float32)
    assert Likelihood(problem, centre=weights)(weights, gradients[0]) == Likelihood(problem)(2 * weights, gradients[1])
    assert gradients[0].tolist() == gradients[1].tolist()
