"""The lattice kernels against enumeration of all paths, and on large lattices against recursions in float64."""

import _thread
import os
import subprocess
import sys
import threading
import time
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from ecrf import _core
from ecrf.crf import _nbest
from tests.crf.reference import all_paths, bare_chain, best_score, forward_backward, path_score

# Either side of each vector width and of each panel's, for 4 and for 8 lanes.
LABEL_COUNTS = [1, 2, 7, 8, 9, 17, 25, 33, 41, 48, 49, 57, 65, 73, 81, 89, 96, 97, 200]


def random_lattice(seed, tokens, labels, score_scale=2.0, transition_scale=2.0, forbidden=0.0):
    rng = np.random.default_rng(seed)
    scores = rng.normal(0, score_scale, (tokens, labels)).astype(np.float32)
    barred = rng.random(scores.shape) < forbidden
    barred[np.arange(tokens), rng.integers(0, labels, tokens)] = False
    scores[barred] = -np.inf
    return scores, rng.normal(0, transition_scale, (labels, labels)).astype(np.float32)


scales = st.sampled_from([0.0, 1.0, 5.0, 20.0, 60.0, 300.0])  # The large ones need the float64 path.
small_lattices = st.builds(
    random_lattice,
    st.integers(0, 1 << 30),
    st.integers(1, 5),
    st.integers(1, 4),
    scales,
    scales,
    st.sampled_from([0, 0.5]),
)


def single_sequence(scores):
    return np.array([0, len(scores)])


@given(small_lattices)
def test_the_float64_recursions_match_enumeration(lattice):
    paths, log_probabilities = all_paths(*lattice)
    log_partition, marginals, transition_counts = forward_backward(*lattice)
    one_hot, probabilities = np.eye(len(transition_counts))[paths], np.exp(log_probabilities)
    best = paths[log_probabilities.argmax()]
    assert best_score(*lattice) == pytest.approx(path_score(*lattice, best), abs=1e-9)
    assert log_partition == pytest.approx(path_score(*lattice, best) - log_probabilities.max(), abs=1e-9)
    assert_allclose(marginals, np.einsum("p,ptl->tl", probabilities, one_hot), atol=1e-9)
    assert_allclose(
        transition_counts, np.einsum("p,pti,ptj->ij", probabilities, one_hot[:, :-1], one_hot[:, 1:]), atol=1e-9
    )


@given(small_lattices)
def test_viterbi_finds_the_best_path(lattice):
    scores, transitions = lattice
    path = bare_chain(transitions).viterbi(scores, single_sequence(scores))
    best = max(path_score(*lattice, other) for other in all_paths(*lattice)[0])
    assert path_score(*lattice, path) == pytest.approx(best, abs=1e-4)


@given(small_lattices, st.integers(1, 40))
def test_nbest_lists_the_best_paths_in_order(lattice, n):
    scores, transitions = lattice
    paths, log_probabilities = all_paths(*lattice)
    log_probability_of = dict(zip(map(tuple, paths), log_probabilities, strict=True))
    ranked, (ranked_log_probabilities,) = bare_chain(transitions).nbest(scores, single_sequence(scores), n)
    count = min(n, np.isfinite(log_probabilities).sum())
    assert_allclose(ranked_log_probabilities[:count], np.sort(log_probabilities)[::-1][:count], atol=2e-4)
    assert_allclose(
        ranked_log_probabilities[:count], [log_probability_of[tuple(path)] for path in ranked[:count]], atol=2e-4
    )
    assert len(set(map(tuple, ranked[:count]))) == count
    assert (ranked[count:] == -1).all()
    assert (ranked_log_probabilities[count:] == -np.inf).all()


@given(small_lattices)
def test_marginals_sum_the_paths(lattice):
    scores, transitions = lattice
    paths, log_probabilities = all_paths(*lattice)
    marginals = bare_chain(transitions).marginals(scores, single_sequence(scores))
    expected = np.einsum("p,ptl->tl", np.exp(log_probabilities), np.eye(len(transitions))[paths])
    assert_allclose(marginals, expected, atol=2e-5)
    assert (marginals[scores == -np.inf] == 0).all()


@given(small_lattices, st.integers(0, 3))
def test_span_probabilities_sum_the_paths(lattice, rank):
    scores, transitions = lattice
    paths, log_probabilities = all_paths(*lattice)
    path, size = paths[np.argsort(-log_probabilities)[rank % len(paths)]], len(scores)
    following = np.pad(paths, [(0, 0), (0, 1)], constant_values=-2)
    spans = [(a, b, c) for a in range(size) for b in range(a + 1, size + 1) for c in range(-1, len(transitions))]
    expected = [
        np.exp(log_probabilities[(paths[:, a:b] == path[a:b]).all(axis=1) & (following[:, b] != barred)]).sum()
        for a, b, barred in spans
    ]
    assert_allclose(
        bare_chain(transitions).span_probabilities(scores, single_sequence(scores), path, spans), expected, atol=2e-5
    )


def assert_matches_float64(scores, transitions):
    chain, starts = bare_chain(transitions), single_sequence(scores)
    log_partition, marginals, _ = forward_backward(scores, transitions)
    best = best_score(scores, transitions)
    path = chain.viterbi(scores, starts)
    assert path_score(scores, transitions, path) == pytest.approx(best, abs=1e-3)
    assert_allclose(chain.marginals(scores, starts), marginals, atol=2e-5)
    log_probability = pytest.approx(best - log_partition, abs=1e-4 + 1e-6 * len(scores))
    assert chain.nbest(scores, starts, 2)[1][0, 0] == log_probability
    single = chain.span_probabilities(scores, starts, path, [(t, t + 1, -1) for t in range(len(scores))])
    assert_allclose(single, marginals[np.arange(len(path)), path], atol=2e-5)


@pytest.mark.parametrize("labels", LABEL_COUNTS)
@pytest.mark.parametrize("transition_scale", [2, 40])
def test_every_row_width(labels, transition_scale):
    assert_matches_float64(*random_lattice(labels, 35, labels, 3, transition_scale, 0.2))


@pytest.mark.parametrize("scale", [1, 8, 14, 100])
def test_errors_do_not_build_up_along_a_long_sequence(scale):
    assert_matches_float64(*random_lattice(scale, 5000, 5, scale, scale, 0.3))


@pytest.mark.parametrize("penalty", [10, 40, 60, 67, 69, 80, 87, 89, 104, 1e4])
def test_constraints_that_force_an_improbable_transition(penalty):
    """Staying is free and changing costs `penalty`. The ends differ, so each place for the change is as likely."""
    scores = np.zeros((6, 2), np.float32)
    scores[0, 1] = scores[-1, 0] = -np.inf
    marginals = bare_chain((np.eye(2) - 1) * penalty).marginals(scores, single_sequence(scores))
    assert_allclose(marginals[:, 1], np.linspace(0, 1, 6), atol=1e-6)


def test_a_path_that_underflows_float32_can_still_win():
    scores = np.array([[0, -120], [-60, 0], [-60, 0], [-60, 0]], np.float32)
    assert_matches_float64(scores, np.array([[0, -500], [-500, 0]], np.float32))


def test_a_batch_equals_its_sequences_one_by_one():
    scores, transitions = random_lattice(0, 30, 11, transition_scale=11, forbidden=0.7)
    chain, starts = bare_chain(transitions), np.array([0, 0, 12, 13, 13, 16, 30, 30])
    path, marginals = chain.viterbi(scores, starts), chain.marginals(scores, starts)
    paths, log_probabilities = chain.nbest(scores, starts, 3)
    for s, (first, end) in enumerate(pairwise(starts)):
        alone = scores[first:end], np.array([0, end - first])
        assert_array_equal(path[first:end], chain.viterbi(*alone))
        assert_array_equal(marginals[first:end], chain.marginals(*alone))
        assert_array_equal(paths[:, first:end], chain.nbest(*alone, 3)[0])
        assert_array_equal(log_probabilities[s], chain.nbest(*alone, 3)[1][0])
    whole_sequences = chain.span_probabilities(scores, starts, path, [(0, 12, 0), (13, 16, 0), (16, 30, 0)])
    assert_allclose(whole_sequences, np.exp(log_probabilities[[1, 4, 5], 0]), atol=2e-5)


@pytest.mark.parametrize("job", ["viterbi", "marginals", "nbest", "span_probabilities"])
def test_ctrl_c_stops_a_long_batch(job):
    tokens, labels = 20_000, 512
    work = _core.Workspace(_core.Transitions(np.zeros((labels, labels), np.float32)), 20)
    scores, starts = np.broadcast_to(np.zeros(labels, np.float32), (tokens, labels)), np.arange(0, tokens + 1, 20)
    path, spans = np.zeros(tokens, np.int32), np.column_stack([starts[:-1], starts[1:], np.full(len(starts) - 1, -1)])
    *inputs, out = {
        "viterbi": [path - 1],
        "marginals": [np.full(scores.shape, -1, np.float32)],
        "nbest": [path[None], np.full((len(spans), 1), -1.0)],
        "span_probabilities": [path, spans, np.full(len(spans), -1.0)],
    }[job]

    def interrupt_once_started():
        while out.flat[0] == -1:
            time.sleep(0.001)
        _thread.interrupt_main()

    threading.Thread(target=interrupt_once_started, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        getattr(_nbest if job == "nbest" else _core, job)(work, scores, starts, *inputs, out)
    assert out.flat[-1] == -1


def test_kernels_leave_denormal_numbers_switched_on():
    scores, transitions = random_lattice(0, 9, 5)
    bare_chain(transitions).marginals(scores, single_sequence(scores))
    assert sys.float_info.min / 4 * 4 == sys.float_info.min


def test_rows_are_padded_and_start_on_a_cache_line():
    rows = _core.new_rows(3, 9)
    assert (rows.shape, rows.ctypes.data % 64, rows.any()) == ((3, 16), 0, False)


def import_with_kernels(name):
    code = "from ecrf import _core; print(_core.kernels_in_use())"
    environment = os.environ | {"ECRF_KERNELS": name}
    return subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True, text=True)


@pytest.mark.parametrize(("name", "chosen"), [("", _core.available_kernels()[0]), (" Plain", "plain")])
def test_the_environment_chooses_the_kernels(name, chosen):
    assert import_with_kernels(name).stdout.strip() == chosen


def test_unknown_kernels_are_refused():
    assert "ECRF_KERNELS is 'avx9'" in import_with_kernels("avx9").stderr


def test_this_run_uses_the_kernels_it_was_asked_for():
    assert _core.kernels_in_use() == (os.environ.get("ECRF_KERNELS") or _core.available_kernels()[0])
