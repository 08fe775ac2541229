"""Accuracy floors on CoNLL-2000, trained on its first 1,000 sentences. The benchmarks use them all."""

import pytest

from benchmarks.conll import chunk_f1, read_chunks
from ecrf import CRF


@pytest.fixture(scope="module")
def corpus(data):
    folder = data / "sequences" / "conll2000"
    return read_chunks(folder / "train.txt", 1000), read_chunks(folder / "test.txt")


def test_chunk_f1_counts_exact_chunks():
    truth = [["B-NP", "I-NP", "O", "B-VP"], ["I-NP", "B-NP"]]
    predicted = [["B-NP", "B-NP", "O", "I-VP"], ["B-NP", "B-NP"]]
    assert chunk_f1(truth, predicted) == pytest.approx(200 * 3 / (4 + 5))


def test_lbfgs_reaches_crfsuites_objective(corpus):
    training, (X, y) = corpus
    model = CRF(max_iterations=1000).fit(*training)
    assert model.objective_ == pytest.approx(2568.32, rel=1e-4)  # python-crfsuite 0.9.12
    assert chunk_f1(y, model.predict(X)) >= 90.2


@pytest.mark.parametrize(
    ("options", "floor"),
    [({"c1": 0.1, "c2": 0.1, "n_jobs": 2}, 90.8), ({"algorithm": "perceptron", "max_iterations": 10}, 90.0)],
)
def test_other_trainers(corpus, options, floor):
    training, (X, y) = corpus
    assert chunk_f1(y, CRF(**options).fit(*training).predict(X)) >= floor
