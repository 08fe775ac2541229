"""Fits the weights that label the tokens of titles and bullets."""

from dataclasses import replace

import numpy as np

from ecrf.mining.candidates.cues import Cues
from ecrf.mining.graph import CUT, FEATURE, IN_FEATURE, IN_VALUE, NORMAL, TURN, VALUE, MiningGraph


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
