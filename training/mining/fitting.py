"""What the recipes for tuples, alignment and importance share: the dev products, the regression and the files."""

import tempfile
from pathlib import Path

import numpy as np

from ecrf.document.html import read_page
from ecrf.mining.candidates.cues import WEIGHTS_FOLDER, Cues, logistic
from ecrf.mining.candidates.lexicon import read_seeds
from ecrf.mining.candidates.observations import observe
from ecrf.mining.candidates.prepared import prepare_page
from ecrf.mining.shops import Shops
from training.mining.gold import Row, lexicon_path, match_label, read_products, unpack_pages

DOMAINS = ("camera", "phone", "modern", "nba")


def fit_logistic(examples, start, penalty):
    """Fit a logistic regression by Newton's method, with an L2 penalty on the distance from `start`.

    `examples` holds triples of cues, labels and score offsets. A row whose label is NaN is left out.
    """
    cues = Cues.stack([table for table, _, _ in examples])
    labels = np.concatenate([np.array(labels, float) for _, labels, _ in examples])
    offsets = np.concatenate([np.broadcast_to(offset, len(labels)) for _, labels, offset in examples])
    known = ~np.isnan(labels)
    x, y, offsets = cues.values[known], labels[known], offsets[known]
    weights = centre = np.array([start[name] for name in cues.names])
    for _ in range(25):
        p = logistic(x @ weights + offsets)
        hessian = (x.T * (p * (1 - p))) @ x + penalty * np.eye(len(centre))
        step = np.linalg.solve(hessian, x.T @ (y - p) - penalty * (weights - centre))
        weights = weights + step / max(1, np.abs(step).max())
    return dict(zip(cues.names, weights.tolist(), strict=True))


def match_candidates(product, inference):
    """Return the important attributes, each candidate as a row with its page, and each one's gold label or None."""
    important = {entry["attr"] for entry in product.get("important", ())}
    rows = [
        (Row(candidate.name, candidate.value), product["pages"][candidate.page]) for candidate in inference.candidates
    ]
    return important, rows, [match_label(row, page["tuples"], important) for row, page in rows]


def observe_products(data, folder, gold, weights):
    """Read the pages of each labelled product, and return the products with their observations.

    Each product also gets its pages, under "parsed".
    """
    observed_products = []
    for product in gold:
        parsed = [read_page(folder / page["page"]) for page in product["pages"]]
        pages = [prepare_page(page, weights) for page in parsed]
        seeds = read_seeds(lexicon_path(data, product["domain"]))
        observed_products.append((product | {"parsed": parsed}, observe(pages, seeds, Shops())))
    return observed_products


def observe_dev(data, weights, domains=DOMAINS):
    """Return the dev products of these domains with their observations."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = unpack_pages(data, Path(scratch), domains)
        return observe_products(data, folder, read_products(data, "dev", *domains), weights)


def write_weights(weights, name, recipe):
    """Write the shipped file of weights with this name. `recipe` is the module that fitted them."""
    rows = "".join(f"{cue} {weight:.2f}\n" for cue, weight in weights.items())
    header = f"# Written by `python -m training.mining.{recipe}`.\n"
    (WEIGHTS_FOLDER / f"{name}.txt").write_text(header + rows, encoding="utf-8")
