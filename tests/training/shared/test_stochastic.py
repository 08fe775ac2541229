import numpy as np
import pytest

from ecrf.crf import Sequences
from ecrf.extraction.training import TrainingSet
from training.shared.stochastic import Schedule, fit_stochastically

STATES = ["O", "B-a", "I-a", "E-a", "S-b"]
PATHS = ([0, 1, 3, 4], [1, 2, 3, 0], [4, 4, 0, 0], [1, 3, 1, 3])


def make_part(paths):
    """Give each token two keys, each of which tells its state."""
    ids = np.concatenate(paths)
    keys = np.column_stack([ids + 100, ids + 200]).astype(np.uint64).ravel()
    starts = np.cumsum([0, *map(len, paths)])
    return TrainingSet(Sequences(starts, np.arange(len(ids) + 1) * 2, keys), [STATES[each] for each in ids])


def show_all(lengths, random):
    return np.ones((lengths.sum(), 2), bool)


def fit(parts, frequencies=None, visibility=show_all, **options):
    count = sum(len(part.sequences.starts) - 1 for part in parts)
    return fit_stochastically(parts, frequencies or [1.0] * count, visibility, Schedule(batch_size=8, **options))


def decode(chain, keys):
    sequences = Sequences(np.array([0, len(keys)]), np.arange(len(keys) + 1), np.array(keys, np.uint64))
    return [chain.labels[each] for each in chain.viterbi(chain.scores(sequences), sequences.starts)]


@pytest.mark.parametrize("base", [100, 200])
def test_either_of_two_redundant_features_is_enough(base):
    chain = fit([make_part(PATHS[:2] * 20), make_part(PATHS[2:] * 20)])
    for path in PATHS:
        assert decode(chain, [base + each for each in path]) == [STATES[each] for each in path]


def test_an_ill_formed_path_is_not_taken_even_if_the_features_ask_for_it():
    assert decode(fit([make_part(PATHS * 20)]), [100, 102, 100])[1] != "I-a"


def test_a_hidden_window_gets_no_weight():
    chain = fit([make_part(PATHS * 20)], visibility=lambda lengths, _: np.tile([True, False], (lengths.sum(), 1)))
    assert sorted(chain.keys) == [100, 101, 102, 103, 104]


def test_a_sequence_that_is_never_drawn_teaches_nothing():
    chain = fit([make_part([PATHS[1]] * 20), make_part([PATHS[2]] * 20)], [1.0] * 20 + [0.0] * 20)
    assert 101 in chain.keys
    assert 104 not in chain.keys


def test_pruning_limits_the_weights():
    part = make_part(PATHS * 20)
    assert len(fit([part], max_weights=12).to_weights()[2]) == 12 < len(fit([part]).to_weights()[2])
