"""Mining with weights that were fitted otherwise than the shipped ones."""

import warnings

import numpy as np

from ecrf import EcrfWarning
from ecrf.crf.graph.training import train_perceptron
from ecrf.mining.candidates.cues import read_weights
from ecrf.mining.graph import Network
from ecrf.mining.tuples import add_named
from training.mining.train import START, fit, pair_labels


def without_domain(dev, domain):
    """Cameras and phones share no shop and no language, so each is wholly new to weights fitted without it."""
    return fit([(product, seen) for product, seen in dev if product["domain"] != domain])


def by_perceptron(dev, weights):
    """The paper's Figure 4, for the weights of named tuples. Tokens and blocks get the labels that best suit those."""
    names = dev[0][1].pages[0].pairs.cues.names
    start = weights | {name: read_weights(START)[name] for name in names}
    graphs, labellings, options = [], [], {"damping": 0.5, "max_iterations": 20, "tolerance": 0.05}
    with warnings.catch_warnings(action="ignore", category=EcrfWarning):
        for product, seen in dev:
            network = Network(start)
            mentions = add_named(network, seen).mentions
            labels = np.concatenate(list(map(pair_labels, seen.pages, product["pages"]))) == 1
            evidence = dict(zip(mentions.tolist(), labels.astype(int).tolist(), strict=True))
            graphs.append(network.graph)
            labellings.append(network.graph.max_product(evidence=evidence, **options).states)
        most = max(len(graph.weights) for graph in graphs)
        for graph in graphs:  # each has its own layouts' weights, which stay 0
            graph.add_weights(np.zeros(most - len(graph.weights)))
        free = [network.index[name] for name in names]
        learnt = train_perceptron(graphs, labellings, epochs=4, rate=0.01, free=free, **options)
    return start | dict(zip(names, learnt[free].tolist(), strict=True))
