import numpy as np
import pytest

from ecrf import EcrfError, FactorGraph, train_em, train_perceptron

BOLD = np.arange(40) < 20


def page():
    """Weight 0 is a seed that marks half of the bold words, 1 a bias against marking, and 2 and 3 bold and plain."""
    graph = FactorGraph([8, -1, 0, 0])
    words = graph.add_variables(40, 2)
    graph.add_unary(words[:10], 1, 0)
    graph.add_unary(words, 1, 1)
    graph.add_unary(words, 1, np.where(BOLD, 2, 3))
    return graph


def test_the_perceptron_averages_its_updates():
    graph = page()
    # Ten bold words are missed in the first epoch; in the second, twenty plain ones are marked.
    np.testing.assert_allclose(train_perceptron([graph], [BOLD], epochs=2), [8, -1, 10, -10])
    assert (graph.max_product().states == BOLD).all()


def test_em_spreads_the_seeds_through_the_free_weights():
    graph = page()
    assert graph.max_product().states.sum() == 10
    assert list(train_em([graph], free=[2], epochs=60)[[0, 1, 3]]) == [8, -1, 0]
    assert (graph.max_product().states == BOLD).all()


def test_em_as_printed():
    seeded, other = 1 / (1 + np.exp(-7)) - 1, 1 / (1 + np.exp(1))
    step = np.array([10 * seeded, 10 * seeded + 30 * other, 10 * seeded + 10 * other, 20 * other])
    np.testing.assert_allclose(train_em([page()], as_printed=True, epochs=1, rate=0.1), page().weights + 0.1 * step)


@pytest.mark.parametrize("labellings", [None, [], [[0]], [BOLD * 2]])
def test_bad_labellings(labellings):
    with pytest.raises(EcrfError):
        train_perceptron([page()], labellings)


@pytest.mark.parametrize(
    "options", [{"free": None}, {"free": [4]}, {"free": [True]}, {"rate": 0}, {"damping": 2}, {"epoch": 3}]
)
def test_bad_options_leave_the_weights(options):
    graph = page()
    with pytest.raises(EcrfError):
        train_em([graph], **{"free": [2], **options})
    assert list(graph.weights) == [8, -1, 0, 0]
