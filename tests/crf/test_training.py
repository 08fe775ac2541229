import numpy as np
import pytest
import scipy.optimize
from numpy.testing import assert_allclose

from ecrf import EcrfError
from ecrf.crf import Sequences, train_chain
from tests.crf.reference import DenseProblem, label_names, random_corpus, random_problem

LABELS = label_names(3)
CORPUS = {"lengths": (6, 0, 5, 1, 7, 4), "valued": True}


def weight_table(chain):
    keys, label_ids, weights = chain.to_weights()
    return {(key, chain.labels[label]): weight for key, label, weight in zip(keys, label_ids, weights, strict=True)}


@pytest.mark.parametrize("all_pairs", [False, True])
@pytest.mark.parametrize(("c1", "precondition"), [(0, False), (0, True), (0.3, False)])
def test_the_minimum_is_the_one_that_scipy_finds(all_pairs, c1, precondition):
    problem = random_problem(0, all_pairs=all_pairs, **CORPUS)
    dense = DenseProblem(problem)

    def objective(parts):  # w = positive - negative, which makes the L1 penalty smooth
        weights = np.subtract(*np.split(parts, 2))
        loss, gradient = dense.loss(weights)
        gradient += 2 * 0.2 * weights
        return loss + c1 * parts.sum() + 0.2 * weights @ weights, np.concatenate([gradient, -gradient]) + c1

    size = 2 * problem.size
    best = scipy.optimize.minimize(objective, np.zeros(size), jac=True, bounds=[(0, None)] * size, tol=1e-12)
    reports = []
    chain = train_chain(
        *random_corpus(0, **CORPUS), LABELS, c1=c1, c2=0.2, all_states=all_pairs, all_transitions=all_pairs,
        precondition=precondition, progress=reports.append,
    )  # fmt: skip
    assert reports[-1].objective == pytest.approx(best.fun, rel=1e-5)
    assert_allclose(problem.copy_weights(chain), np.subtract(*np.split(best.x, 2)), atol=5e-3)


def test_min_count_drops_rare_attributes():
    sequences = Sequences([0, 3], [0, 2, 4, 5], [7, 8, 7, 9, 8])
    assert train_chain(sequences, [0, 0, 1], LABELS, min_count=2).keys.tolist() == [7, 8]


def test_a_prior_is_adapted_and_keeps_what_the_new_data_lacks():
    prior = train_chain(Sequences([0, 1, 2], [0, 1, 2], [7, 8]), [0, 1], ["a", "b"], c2=0.1)
    new = Sequences([0, 1, 2], [0, 1, 2], [8, 9]), [0, 1], ["c", "a"]
    adapted = train_chain(*new, prior=prior, c2=0.01)
    assert adapted.labels == ("c", "a", "b")
    assert weight_table(adapted)[7, "a"] == weight_table(prior)[7, "a"]
    assert adapted.scores(Sequences([0, 3], [0, 1, 2, 3], [7, 8, 9])).argmax(axis=1).tolist() == [1, 0, 1]
    held = train_chain(*new, prior=prior, c2=1e4)
    assert weight_table(held)[8, "b"] == pytest.approx(weight_table(prior)[8, "b"], abs=1e-3)


@pytest.mark.parametrize(
    ("label_ids", "labels", "message"),
    [
        ([0], LABELS, "1 label ids for 2 tokens"),
        ([0.0, 1.0], LABELS, "one integer for each token"),
        ([0, 3], LABELS, "token 1 of sequence 0 has the label id 3"),
        ([-1, 0], LABELS, "label id -1"),
        ([0, 1], ["a", "a"], "listed twice"),
        ([0, 1], label_names(4097), "4,097 labels"),
    ],
)
def test_bad_labels(label_ids, labels, message):
    with pytest.raises(EcrfError, match=message):
        train_chain(Sequences([0, 2], [0, 1, 2], [7, 8]), label_ids, labels)
