"""Measures how features line up across products: on the labelled ones, and on invented ones of unseen kinds."""

from collections import Counter
from collections.abc import Iterator, Sequence

import ecrf
from benchmarks.accuracy.products import f1_percent, judge_tuples, unpack_products
from benchmarks.suite.setting import Setting
from benchmarks.suite.tables import Table
from ecrf.mining.candidates.cues import Weights, prior_weights
from ecrf.mining.inference import infer
from ecrf.mining.vocabulary import Vocabulary
from ecrf.product_types import Mined
from training.mining.alignment import DOMAINS, fit_alignment, observe_crawl, realign
from training.mining.fitting import observe_products
from training.mining.gold import lexicon_path, read_products
from training.mining.importance import observe_invented
from training.mining.invented.products import invent_products

_LINK_CUES = ("linked", "often_", "restated", "other_amounts")
_NOTE = (
    "F1, precision (P) and recall (R), in per cent, of pairs of tuples on different products sharing an attribute. "
    "Real products are scored on their important features, and invented ones on all."
)


def score_across(gold: Sequence[dict], runs: Sequence[Sequence[Mined]], *, every: bool = False) -> dict[str, float]:
    """Score pairs of right tuples on different products of one run: do they share an id when they should?

    `gold` holds the products of all the runs in order. Only their important features count, unless `every` one does.
    """
    products, pairs = iter(gold), Counter[str]()
    for run in runs:
        seen = Counter[tuple]()
        for mined, product in zip(run, products, strict=False):
            important, own = {entry["attr"] for entry in product["important"]}, Counter[tuple]()
            for rows, page in zip(mined.tuples.values(), product["pages"], strict=True):
                for row, label in judge_tuples(list(rows), page)[0]:
                    if (true := label["attr"]) in important or (every and true not in (None, "identity")):
                        own.update([("joined", row.attribute), ("same", true), ("both", row.attribute, true)])
            for key, count in own.items():
                pairs[key[0]] += count * seen[key]
            seen += own
    precision, recall = pairs["both"] / (pairs["joined"] or 1), pairs["both"] / (pairs["same"] or 1)
    return {"F1": f1_percent(precision, recall), "P": round(100 * precision, 1), "R": round(100 * recall, 1)}


def mine_observed(observed: Sequence[tuple], weights: Weights) -> list[Mined]:
    """Mine each product alone, from its observations."""
    return [realign(seen.seeds, infer(seen, weights), weights) for _, seen in observed]


def score_unseen_kinds(count: int, seed: int) -> dict[str, float]:
    """Score one crawl of invented products that mixes four kinds and two languages."""
    gold = invent_products("unseen", count, seed=seed)
    mined = mine_observed(observe_invented(gold, prior_weights()), prior_weights())
    return score_across(gold, [Vocabulary().line_up(mined)], every=True)


def score_alignment(setting: Setting) -> Iterator[Table]:
    """Score `ecrf.mine_many` on each domain's products, and then other ways to line the same products up."""
    data, folder = unpack_products(setting, *DOMAINS, "modern")
    by_domain, shipped = {domain: read_products(data, setting.split, domain) for domain in DOMAINS}, prior_weights()
    gold = [product for products in by_domain.values() for product in products]
    runs = [
        list(
            ecrf.mine_many(
                [[folder / page["page"] for page in p["pages"]] for p in products], lexicon=lexicon_path(data, domain)
            )
        )
        for domain, products in by_domain.items()
    ]
    observed = [observe_products(data, folder, products, shipped) for products in by_domain.values()]
    alone = [mine_observed(products, shipped) for products in observed]
    across = [name for name in shipped if name.startswith("across.")]
    variants = {
        "equal names alone": dict.fromkeys(across, 0.0) | {"across.bias": -10.0, "across.equal_names": 20.0},
        "no links from the products' own pages": {
            name: 0.0 for name in across if any(cue in name for cue in _LINK_CUES)
        },
    }
    rows = {"cameras and phones": score_across(gold, runs), "the ids of each product alone": score_across(gold, alone)}
    for name, changes in variants.items():
        rows[name] = score_across(gold, [Vocabulary({**shipped, **changes}).line_up(run) for run in alone])
    crawl, runs = observe_crawl(data, folder), []
    for domain, products in zip(DOMAINS, observed, strict=True):
        weights = {**shipped, **fit_alignment([entry for entry in crawl if entry[0]["domain"] != domain], shipped)}
        runs.append(Vocabulary(weights).line_up(mine_observed(products, weights)))
    rows["shops and language left out of the fit"] = score_across(gold, runs)
    rows["120 invented products of unseen kinds"] = score_unseen_kinds(120, seed=1 + (setting.split == "test"))
    yield Table("Features lined up across products", rows, _NOTE, 1)
