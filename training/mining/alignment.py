"""Fits the weights for two tuples stating one feature: python -m training.mining.alignment DATA"""

import sys
from pathlib import Path

import numpy as np

from ecrf.mining.attributes import compare_candidates
from ecrf.mining.candidates.cues import prior_weights, read_weights
from ecrf.mining.inference import infer
from training.mining.fitting import fit_logistic, match_candidates, observe_dev, write_weights

START_FILE = Path(__file__).with_name("alignment_start.txt")


def make_alignment_examples(product, observations, inference):
    """Label the comparisons that involve an important feature, since only those attributes are labelled in full."""
    important, _, labels = match_candidates(product, inference)
    wordings, a, b, cues = compare_candidates(inference.candidates, observations.seeds)
    gold = {wording: label["attr"] for wording, label in zip(wordings.tolist(), labels, strict=True) if label}
    targets = [
        gold[x] == gold[y] if x in gold and y in gold and {gold[x], gold[y]} & important else np.nan
        for x, y in zip(a.tolist(), b.tolist(), strict=True)
    ]
    return cues, targets, 0


def fit_alignment(dev, weights):
    """Fit and return the weights of alignment. `weights` supplies the others, which find the candidates."""
    start = read_weights(START_FILE)
    examples = [
        make_alignment_examples(product, observations, infer(observations, {**weights, **start}))
        for product, observations in dev
        if product.get("important")
    ]
    return start | fit_logistic(examples, start, 6.0)


def main() -> None:
    dev = observe_dev(Path(sys.argv[1]), prior_weights(), ("camera", "phone", "modern"))
    write_weights(fit_alignment(dev, prior_weights()), "alignment", "alignment")


if __name__ == "__main__":
    main()
