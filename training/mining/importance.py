"""Fits the weights of prominence and importance: python -m training.mining.importance DATA

The examples are the dev products, and invented products of many other kinds. Each weight starts at 0.
"""

from pathlib import Path

import numpy as np

from ecrf.document.html import read_page
from ecrf.mining.candidates.cues import Cues, prior_weights
from ecrf.mining.candidates.lexicon import read_seeds
from ecrf.mining.candidates.observations import observe
from ecrf.mining.candidates.prepared import prepare_page
from ecrf.mining.inference import infer
from ecrf.mining.shops import Shops
from training.mining.arguments import parse_data_folder
from training.mining.fitting import fit_logistic, match_candidates, observe_dev, write_weights
from training.mining.gold import split_words
from training.mining.invented.products import find_prominent, invent_products

INVENTED_PRODUCTS = 360
REAL_COPIES = 10  # a real product counts as this many invented ones
MAX_COST = 4  # of marking one attribute wrongly, where missing one costs 1
PENALTY = 1.0
_PLACE_CUES = ("title", "subtitle", "in_title", "in_byline", "bullet", "short_rows")


def observe_invented(products, weights):
    """Return the invented products with their observations."""
    observed = []
    for product in products:
        pages = [prepare_page(read_page(page["html"].encode()), weights) for page in product["pages"]]
        observed.append((product, observe(pages, read_seeds(product["lexicon"] or None), Shops())))
    return observed


def make_prominence_examples(product, inference, _):
    """Label each believed candidate by whether its attribute is prominent.

    An ordinary row of the data sheet counts as not prominent, whatever else on the page states its attribute.
    """
    prominent = find_prominent(product["pages"])
    _, _, labels = match_candidates(product | {"important": [{"attr": name} for name in prominent]}, inference)
    labels = _label_phrases_as_rows(inference, labels)
    cues = inference.prominence_cues
    stands_out = sum(cues[f"prominent.{name}"] for name in _PLACE_CUES) > 0
    targets = [
        np.nan
        if belief <= 0.5 or (label["attr"] == "identity" if label else candidate.role != "pair")
        else bool(label and marked and label["attr"] in prominent)
        for candidate, label, belief, marked in zip(
            inference.candidates, labels, inference.beliefs, stands_out, strict=True
        )
    ]
    return cues, targets, 0


def _label_phrases_as_rows(inference, labels):
    """Give a phrase the label of the rows that it is joined to, since rightly or not they get its prominence."""
    joined = list(zip(inference.candidates, labels, inference.attributes.tolist(), strict=True))
    row_labels = {}
    for candidate, label, attribute in joined:
        if candidate.role == "pair" and label and not row_labels.get(attribute, {}).get("attr"):
            row_labels[attribute] = label
    return [label if one.role == "pair" else row_labels.get(attribute, label) for one, label, attribute in joined]


def make_importance_examples(product, inference, weights):
    """Label each attribute by whether it is an important feature."""
    important, _, labels = match_candidates(product, inference)
    believed = inference.beliefs > 0.5
    hits = np.array([bool(label) and label["attr"] in important for label in labels], bool) & believed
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
    is_identity = [bool(label) and label["attr"] == "identity" for label in labels]
    known &= (share > 0) | (np.bincount(inference.attributes, is_identity, count) == 0)  # the gold leaves these open
    # What the graph's links add to an attribute's score is taken as given.
    offsets = np.log(inference.importance / (1 - inference.importance)) - inference.importance_cues.score(weights)
    # Each wording of a wrongly marked attribute is a wrong feature to the user, so it is an example of its own.
    wordings = {
        (attribute, split_words(candidate.name or candidate.value))
        for candidate, attribute, belief in zip(
            inference.candidates, inference.attributes, inference.beliefs, strict=True
        )
        if belief > 0.5
    }
    costs = np.bincount(np.array([attribute for attribute, _ in wordings], int), minlength=count).clip(1, MAX_COST)
    rows = np.repeat(np.arange(count), np.where(share > 0, 1, costs) * known)
    cues = inference.importance_cues
    return Cues(cues.names, cues.values[rows]), share[rows] > 0, offsets[rows]


def fit_importance(dev, weights, invented_count=INVENTED_PRODUCTS):
    """Fit and return the weights of prominence and importance. `weights` supplies the others."""
    real = [(product, observations) for product, observations in dev if product.get("important")]
    invented = observe_invented(invent_products("fitted", invented_count, bare_share=0.25), weights)
    copies = [REAL_COPIES] * len(real) + [1] * len(invented)
    fitted = {name: 0.0 for name in weights if name.startswith(("prominent.", "important."))}
    for make_examples in (make_prominence_examples, make_importance_examples):
        current = {**weights, **fitted}
        examples = [
            make_examples(product, infer(observations, current), current) for product, observations in real + invented
        ]
        repeated = [example for example, count in zip(examples, copies, strict=True) for _ in range(count)]
        fitted |= fit_logistic(repeated, fitted, PENALTY)
    return fitted


def main(data: Path) -> None:
    dev = observe_dev(data, prior_weights(), ("camera", "phone"))
    write_weights(fit_importance(dev, prior_weights()), "importance", "importance")


if __name__ == "__main__":
    main(parse_data_folder("training.mining.importance", __doc__))
