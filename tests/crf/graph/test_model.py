import itertools
import pickle
from types import MappingProxyType

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ecrf import EcrfError, EcrfWarning, FactorGraph, _core

AGREE = [[0, -1], [-1, 0]]


def random_tree(rng, most_states, most_arity, scale):
    """A forest, its labellings, and their counts worked out without the graph."""
    sizes = rng.integers(1, most_states + 1, rng.integers(1, 6))
    graph = FactorGraph(rng.integers(-2, 3, 5) * scale)  # whole multiples, so that labellings tie
    graph.add_variables(len(sizes), sizes)
    labellings = np.array(list(itertools.product(*map(range, sizes))))
    counts = np.zeros((len(labellings), 6))
    for variable in rng.integers(len(sizes), size=4):
        state, weight, value = rng.integers(sizes[variable]), rng.integers(5), rng.integers(-1, 3)
        graph.add_unary(variable, state, weight, value)
        counts[labellings[:, variable] == state, weight] += value
    order, done = rng.permutation(len(sizes)), 1
    while done < len(sizes):
        new = order[done : done + rng.integers(1, most_arity)]
        row = rng.permutation([rng.choice(order[:done]), *new])
        done += len(new)
        if rng.random() < 0.9:
            table = rng.integers(-1, 5, (*sizes[row], 2))
            graph.add_factors([row], table, [1, -0.5])
            for term, value in enumerate([1, -0.5]):
                counts[np.arange(len(counts)), table[..., term][tuple(labellings[:, row].T)]] += value
    return graph, labellings, counts[:, :5]


@settings(max_examples=300, deadline=None, derandomize=True)
@given(st.integers(0, 10**6), st.sampled_from([3, 4, 6]), st.sampled_from([2, 4]), st.sampled_from([0.5, 5, 1e5]))
def test_trees_agree_with_enumeration(seed, most_states, most_arity, scale):
    rng = np.random.default_rng(seed)
    graph, labellings, counts = random_tree(rng, most_states, most_arity, scale)
    solution = None
    for shrink in (1, 0.01, 100):  # each solve starts from the last, under other weights and evidence
        graph.weights *= shrink
        evidence = np.where(rng.random(graph.n_variables) < 0.2, rng.choice(labellings), -1)
        scores = np.where(((labellings == evidence) | (evidence < 0)).all(1), counts @ graph.weights, -np.inf)
        probabilities = np.exp(scores - scores.max())
        probabilities /= probabilities.sum()
        solution = graph.sum_product(evidence=evidence, start=solution)
        assert solution.iterations <= 3
        for variable, column in enumerate(labellings.T):
            np.testing.assert_allclose(solution.marginals(variable), np.bincount(column, probabilities), atol=1e-5)
        np.testing.assert_allclose(graph.expected_counts(solution), probabilities @ counts, atol=1e-4)
        best = (labellings == graph.max_product(evidence=evidence, start=solution).states).all(1).argmax()
        assert scores[best] == pytest.approx(scores.max(), abs=1e-6)
        np.testing.assert_allclose(graph.counts(labellings[best]), counts[best])


@pytest.mark.parametrize("weight", [2, 29, 1e6])
def test_a_hub_between_two_equal_camps_is_undecided(weight):
    graph = FactorGraph([weight])
    leaves = graph.add_variables(4001, 2)[1:]
    graph.add_factors(np.column_stack([0 * leaves, leaves]), AGREE)
    solution = graph.sum_product(evidence=np.repeat([-1, 0, 1], [1, 2000, 2000]))
    np.testing.assert_allclose(solution.marginals(0), 0.5, atol=1e-3)
    assert graph.expected_counts(solution)[0] == pytest.approx(2000)


def frustrated_graph():
    graph = FactorGraph([-3, 0.3])
    graph.add_factors(list(itertools.combinations(graph.add_variables(5, 2), 2)), AGREE)
    graph.add_unary(0, 0, 1)
    return graph


def test_no_convergence_warns_and_keeps_the_steadiest_sweep():
    with pytest.warns(EcrfWarning, match="did not converge"):
        solutions = [frustrated_graph().sum_product(max_iterations=n, tolerance=0) for n in range(1, 7)]
    changes = [solution.change for solution in solutions]
    assert changes == sorted(changes, reverse=True)
    assert not solutions[-1].converged
    np.testing.assert_allclose(solutions[-1].marginals().sum(1), 1, atol=1e-6)


@pytest.mark.parametrize("damping", [0, 0.5])
def test_both_kernels_agree_on_loops_and_survive_pickling(damping):
    graph = frustrated_graph()
    graph.weights[0] = 0.4
    graph, vectors = pickle.loads(pickle.dumps((graph, graph.sum_product(damping=damping))))
    assert graph.sum_product(start=vectors).iterations == 1 < vectors.iterations
    graph.add_variables(1, 5)  # too many states for the vector kernel
    np.testing.assert_allclose(graph.sum_product(damping=damping).marginals(range(5)), vectors.marginals(), atol=1e-3)


@pytest.mark.parametrize("method", [FactorGraph.sum_product, FactorGraph.max_product])
def test_both_kernels_agree_on_a_large_tree_with_hubs(method):
    rng, graph = np.random.default_rng(0), FactorGraph([1])
    children = graph.add_variables(2000, 4)[1:]
    graph.add_unary(children[:, None], range(4), 0, rng.normal(size=(1999, 4)))
    parents = np.where(children % 4, children - 1, children % 3)
    graph.add_factors(np.column_stack([parents, children]), 0, rng.normal(size=(4, 4)))
    vectors = method(graph)
    graph.add_variables(1, 5)  # too many states for the vector kernel
    general = method(graph)
    np.testing.assert_allclose(general.marginals(range(2000)), vectors.marginals(), atol=1e-4)
    np.testing.assert_array_equal(general.states[:-1], vectors.states)


@pytest.mark.parametrize("method", [FactorGraph.sum_product, FactorGraph.max_product])
@pytest.mark.parametrize("damping", [0, 0.3])
@pytest.mark.parametrize("scale", [1, 16])  # At the larger, beliefs of five messages are summed in logarithms.
def test_every_set_of_kernels_takes_the_same_sweeps(method, damping, scale):
    rng, graph = np.random.default_rng(0), FactorGraph([1])
    variables = graph.add_variables(601, 4)
    graph.add_unary(variables[:, None], np.arange(4), 0, rng.normal(size=(601, 4)))
    for _ in range(5):
        graph.add_factors(rng.permutation(601)[:500].reshape(-1, 2), 0, rng.random((4, 4)) * scale)
    in_use, solutions = _core.kernels_in_use(), []
    try:
        for name in _core.available_kernels():
            _core.use_kernels(name)
            with pytest.warns(EcrfWarning):
                solutions.append(method(graph, damping=damping, max_iterations=3))
    finally:
        _core.use_kernels(in_use)
    for solution in solutions[:-1]:
        assert solution.change == pytest.approx(solutions[-1].change, rel=1e-4)
        np.testing.assert_allclose(solution.marginals(), solutions[-1].marginals(), atol=1e-4)


def test_numpy_integers_booleans_and_any_mapping():
    graph = FactorGraph([1])
    assert graph.add_variables(np.uint64(2), 2).dtype == np.int64
    graph.add_factors([[0, 1]], AGREE)
    solution = graph.max_product(evidence=MappingProxyType({0: True}), max_iterations=np.uint8(255))
    assert list(solution.states) == [1, 1]


def test_an_empty_graph():
    graph = FactorGraph()
    assert graph.max_product().states.size == graph.expected_counts(graph.sum_product()).size == 0


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda g: g.add_variables(-1, 2), "count"),
        (lambda g: g.add_variables(1, 0), "at least 1"),
        (lambda g: g.add_variables(10**6, 10**6), "states in all"),
        (lambda g: g.add_unary(5, 0, 0), "below 5"),
        (lambda g: g.add_unary(0, 2, 0), "no state 2"),
        (lambda g: g.add_unary(0, 0, 0.5), "whole numbers"),
        (lambda g: g.add_unary([0, 1], [0, 1, 0], 0), "broadcast"),
        (lambda g: g.add_factors([[0, 0]], AGREE), "twice"),
        (lambda g: g.add_factors([[0, 1], [2]], AGREE), "different lengths"),
        (lambda g: g.add_factors([0, 1], AGREE), "arity"),
        (lambda g: g.add_factors([[0, 1]], [[0, 0]]), "shape"),
        (lambda g: g.add_weights([np.nan]), "finite"),
        (lambda g: setattr(g, "weights", [1]), "2 weights"),
        (lambda g: g.sum_product(evidence={0: 2}), "no state 2"),
        (lambda g: g.sum_product(evidence=[0]), "each of 5"),
        (lambda g: g.sum_product(damping=1), "damping"),
        (lambda g: g.sum_product(start=FactorGraph().sum_product()), "not a solution"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(EcrfError, match=message):
        call(frustrated_graph())
