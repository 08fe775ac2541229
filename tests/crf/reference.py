"""The chain CRF by its definition, in float64, and small random problems to compare on."""

from itertools import pairwise, product

import numpy as np
from scipy.special import logsumexp

from ecrf.crf import Chain, Sequences
from ecrf.crf.problem import build_problem


def mix(x):
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    x = (x ^ x >> 27) * 0x94D049BB133111EB % 2**64
    return x ^ x >> 31


def reference_hash(text):
    encoded = text.encode("utf-8", "surrogatepass")
    key = (len(encoded) + 1) * 0x9E3779B97F4A7C15 % 2**64
    for offset in range(0, len(encoded) + 1, 8):
        key = mix(key ^ int.from_bytes(encoded[offset : offset + 8], "little"))
    return key or 1


def label_names(count):
    return tuple(f"L{number}" for number in range(count))


def bare_chain(transitions):
    """A chain with no state weights, for decoding given scores."""
    empty = np.zeros(0)
    return Chain.from_weights(label_names(len(transitions)), empty, empty, empty, np.asarray(transitions, np.float32))


def path_score(scores, transitions, path):
    path = np.asarray(path, int)
    return scores[np.arange(len(path)), path].sum(dtype=float) + transitions[path[:-1], path[1:]].sum(dtype=float)


def all_paths(scores, transitions):
    """Every path as [L ** T, T], with its log-probability."""
    paths = np.array(list(product(range(len(transitions)), repeat=len(scores))), int)
    totals = np.array([path_score(scores, transitions, path) for path in paths])
    return paths, totals - logsumexp(totals)


def forward_backward(scores, transitions):
    """log Z, marginals [T, L] and expected transitions [L, L], for lattices too large to enumerate."""
    scores, transitions = scores.astype(float), transitions.astype(float)
    alpha, beta, transition_counts = scores.copy(), np.zeros_like(scores), np.zeros_like(transitions)
    for t in range(1, len(scores)):
        alpha[t] += np.logaddexp.reduce(alpha[t - 1, :, None] + transitions, axis=0)
    log_partition = np.logaddexp.reduce(alpha[-1])
    for t in reversed(range(1, len(scores))):
        onward = transitions + scores[t] + beta[t]
        beta[t - 1] = np.logaddexp.reduce(onward, axis=1)
        transition_counts += np.exp(alpha[t - 1, :, None] + onward - log_partition)
    return log_partition, np.exp(alpha + beta - log_partition), transition_counts


def best_score(scores, transitions):
    delta = scores[0].astype(float)
    for row in scores[1:]:
        delta = row + (delta[:, None] + transitions).max(axis=0)
    return delta.max()


def random_corpus(seed, labels=3, lengths=(3, 0, 1, 4, 2), attributes=12, *, valued=False):
    """Sequences and label ids. Low keys are common and high ones rare; key 0 and tokens with no keys occur."""
    rng = np.random.default_rng(seed)
    indptr = np.cumsum([0, *rng.integers(0, 6, sum(lengths))])
    keys = (rng.random(indptr[-1]) ** 2 * (attributes + 1)).astype(np.uint64)
    values = rng.normal(size=len(keys)) if valued else None
    return Sequences(np.cumsum([0, *lengths]), indptr, keys, values), rng.integers(0, labels, sum(lengths), np.int32)


def random_problem(seed, labels=3, *, all_pairs=False, weighted=False, **corpus):
    sequences, label_ids = random_corpus(seed, labels, **corpus)
    weights = np.random.default_rng(seed).choice([0, 0.5, 1, 3] if weighted else [1], len(sequences))
    return build_problem(
        sequences, label_ids, label_names(labels), weights.astype(np.float32),
        min_count=1, all_states=all_pairs, all_transitions=all_pairs, prior=None,
    )  # fmt: skip


class DenseProblem:
    """A Problem as a [tokens, attributes] matrix, against an [attributes, labels] matrix of weights."""

    def __init__(self, problem):
        self.problem = problem
        self.features = np.zeros((len(problem.label_ids), len(problem.keys)))
        tokens = np.repeat(np.arange(len(problem.label_ids)), np.diff(problem.indptr))
        np.add.at(self.features, (tokens, problem.ids), 1 if problem.values is None else problem.values)
        self.pairs = np.repeat(np.arange(len(problem.keys)), np.diff(problem.offsets)), problem.pair_labels
        self.rows = [slice(*ends) for ends in pairwise(problem.starts)]

    def lattice(self, weights, s):
        states = np.zeros((len(self.problem.keys), len(self.problem.labels)))
        transitions = np.zeros(self.problem.has_transition.shape)
        states[self.pairs], transitions[self.problem.has_transition] = np.split(weights, [self.problem.state_count])
        return self.features[self.rows[s]] @ states, transitions

    def counts(self, s, marginals, transition_counts):
        return np.concatenate(
            [(self.features[self.rows[s]].T @ marginals)[self.pairs], transition_counts[self.problem.has_transition]]
        )

    def path_counts(self, s, path):
        marginals = np.eye(len(self.problem.labels))[path]
        return self.counts(s, marginals, marginals[:-1].T @ marginals[1:])

    def loss(self, weights):
        """The negative log-likelihood and its gradient."""
        loss, gradient = 0.0, np.zeros(len(weights))
        for s, weight in enumerate(self.problem.sequence_weights.tolist()):
            if len(gold := self.problem.label_ids[self.rows[s]]):
                scores, transitions = self.lattice(weights, s)
                log_partition, marginals, transition_counts = forward_backward(scores, transitions)
                loss += weight * (log_partition - path_score(scores, transitions, gold))
                gradient += weight * (self.counts(s, marginals, transition_counts) - self.path_counts(s, gold))
        return loss, gradient


def toy_corpus(count=40, seed=0):
    """Feature dicts and labels. "run" and "walk" are nouns after a determiner and verbs elsewhere."""
    rng = np.random.RandomState(seed)
    words = {"D": ["the", "a"], "N": ["cat", "dog", "run", "walk"], "V": ["run", "walk", "see"]}
    y = [list(rng.choice(["DNV", "DNVDN", "V", "VDN", "DNVV"])) for _ in range(count)]
    X = [[str(rng.choice(words[label])) for label in labels] for labels in y]
    return [[{"word": word, "length": len(word) / 4, "first": t == 0} for t, word in enumerate(x)] for x in X], y
