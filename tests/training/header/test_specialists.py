import numpy as np

from ecrf.crf import Chain
from training.header.specialists import SPECIALISTS, sum_with_specialists

KEYS = np.array([11, 12, 13], np.uint64)


def random_chain(states, seed):
    random, count = np.random.default_rng(seed), len(states)
    weights = random.choice([-2, -1, 1, 2], count * len(KEYS)).astype(np.float32)
    label_ids = np.tile(np.arange(count), len(KEYS))
    return Chain.from_weights(states, KEYS.repeat(count), label_ids, weights, random.normal(size=(count, count)))


def random_chains():
    general = random_chain(["O", "S-abstract", "S-date", "B-title", "I-title", "E-title", "S-title"], 0)
    states = ["O", "S-title", "B-translation", "S-translation"]
    return general, [random_chain(states, seed) for seed in range(1, len(SPECIALISTS) + 1)]


def weights_of(chain, state):
    keys, label_ids, weights = chain.to_weights()
    return np.array([weights[(keys == key) & (label_ids == chain.labels.index(state))].sum() for key in KEYS])


def test_specialists_change_only_their_own_labels():
    general, specialists = random_chains()
    total = sum_with_specialists(general, specialists)
    for state in "O", "S-abstract", "S-date":
        np.testing.assert_array_equal(weights_of(total, state), weights_of(general, state))
    for state, source in ("S-title", "S-title"), ("B-translation", "I-title"), ("S-translation", "E-title"):
        expected = weights_of(general, source) + sum(
            share * (weights_of(chain, state) - weights_of(chain, "O"))
            for chain, (_, _, share) in zip(specialists, SPECIALISTS, strict=True)
        )
        np.testing.assert_allclose(weights_of(total, state), expected, atol=0.02)
