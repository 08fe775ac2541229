"""The first paper's word-level baselines and its measures. A text is a list of words, with a label for each."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

import ecrf

Words = Sequence[Sequence[str]]


@dataclass(frozen=True)
class Scores:
    """Word accuracy and F1 by label, and the share of texts with every word right (`instance`), all in per cent.

    `wrong_words` is a count.
    """

    accuracy: dict[str, float]
    f1: dict[str, float]
    instance: float
    wrong_words: float


def score_words(wanted: Words, found: Words, labels: Sequence[str]) -> Scores:
    """Score predicted word labels. Labels that are not in `labels` all count as the paper's "Others"."""
    texts = [
        [tuple(label if label in labels else None for label in pair) for pair in zip(*text, strict=True)]
        for text in zip(wanted, found, strict=True)
    ]
    pairs = Counter(pair for text in texts for pair in text)
    wrong = {label: sum(n for pair, n in pairs.items() if pair.count(label) == 1) for label in labels}
    return Scores(
        {label: 100 - 100 * wrong[label] / pairs.total() for label in labels},
        {label: 200 * pairs[label, label] / max(2 * pairs[label, label] + wrong[label], 1) for label in labels},
        100 * sum(all(a == b for a, b in text) for text in texts) / len(texts),
        sum(n for (one, other), n in pairs.items() if one != other),
    )


def mean_scores(runs: Sequence[Scores]) -> Scores:
    def mean(tables: list[dict[str, float]]) -> dict[str, float]:
        return {label: float(np.mean([table[label] for table in tables])) for label in tables[0]}

    instance, wrong = np.mean([(run.instance, run.wrong_words) for run in runs], axis=0).tolist()
    return Scores(mean([run.accuracy for run in runs]), mean([run.f1 for run in runs]), instance, wrong)


def _normalise(word: str) -> str:
    return re.sub(r"\d", "0", re.sub(r"\W", "", word.lower()))


def _shape(word: str) -> str:
    return re.sub(r"(.)\1\1+", r"\1\1", re.sub(r"\d", "0", re.sub("[a-z]", "a", re.sub("[A-Z]", "A", word))))


def label_with_hmm(train: Words, labels: Words, test: Words) -> list[list[str]]:
    """Train an HMM and label the test texts. It has one state for each label, and backs off from words to shapes."""
    states = sorted({label for text in labels for label in text})
    transitions = np.full((len(states) + 1, len(states)), 0.1)  # the last row starts a text
    words, shapes = ([Counter[str]() for _ in states] for _ in range(2))
    for text, names in zip(train, labels, strict=True):
        path = [states.index(name) for name in names]
        np.add.at(transitions, ([-1, *path[:-1]], path), 1)
        for word, state in zip(text, path, strict=True):
            words[state][_normalise(word)] += 1
            shapes[state][_shape(word)] += 1
    transitions = np.log(transitions / transitions.sum(axis=1, keepdims=True))
    totals = np.array([counter.total() for counter in words])
    novelty = np.array([len(counter) for counter in words])  # Witten-Bell

    def emission(word: str) -> np.ndarray:
        of_word, of_shape = (
            [counter[_normalise(word)] for counter in words],
            [counter[_shape(word)] for counter in shapes],
        )
        unseen = (np.array(of_shape) + 0.1) / (totals + 10) / novelty.sum()
        return np.log((of_word + novelty * unseen) / (totals + novelty))

    def viterbi(text: Sequence[str]) -> list[str]:
        best, back = transitions[-1] + emission(text[0]), []
        for word in text[1:]:
            through = best[:, None] + transitions[:-1]
            back.append(through.argmax(axis=0))
            best = through.max(axis=0) + emission(word)
        path = [int(best.argmax())]
        for pointers in reversed(back):
            path.append(pointers[path[-1]])
        return [states[state] for state in reversed(path)]

    return list(map(viterbi, test))


def word_features(text: Sequence[str]) -> list[dict[str, str]]:
    features = [
        {
            "word": _normalise(word),
            "shape": _shape(word),
            "prefix": _normalise(word)[:3],
            "suffix": _normalise(word)[-3:],
        }
        | {"opens": _shape(word[0]), "closes": _shape(word[-1])}
        for word in text
    ]
    return [
        {
            f"{name}{step}": value
            for step in range(-2, 3)
            if 0 <= index + step < len(features)
            for name, value in features[index + step].items()
        }
        | {"tenth": str(10 * index // len(features))}
        for index in range(len(features))
    ]


def label_with_word_crf(train: Words, labels: Words, test: Words) -> list[list[str]]:
    """Train a CRF over white-space words and label the test texts. It sees six features in a window of five words."""
    crf = ecrf.CRF(c1=0.02, c2=0.1, max_iterations=100).fit(list(map(word_features, train)), labels)
    return list(crf.predict(list(map(word_features, test))))
