"""Fits the weights of prominence and importance: python -m training.mining.importance DATA

The examples are the dev products, and invented products of many other kinds. Each weight starts at 0.
"""

import sys
from pathlib import Path

import numpy as np

from ecrf.document.html import read_page
from ecrf.mining.candidates.cues import prior_weights
from ecrf.mining.candidates.lexicon import read_seeds
from ecrf.mining.candidates.observations import observe
from ecrf.mining.candidates.prepared import prepare_page
from ecrf.mining.inference import infer
from ecrf.mining.shops import Shops
from training.mining.fitting import fit_logistic, match_candidates, observe_dev, write_weights
from training.mining.invented.products import PROMINENT_SOURCES, find_important, invent_products

INVENTED_PRODUCTS = 360
REAL_COPIES = 4  # a real product counts as this many invented ones
PENALTY = 1.0


def observe_invented(products, weights):
    """Return the invented products with their observations."""
    observed = []
    for product in products:
        pages = [prepare_page(read_page(page["html"].encode()), weights) for page in product["pages"]]
        observed.append((product, observe(pages, read_seeds(product["lexicon"] or None), Shops())))
    return observed


def make_prominence_examples(product, inference):
    """Label each believed candidate by whether a heading or a list of highlights states its attribute."""
    _, _, labels = match_candidates(product, inference)
    prominent = [{"heading": set(), "highlight": set()} for _ in product["pages"]]
    for page, by_source in zip(product["pages"], prominent, strict=True):
        for label in page["tuples"]:
            if label["source"] in PROMINENT_SOURCES and label["attr"] not in (None, "identity"):
                by_source[label["source"]].add(label["attr"])
    headed = set().union(*(by_source["heading"] for by_source in prominent))
    cues, targets = inference.prominence_cues, []
    is_echo = cues["prominent.in_title"] + cues["prominent.in_byline"] > 0
    is_listed = cues["prominent.bullet"] + cues["prominent.row_distance"] + cues["prominent.rows_by_title"] > 0
    for index, (candidate, label) in enumerate(zip(inference.candidates, labels, strict=True)):
        own = prominent[candidate.page]
        if inference.beliefs[index] <= 0.5 or product.get("bare"):
            targets.append(np.nan)
        elif not label:
            targets.append(0 if candidate.role == "pair" else np.nan)
        elif candidate.role in ("title", "subtitle"):
            targets.append(label["attr"] != "identity")
        elif is_echo[index] and label["attr"] in headed:
            targets.append(1)
        elif label["attr"] in own["heading"] | own["highlight"]:
            # A row of the data sheet owes no prominence of its own to a highlight that says the same.
            targets.append(
                is_listed[index]
                and label["attr"] in own["highlight"]
                or label["source"] == "heading"
                and is_listed[index]
            )
        else:
            targets.append(is_listed[index] and label["source"] in PROMINENT_SOURCES and label["attr"] != "identity")
    return cues, targets, 0


def make_importance_examples(product, inference, weights):
    """Label each attribute by whether it is an important feature. On a single page, all that is prominent is."""
    product = product if len(product["pages"]) > 1 else product | {"important": find_important(product["pages"])}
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
    # What the graph's links add to an attribute's score is taken as given.
    offsets = np.log(inference.importance / (1 - inference.importance)) - inference.importance_cues.score(weights)
    return inference.importance_cues, np.where(known, share > 0, np.nan), offsets


def fit_importance(dev, weights, invented_count=INVENTED_PRODUCTS):
    """Fit and return the weights of prominence and importance. `weights` supplies the others."""
    real = [(product, observations) for product, observations in dev if product["domain"] != "nba"]
    invented = observe_invented(invent_products("fitted", invented_count, bare_share=0.25), weights)
    copies = [REAL_COPIES] * len(real) + [1] * len(invented)
    fitted = {name: 0.0 for name in weights if name.startswith(("prominent.", "important."))}
    for make_examples in (make_prominence_examples, lambda *given: make_importance_examples(*given, current)):
        current = {**weights, **fitted}
        examples = [make_examples(product, infer(observations, current)) for product, observations in real + invented]
        repeated = [example for example, count in zip(examples, copies, strict=True) for _ in range(count)]
        fitted |= fit_logistic(repeated, fitted, PENALTY)
    return fitted


def main() -> None:
    dev = observe_dev(Path(sys.argv[1]), prior_weights(), ("camera", "phone", "modern"))
    write_weights(fit_importance(dev, prior_weights()), "importance", "importance")


if __name__ == "__main__":
    main()
