import numpy as np
import pytest

from ecrf import InputError
from ecrf.crf import Chain, Sequences, hash_strings
from ecrf.crf.features import predict_labels, read_features
from tests.crf.reference import label_names


def random_chain(labels):
    rng = np.random.default_rng(labels)
    owners, label_ids = (rng.random((60, labels)) < rng.random((60, 1)) ** 3).nonzero()
    keys = hash_strings([f"f{number}" for number in range(60)])[owners]
    weights, transitions = rng.normal(size=len(keys)), rng.normal(size=(labels, labels))
    return Chain.from_weights(label_names(labels), keys, label_ids, weights, transitions)


@pytest.mark.parametrize("labels", [1, 3, 22, 70])
@pytest.mark.parametrize("valued", [False, True])
def test_the_labels_are_those_of_scoring_and_decoding_by_steps(labels, valued):
    rng, chain = np.random.default_rng(0), random_chain(labels)
    X = [
        [
            {f"f{k}": rng.normal() if valued else True for k in rng.integers(0, 80, rng.integers(12))}
            for _ in range(size)
        ]
        for size in (0, 1, 700, 0, 5, 2, 0)
    ]
    sequences = Sequences(*read_features(X))
    assert predict_labels(chain, X) == chain.best_labels(chain.scores(sequences), sequences.starts)


def test_batches_without_features():
    chain = random_chain(1)
    assert predict_labels(chain, []) == []
    assert predict_labels(chain, [[], [{}, []]]) == [[], 2 * list(chain.labels)]


@pytest.mark.parametrize(
    ("token", "cause"), [({"unknown": np.nan}, "value nan"), ({f"f{k}": 3e38 for k in range(60)}, "a score of")]
)
def test_a_fault_is_named_though_the_input_is_read_once(token, cause):
    with pytest.raises(InputError, match=f"token 1 of sequence 1 .*{cause}"):
        predict_labels(random_chain(22), iter([[{}], iter([{}, token])]))
