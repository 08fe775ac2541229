"""Fits the weights that find tuples, on the dev products: python -m training.mining.train DATA

Each group of cues is fitted separately. An L2 penalty draws the weights towards those of start.txt, since a handful of
shops cannot show every layout. The weights that link the groups keep their starting values.
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from ecrf.mining.candidates.cues import Cues, prior_weights, read_weights
from ecrf.mining.graph import CUT, FEATURE, IN_FEATURE, IN_VALUE, NORMAL, TURN, VALUE, MiningGraph
from ecrf.mining.inference import infer
from training.mining.fitting import fit_logistic, match_candidates, observe_dev, write_weights
from training.mining.gold import Row, is_neutral, match_label, split_words

START_FILE = Path(__file__).with_name("start.txt")


def label_pairs(view, page):
    """Label each pair of a page 1 if it matches a data-sheet label, NaN if only its name does, and otherwise 0."""
    sheet = [label for label in page["tuples"] if label["source"] == "spec"]
    by_word = {}
    for label in sheet:
        for word in split_words(label["feature"]):
            by_word.setdefault(word, []).append(label)
    names = {split_words(label["feature"]) for label in sheet}
    return [
        1
        if match_label(Row(name, value), [label for word in split_words(name) for label in by_word.get(word, ())])
        else np.nan
        if split_words(name) in names
        else 0
        for name, value in zip(view.pairs.names, view.pairs.values, strict=True)
    ]


def label_chains(chains, pages):
    """Return each token's label and the index of its gold tuple, by searching the lines for the gold texts.

    In a line with no gold tuple, other than a title, the tokens' labels are unknown and so -1.
    """
    labels, tuples = np.full(len(chains.token_lines), -1), np.full(len(chains.token_lines), -1)
    for line_index, line in enumerate(chains.lines):
        tokens = np.flatnonzero(chains.token_lines == line_index)
        spans = np.array([chains.spans[token] for token in tokens]).reshape(-1, 2)
        for index, label in enumerate(pages[line.page]["tuples"]):
            if label["source"] == "spec" or (label["source"] == "heading") == (line.role == "bullet"):
                continue
            value_start, name = line.text.find(label["value"]), label["feature"] or ""
            name_starts = [offset for offset in range(len(line.text)) if name and line.text.startswith(name, offset)]
            if value_start < 0 or (name and not name_starts):
                continue
            parts = [(value_start, value_start + len(label["value"]), VALUE)]
            if name:
                offset = min(name_starts, key=lambda offset: abs(offset - value_start))
                parts.append((offset, offset + len(name), FEATURE))
            low, high = min(part[0] for part in parts), max(part[1] for part in parts)
            # A short stretch between the name and the value, such as "of", counts as part of the value.
            if high - low - len(name) - len(label["value"]) <= 6:
                covered = tokens[(spans[:, 1] > low) & (spans[:, 0] < high)]
                labels[covered], tuples[covered] = VALUE, index
                parts = parts[1:]
            for low, high, state in parts:
                covered = tokens[(spans[:, 1] > low) & (spans[:, 0] < high)]
                labels[covered], tuples[covered] = state, index
        if line.role == "title" or (labels[tokens] >= 0).any():
            labels[tokens] = np.maximum(labels[tokens], NORMAL)
    return labels, tuples


def fit_chains(dev, start, penalty=2.0, steps=120):
    """Fit the chains' weights by conditional likelihood, with gradient steps and momentum."""
    graph, gold_states = MiningGraph(start), []
    for product, observations in dev:
        chains = observations.chains
        labels, tuples = label_chains(chains, product["pages"])
        kept = labels >= 0  # only the labelled lines enter the graph
        kept_gaps = kept[chains.gap_tokens]
        labels, tuples = labels[kept], tuples[kept]
        gap_tokens = (np.cumsum(kept) - 1)[chains.gap_tokens[kept_gaps]]
        inside, naming, joining = (
            Cues(cues.names, cues.values[rows])
            for cues, rows in ((chains.inside, kept), (chains.naming, kept), (chains.joining, kept_gaps))
        )
        graph.add_chains(
            replace(
                chains,
                token_lines=chains.token_lines[kept],
                gap_tokens=gap_tokens,
                inside=inside,
                naming=naming,
                joining=joining,
            )
        )
        left, right = labels[gap_tokens], labels[gap_tokens + 1]
        joined = (tuples[gap_tokens] == tuples[gap_tokens + 1]) & (left != NORMAL)
        gold_states += [labels, np.select([~joined, left != right, left == FEATURE], [CUT, TURN, IN_FEATURE], IN_VALUE)]
    factors = graph.factors
    counts, centre, velocity = factors.counts(np.concatenate(gold_states)), factors.weights.copy(), 0
    for _ in range(steps):
        expected = factors.expected_counts(factors.sum_product())
        gradient = counts - expected - penalty * (factors.weights - centre)
        gradient[graph.unit_weight] = 0
        velocity = 0.85 * velocity + 0.4 * gradient / (np.abs(counts) + np.abs(expected) + 4 * penalty)
        factors.weights = factors.weights + velocity
    prefixes = ("inside", "naming", "joining", "chain")
    return {
        name: float(factors.weights[index]) for name, index in graph.weight_index.items() if name.startswith(prefixes)
    }


def make_phrase_examples(product, inference):
    """Label each phrase by whether it matches a gold tuple."""
    _, rows, labels = match_candidates(product, inference)
    # An unlabelled phrase in a neutral bullet is left out, but one in a title counts as wrong.
    targets = [
        1 if label else np.nan if candidate.role == "bullet" and is_neutral(row, page["neutral"]) else 0
        for candidate, (row, page), label in zip(inference.candidates, rows, labels, strict=True)
        if candidate.role != "pair"
    ]
    return inference.phrase_cues, targets, 0


def fit_tuples(dev, weights):
    """Fit and return the weights that find tuples. `weights` supplies those of alignment and importance."""
    start = read_weights(START_FILE)
    examples = [
        (
            view.pairs.cues,
            label_pairs(view, page),
            start["token.seed"] * np.array([observations.has_seed(name) for name in view.pairs.names]),
        )
        for product, observations in dev
        for view, page in zip(observations.pages, product["pages"], strict=True)
    ]
    fitted = start | fit_logistic(examples, start, 20.0)
    shops = [(product, observations) for product, observations in dev if product["domain"] != "nba"]
    fitted |= fit_chains(shops, start)
    examples = [
        make_phrase_examples(product, infer(observations, {**weights, **fitted})) for product, observations in shops
    ]
    return fitted | fit_logistic(examples, start, 5.0)


def main() -> None:
    dev = observe_dev(Path(sys.argv[1]), {**prior_weights(), **read_weights(START_FILE)})
    write_weights(fit_tuples(dev, prior_weights()), "tuples", "train")


if __name__ == "__main__":
    main()
