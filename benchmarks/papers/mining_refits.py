"""Other ways to fit the mining weights, for comparison with the shipped ones."""

import warnings

import numpy as np

from ecrf import EcrfWarning
from ecrf.crf.graph.training import train_perceptron
from ecrf.mining.candidates.cues import prior_weights, read_weights
from ecrf.mining.graph import MiningGraph
from ecrf.mining.pair_factors import add_pairs
from training.mining.alignment import fit_alignment
from training.mining.importance import fit_importance
from training.mining.labels import label_pairs
from training.mining.train import START_FILE, fit_tuples


def fit_without_domain(dev, domain, extra=()):
    """Fit the weights without one domain. Cameras and phones share no shop or language, so it is then wholly new."""
    others = [(product, observations) for product, observations in dev if product["domain"] != domain]
    weights = prior_weights() | fit_tuples(others, prior_weights(), extra)
    for fit in (fit_alignment, fit_importance):
        weights |= fit(others, weights)
    return weights


def fit_by_perceptron(dev, weights):
    """Fit the pairs' weights by the paper's Figure 4. Tokens and blocks get the best labels given the gold pairs."""
    names = dev[0][1].pages[0].pair_cues.names
    start = weights | {name: read_weights(START_FILE)[name] for name in names}
    factor_graphs, labellings, options = [], [], {"damping": 0.5, "max_iterations": 20, "tolerance": 0.05}
    with warnings.catch_warnings(action="ignore", category=EcrfWarning):
        for product, observations in dev:
            graph = MiningGraph(start)
            variables = add_pairs(graph, observations).variables
            labels = (
                np.concatenate(list(map(label_pairs, (view.pairs for view in observations.pages), product["pages"])))
                == 1
            )
            evidence = dict(zip(variables.tolist(), labels.astype(int).tolist(), strict=True))
            factor_graphs.append(graph.factors)
            labellings.append(graph.factors.max_product(evidence=evidence, **options).states)
        weight_count = max(len(factors.weights) for factors in factor_graphs)
        for factors in factor_graphs:  # pad to one length, since each graph has its own layout weights; they stay 0
            factors.add_weights(np.zeros(weight_count - len(factors.weights)))
        free = [graph.weight_index[name] for name in names]
        learnt = train_perceptron(factor_graphs, labellings, epochs=4, rate=0.01, free=free, **options)
    return start | dict(zip(names, learnt[free].tolist(), strict=True))
