"""Fits the weights for two tuples or two wordings being one attribute: python -m training.mining.alignment DATA

The dev products are labelled, but in full only for their important features. So the weights also teach themselves.
All the products outside the test split are lined up at once, which shows what the common wordings mean. That then
labels the comparisons within one product and within small crawls, where the evidence is thin. Single pages of
unrelated products show how often wordings are alike by chance, and so do invented products.
"""

import json
import random
import tempfile
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ecrf.mining.attributes import cluster_attributes, compare_candidates
from ecrf.mining.candidates.cues import Cues, prior_weights, read_weights
from ecrf.mining.inference import infer
from ecrf.mining.profiles import Survey, find_wording
from ecrf.mining.results import build_results
from ecrf.mining.vocabulary import cluster_wordings
from ecrf.mining.wording_cues import WordingComparer
from ecrf.product_types import Mined, MinedTuple
from training.mining.arguments import parse_data_folder
from training.mining.fitting import fit_logistic, match_candidates, observe_products, write_weights
from training.mining.gold import read_products, unpack_pages
from training.mining.invented.coincidences import invent_crawls

START_FILE = Path(__file__).with_name("alignment_start.txt")
DOMAINS, SPLITS = ("camera", "phone"), ("dev", "test")
UNLABELLED_EXAMPLES = 8  # unlabelled products of a domain whose own comparisons are learnt from
MIN_TAUGHT = 5  # products with a wording, for its attribute in the whole crawl to serve as a label
CRAWL_SIZES = (1, 1, 2, 2, 3, 4, 6, 10)  # products in each small crawl of one domain
CHANCE_CUES = ("chance", "no_word", "one_word", "respelled")  # how their names start
INVENTED_CRAWLS = 2  # for each real product


def realign(seeds, inference, weights):
    """Return a product's results with its candidates clustered by these weights."""
    attributes = cluster_attributes(inference.candidates, seeds, weights)
    importance = np.zeros(attributes.max(initial=-1) + 1)
    np.maximum.at(importance, attributes, inference.importance[inference.attributes])
    sources = [str(page) for page in range(max((candidate.page for candidate in inference.candidates), default=0) + 1)]
    tuples, features = build_results(sources, replace(inference, attributes=attributes, importance=importance))
    return Mined(tuples=tuples, features=features, titles={}, failures={}, duplicates={}, converged=True)


def make_tuple(candidate, attribute=""):
    """Return a candidate as a believed tuple."""
    fields = {"feature": candidate.name, "value": candidate.value, "section": candidate.section, "role": candidate.role}
    return MinedTuple(source=str(candidate.page), attribute=str(attribute), confidence=1, important=False, **fields)


def find_key(candidate):
    """Return the key of a candidate's wording."""
    return find_wording(make_tuple(candidate))


class Taught(NamedTuple):
    """What a whole crawl shows of one wording of a row."""

    attribute: int
    pages: frozenset[int]  # that have a row of the attribute


def teach(crawl, weights):
    """Line up a whole crawl, and return what it shows of each common wording of a row, by its key."""
    survey, taught = Survey(crawl, {}), {}
    keys = {id(survey.profiles[number]): key for key, number in survey.numbers.items()}
    for attribute, group in enumerate(cluster_wordings(survey, weights)):
        pages = frozenset(page for profile in group for page in survey.labels[survey.numbers[keys[id(profile)]]])
        taught |= {keys[id(p)]: Taught(attribute, pages) for p in group if p.label and p.products >= MIN_TAUGHT}
    return taught


def judge(first, second, gold, taught, important):
    """Return 1 if two things are one attribute, 0 if they are not, and NaN if that is not known."""
    verdict = np.nan
    if first in taught and second in taught:
        # Attributes that no page prints side by side may be one that the crawl failed to join.
        x, y = taught[first], taught[second]
        verdict = 1 if x.attribute == y.attribute else np.nan if x.pages.isdisjoint(y.pages) else 0
    if first in gold and second in gold and {gold[first], gold[second]} & important:
        # The labels put together some rows that pages tell apart, such as a system and its version.
        return np.nan if gold[first] == gold[second] and verdict == 0 else gold[first] == gold[second]
    return verdict


def label_candidates(product, inference):
    """Return a product's important attributes, and the gold attribute of each labelled candidate by its index."""
    if not product.get("important"):
        return set(), {}
    important, _, labels = match_candidates(product, inference)
    return important, {index: label["attr"] for index, label in enumerate(labels) if label}


def make_product_examples(product, seeds, inference, taught):
    """Label the comparisons among one product's candidates."""
    important, attributes = label_candidates(product, inference)
    wordings, a, b, cues, _ = compare_candidates(inference.candidates, seeds)
    gold = {wordings[index]: attribute for index, attribute in attributes.items()}
    keys = zip(wordings.tolist(), map(find_key, inference.candidates), strict=True)
    known = {wording: taught[key] for wording, key in keys if key in taught}
    return cues, [judge(x, y, gold, known, important) for x, y in zip(a.tolist(), b.tolist(), strict=True)], 0


def make_crawl_examples(crawl, gold, taught, important):
    """Label the comparisons among a crawl's wordings, twice.

    The first time leaves out those that a page tells apart, which need no model. The second has all, but without the
    cues from products that state both wordings, as if each shop sold other products.
    """
    survey = Survey(crawl, {})
    keys, labels, comparer = list(survey.numbers), survey.labels, WordingComparer(survey)
    a, b = comparer.propose()
    pairs = list(zip(a.tolist(), b.tolist(), strict=True))
    targets = np.array([judge(keys[x], keys[y], gold, taught, important) for x, y in pairs], float)
    clash = np.array([any(labels[y].get(page, own) != own for page, own in labels[x].items()) for x, y in pairs], bool)
    cues, unlinked = comparer.compute_cues(a, b), comparer.compute_cues(a, b, linked=False)
    return [(cues, np.where(clash, np.nan, targets), 0), (unlinked, np.where(clash & (targets != 1), 0, targets), 0)]


def make_mixed_examples(crawl):
    """Label the comparisons in a crawl of unrelated products, where unlike names are presumed to be unlike things."""
    comparer = WordingComparer(Survey(crawl, {}))
    cues = comparer.compute_cues(*comparer.propose())
    is_shared = cues["across.linked"] + cues["across.unlinked"] > 0
    is_alike = (cues["across.equal_names"] + cues["across.name_within"] > 0) | (cues["across.names"] > 0.6)
    return cues, np.where(is_shared | is_alike, np.nan, 0), 0


def make_invented_examples(products, weights):
    """Label the comparisons in a crawl of invented products. Return those within each product, and those across."""
    within, crawl, gold = [], [], {}
    for product in products:
        candidates, truths = zip(*product, strict=True)
        wordings, a, b, cues, _ = compare_candidates(candidates, ())
        own = dict(zip(wordings.tolist(), truths, strict=True))
        within.append((cues, [own[x] == own[y] for x, y in zip(a.tolist(), b.tolist(), strict=True)], 0))
        rows = list(map(make_tuple, candidates, cluster_attributes(candidates, (), weights).tolist()))
        tuples = {source: tuple(row for row in rows if row.source == source) for source in ("0", "1")}
        crawl.append(Mined(tuples=tuples, features=(), titles={}, failures={}, duplicates={}, converged=True))
        gold |= zip(map(find_wording, rows), truths, strict=True)
    return within, make_crawl_examples(crawl, gold, {}, set(gold.values()))[0]


def refit_chance(examples, fitted, start):
    """Refit only the cues for chance likenesses, since invented products have too many of those to teach the rest."""
    names = [name for name in examples[0][0].names if name.partition(".")[2].startswith(CHANCE_CUES)]
    others = fitted | dict.fromkeys(names, 0.0)
    narrowed = [
        (Cues(tuple(names), np.column_stack([cues[name] for name in names])), labels, cues.score(others))
        for cues, labels, _ in examples
    ]
    return fit_logistic(narrowed, start, 6.0)


def label_wordings(inferred):
    """Return the important attributes of some products, and the commonest gold attribute of each wording."""
    important, votes = set(), defaultdict(Counter)
    for product, _, inference in inferred:
        own, attributes = label_candidates(product, inference)
        important |= own
        for index, attribute in attributes.items():
            votes[find_key(inference.candidates[index])][attribute] += 1
    # A label without an attribute says only that its tuple is none of that product's important ones.
    return important, {key: best for key, counts in votes.items() if (best := max(counts, key=counts.get))}


def fit_inferred(inferred, weights):
    """Fit the weights of alignment. `inferred` holds each product with its seeds and its solved graph."""
    start, domains = read_weights(START_FILE), defaultdict(list)
    singles = [(seeds, inference) for product, seeds, inference in inferred if len(product["pages"]) == 1]
    for entry in inferred:
        if len(entry[0]["pages"]) > 1:
            domains[entry[0]["domain"]].append(entry)
    fitted, rng = dict(start), random.Random(0)
    invented = invent_crawls(INVENTED_CRAWLS * sum(map(len, domains.values())))
    for _ in range(2):
        mixed = [realign(seeds, inference, {**weights, **fitted}) for seeds, inference in singles]
        within, across = [], [make_mixed_examples(mixed)] if mixed else []
        for entries in domains.values():
            crawl = [realign(seeds, inference, {**weights, **fitted}) for _, seeds, inference in entries]
            taught, (important, gold) = teach(crawl, fitted), label_wordings(entries)
            labelled = [number for number, entry in enumerate(entries) if entry[0].get("important")]
            unlabelled = [number for number in range(len(entries)) if number not in labelled]
            within += [
                make_product_examples(*entries[number], taught)
                for number in labelled + unlabelled[:UNLABELLED_EXAMPLES]
            ]
            samples = [labelled, *(rng.sample(range(len(crawl)), min(size, len(crawl))) for size in CRAWL_SIZES)]
            for sample in samples:
                across += make_crawl_examples([crawl[number] for number in sample], gold, taught, important)
            across += make_crawl_examples(crawl, gold, {}, important)[:1]
        fitted |= fit_logistic(within, start, 6.0) | fit_logistic(across, start, 20.0)
        for products in invented:
            own, between = make_invented_examples(products, {**weights, **fitted})
            within += own
            across.append(between)
        fitted |= refit_chance(within, fitted, start) | refit_chance(across, fitted, start)
    return fitted


def fit_alignment(products, weights):
    """Fit and return the weights of alignment from products and their observations, labelled or not.

    `weights` supplies the others, which find the candidates.
    """
    weights = {**weights, **read_weights(START_FILE)}
    return fit_inferred(
        [(product, seen.seeds, infer(seen, weights)) for product, seen in products if product["domain"] != "nba"],
        weights,
    )


def observe_crawl(data, folder):
    """Return the dev products, the unlabelled ones and the single pages of no split, with their observations."""
    groups = list(map(json.loads, (data / "products" / "groups.jsonl").read_text("utf-8").splitlines()))
    tested = {page for group in groups if group["split"] == "test" for page in group["pages"]}
    singles = sorted({path.relative_to(folder).as_posix() for path in folder.glob("modern/*/*")} - tested)
    unlabelled = [(g["domain"], g["pages"]) for g in groups if g["domain"] in DOMAINS and g["split"] not in SPLITS]
    unlabelled += [("modern", [page]) for page in singles]
    products = [{"domain": domain, "pages": [{"page": page} for page in pages]} for domain, pages in unlabelled]
    return observe_products(data, folder, read_products(data, "dev", *DOMAINS) + products, prior_weights())


def main(data: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        observed = observe_crawl(data, unpack_pages(data, Path(scratch), (*DOMAINS, "modern")))
    write_weights(fit_alignment(observed, prior_weights()), "alignment", "alignment")


if __name__ == "__main__":
    main(parse_data_folder("training.mining.alignment", __doc__))
