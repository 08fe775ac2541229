"""Fits the weights for a feature being important: python -m training.mining.importance DATA"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from ecrf.mining.candidates.cues import Cues, prior_weights, read_weights
from ecrf.mining.inference import infer
from training.mining.fitting import fit_logistic, match_candidates, observe_dev, write_weights

START_FILE = Path(__file__).with_name("importance_start.txt")


def make_importance_examples(product, inference):
    """Label each attribute by whether it is an important feature."""
    important, _, labels = match_candidates(product, inference)
    believed = inference.beliefs > 0.5
    hits = np.array([bool(label) and label["attr"] in important for label in labels]) & believed
    count = len(inference.importance)
    sizes = np.bincount(inference.attributes, believed, count)
    share = np.bincount(inference.attributes, hits, count) / np.maximum(sizes, 1)
    # An important feature may be split over several attributes. That is a fault of alignment, so only the attribute
    # with most of its candidates is a positive example, and the others are left out.
    hit_attributes = {}
    for index in np.flatnonzero(hits):
        hit_attributes.setdefault(labels[index]["attr"], []).append(inference.attributes[index])
    main_attributes = [max(attributes, key=attributes.count) for attributes in hit_attributes.values()]
    known = (sizes > 0) & ((share == 0) | np.isin(np.arange(count), main_attributes))
    return inference.importance_cues, np.where(known, share > 0, np.nan), 0


def blank_titles(observations):
    """Return the observations as if the titles gave only the product's name."""
    chains = observations.chains
    titled = np.array([line.role != "bullet" for line in chains.lines])[chains.token_lines]
    values = chains.inside.values.copy()
    values[titled] = 0
    values[titled, chains.inside.names.index("inside.bias")] = 1
    values[titled, chains.inside.names.index("inside.title_start")] = 10
    return replace(observations, chains=replace(chains, inside=Cues(chains.inside.names, values)))


def fit_importance(dev, weights):
    """Fit and return the weights of importance. `weights` supplies the others, which find the attributes."""
    start = read_weights(START_FILE)
    examples = [
        make_importance_examples(product, infer(version, {**weights, **start}))
        for product, observations in dev
        if product.get("important")
        for version in (observations, blank_titles(observations))
    ]
    return start | fit_logistic(examples, start, 4.0)


def main() -> None:
    dev = observe_dev(Path(sys.argv[1]), prior_weights(), ("camera", "phone", "modern"))
    write_weights(fit_importance(dev, prior_weights()), "importance", "importance")


if __name__ == "__main__":
    main()
