import numpy as np

from ecrf.crf import Chain, Sequences
from training.shared.ensemble import STEP, weighted_sum


def chain_of(labels, keys, label_ids, weights, transitions):
    arrays = np.array(keys, np.uint64), np.array(label_ids), np.array(weights), np.array(transitions)
    return Chain.from_weights(labels, *arrays)


def test_a_weighted_sum_scores_as_its_parts_do():
    first = chain_of(["a", "b"], [5, 5, 9], [0, 1, 1], [1.0, 2.0, 3.0], [[0.0, 1.0], [2.0, 3.0]])
    second = chain_of(["c", "b"], [7, 5], [0, 1], [4.0, -1.0], [[0.0, 4.0], [0.0, 8.0]])
    total = weighted_sum([first, second], [0.5, 0.25])
    scores = total.scores(Sequences(np.array([0, 3]), np.arange(4), np.array([5, 7, 9])))
    assert total.labels == ("a", "b", "c")
    np.testing.assert_allclose(scores, [[0.5, 0.75, 0], [0, 0, 1], [0, 1.5, 0]], rtol=0, atol=STEP)
    assert total.transitions.tolist() == [[0, 0.5, 0], [1, 3.5, 0], [0, 1, 0]]
