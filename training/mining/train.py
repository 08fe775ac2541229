"""Fits the weights that find tuples, on the dev products: python -m training.mining.train DATA

Each group of cues is fitted in turn: those of pairs, lists, the crawl, tokens and phrases. An L2 penalty draws the
weights towards those of start.txt, since fifty shops cannot show every layout. The weights that link the groups keep
their starting values.
"""

import tempfile
from pathlib import Path

import numpy as np

from ecrf.document.html import read_page
from ecrf.mining.candidates.cues import prior_weights, read_weights
from ecrf.mining.candidates.lexicon import read_seeds
from ecrf.mining.candidates.lists import find_lines, group_lists
from ecrf.mining.candidates.markup import find_own_product
from ecrf.mining.candidates.observations import observe
from ecrf.mining.candidates.outline import build_outline
from ecrf.mining.candidates.pair_cues import compute_pair_cues
from ecrf.mining.candidates.pairs import find_pairs
from ecrf.mining.candidates.prepared import describe_lists, prepare_page
from ecrf.mining.candidates.tables import tidy_pairs
from ecrf.mining.inference import infer
from ecrf.mining.shops import Shops, learn_shops
from training.mining.arguments import parse_data_folder
from training.mining.chains import fit_chains
from training.mining.fitting import DOMAINS, fit_logistic, observe_products, write_weights
from training.mining.gold import lexicon_path, read_products, unpack_pages
from training.mining.labels import label_list, label_pairs, label_phrase, read_labels

START_FILE = Path(__file__).with_name("start.txt")


def read_extra_products(data, folder):
    """Return each page of labels.txt that has no gold as a product, with its seeds."""
    gold = {page["page"] for product in read_products(data, "dev", "modern") for page in product["pages"]}
    seeds = read_seeds(lexicon_path(data, "modern"))
    return [
        ({"domain": "modern", "pages": [{"page": page}], "parsed": [read_page(folder / page)]}, seeds)
        for page in read_labels()
        if page not in gold
    ]


def fit_pairs_and_lists(products, start):
    """Fit the weights of pairs and then of lists, which need only the page, on all their candidates."""
    pages, examples = [], []
    for product, seeds in products:
        has_seed = observe([prepare_page(page, start) for page in product["parsed"]], seeds, Shops()).has_seed
        for parsed, page in zip(product["parsed"], product["pages"], strict=True):
            outline = build_outline(parsed)
            pairs, _, apart = tidy_pairs(outline, find_pairs(outline))
            cues = compute_pair_cues(outline, pairs, apart)
            seeded = np.array([has_seed(name) for name in pairs.names])
            examples.append((cues, label_pairs(pairs, page), start["token.seed"] * seeded))
            if product["domain"] != "nba":
                pages.append((page, outline, pairs, cues))
    weights = start | fit_logistic(examples, start, 8.0)
    examples = []
    for page, outline, pairs, cues in pages:
        lists = group_lists(list(find_lines(outline)))
        list_cues = describe_lists(outline, find_own_product(outline), lists, pairs, cues.score(weights))
        examples.append((list_cues, [label_list(items, page) for items in lists], 0))
    return weights | fit_logistic(examples, start, 2.0)


def fit_crawl(products, prepared, start, weights):
    """Fit the weights of what a crawl says of a pair, with all the products as the crawl."""
    summaries = [(number, page.summary) for number, pages in enumerate(prepared) for page in pages]
    shops, examples = learn_shops(summaries, (), weights=weights), []
    for (product, _), pages in zip(products, prepared, strict=True):
        for page, labels in zip(pages, product["pages"], strict=True):
            unseeded = np.zeros(len(page.rows), bool)
            cues = shops.compute_cues(shops.find_template(page.summary.sketch), page.rows, unseeded)
            examples.append((cues, label_pairs(page.pairs, labels), page.rows["score"].astype(float)))
    return fit_logistic(examples, start, 8.0)


def make_phrase_examples(product, observations, weights):
    """Return the cues and labels of a product's phrases."""
    inference = infer(observations, weights)
    cues, lines = inference.phrase_cues, observations.chains.lines
    list_labels = {}  # by the page and first piece of each bullet
    for number, page in enumerate(product["pages"]):
        for items in group_lists([line for line in lines if line.page == number]):
            list_labels |= dict.fromkeys(((number, line.pieces.start) for line in items), label_list(items, page))
    phrases = [candidate for candidate in inference.candidates if candidate.role != "pair"]
    labels = [
        label_phrase(
            phrase,
            product["pages"][phrase.page],
            is_whole=whole > 0,
            list_label=list_labels.get((phrase.page, phrase.piece)),
        )
        for phrase, whole in zip(phrases, cues["phrase.whole_item"], strict=True)
    ]
    return cues, labels, 0


def fit_tuples(dev, weights, extra=()):
    """Fit and return the weights that find tuples.

    `dev` comes from `observe_products`, and `extra` from `read_extra_products`. `weights` supplies those of alignment
    and importance.
    """
    start = read_weights(START_FILE)
    products = [*((product, observations.seeds) for product, observations in dev), *extra]
    fitted = fit_pairs_and_lists(products, start)
    prepared = [[prepare_page(page, fitted) for page in product["parsed"]] for product, _ in products]
    fitted |= fit_crawl(products, prepared, start, fitted)
    observed = [
        (product, observe(pages, seeds, Shops()))
        for (product, seeds), pages in zip(products, prepared, strict=True)
        if product["domain"] != "nba"
    ]
    fitted |= fit_chains([entry for entry in observed if "tuples" in entry[0]["pages"][0]], start)
    examples = [make_phrase_examples(*entry, {**weights, **fitted}) for entry in observed]
    return fitted | fit_logistic(examples, start, 5.0)


def main(data: Path) -> None:
    weights = {**prior_weights(), **read_weights(START_FILE)}
    with tempfile.TemporaryDirectory() as scratch:
        folder = unpack_pages(data, Path(scratch), DOMAINS)
        dev = observe_products(data, folder, read_products(data, "dev", *DOMAINS), weights)
        extra = read_extra_products(data, folder)
    write_weights(fit_tuples(dev, weights, extra), "tuples", "train")


if __name__ == "__main__":
    main(parse_data_folder("training.mining.train", __doc__))
