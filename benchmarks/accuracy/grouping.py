"""Measures how pages are grouped into products, and how surely `mine` refuses pages of different products."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import combinations
from unittest.mock import patch

from benchmarks.accuracy.counts import Counts
from benchmarks.accuracy.linking import pairwise_score
from benchmarks.suite.setting import Setting
from benchmarks.suite.tables import Cells, Table
from ecrf.api.mixed_pages import find_different_pages
from ecrf.database.matching.decision import MATCH_PROBABILITY
from ecrf.database.matching.model import Model
from ecrf.datatypes import Record
from ecrf.schemas.product import PRODUCT, read_offer
from ecrf.schemas.product_groups import group_products
from training.matching import products
from training.matching.data import Pair
from training.matching.families import KINDS
from training.matching.offers import LANGUAGES, make_crawl
from training.mining.gold import unpack_pages

DOMAINS = ("camera", "phone")


def count_grouped_pairs(records: Sequence[Record], labels: Sequence[Hashable]) -> Counts:
    """Group the records, and count the pairs that are put together."""
    numbers = {at: number for number, group in enumerate(group_products(records)) for at in group}
    return pairwise_score([numbers[at] for at in range(len(records))], labels)


def judge_offer_pairs(pairs: Sequence[Pair]) -> Counts:
    """Count the matches among pairs that are judged singly."""
    profiles = [[PRODUCT.profile(record, parsed=True) for record in pair[:2]] for pair in pairs]
    joined = [
        pair[2] for pair, two in zip(pairs, profiles, strict=True) if PRODUCT.probability(*two) >= MATCH_PROBABILITY
    ]
    return Counts(sum(joined), len(joined), sum(pair[2] for pair in pairs))


def _make_row(counts: Counts) -> Cells:
    return {"F1": counts.f1, "precision": counts.precision, "recall": counts.recall, "true pairs": counts.wanted}


def _score_pages(pages: Sequence[products.RealPage]) -> Cells:
    return _make_row(count_grouped_pairs([page.record for page in pages], [page.product for page in pages]))


def is_refused(pages: Sequence[products.RealPage]) -> bool:
    """Return whether `mine` refuses pages as of different products."""
    offered = [(offer, page.title, page.summary) for page in pages if (offer := read_offer(page.record))]
    return find_different_pages(offered) is not None


def _measure_refusals(pages: Sequence[products.RealPage], modern: Sequence[products.RealPage]) -> dict[str, Cells]:
    """Count how often `mine` refuses, for one product's pages and for a page each of two products."""
    groups: dict[str, list[products.RealPage]] = {}
    for page in pages:
        groups.setdefault(page.product, []).append(page)
    trials = {
        "all pages of one product or player": list(groups.values()),
        "two pages of one product or player": [pair for group in groups.values() for pair in combinations(group, 2)],
    }
    for domain in DOMAINS:
        chosen = [group for group in groups.values() if group[0].domain == domain]
        trials[f"two different {domain}s"] = [(a[0], b[-1]) for a, b in combinations(chosen, 2)]
    trials["two modern pages"] = list(combinations(modern, 2))
    refused = {name: list(map(is_refused, sets)) for name, sets in trials.items()}
    return {name: {"% refused": 100 * sum(each) / len(each), "trials": len(each)} for name, each in refused.items()}


def score_grouping(setting: Setting) -> Iterator[Table]:
    data = setting.need("products", "linking/offers")
    fitted, is_test = products.FITTED_SPLITS, setting.split == "test"
    pages = products.read_real_pages(data, setting.folder("products"), (*fitted, setting.split))
    offered = [page for page in pages if page.domain in DOMAINS]
    rows = {"all products": _score_pages(offered)}
    if is_test:
        rows["the test products alone"] = _score_pages([page for page in offered if page.split == "test"])
    shared = products.make_shared_examples(data)
    for domain in DOMAINS:
        others = [page for page in offered if page.domain != domain and page.split in fitted]
        model = Model(products.fit_examples(shared + products.make_page_examples(others)), {})
        with patch.dict(PRODUCT.__dict__, model=model):
            rows[f"{domain}s, fitted on no {domain} page"] = _score_pages(
                [page for page in offered if page.domain == domain]
            )
    yield Table("Real pages grouped into products, by pairs", rows, "The shipped fit saw all but the test products.", 1)

    names = [f"{name}_{'valid' if is_test else 'train'}" for name in products.OFFER_SETS]
    rows = {name: _make_row(judge_offer_pairs(products.read_offer_pairs(data, name))) for name in names}
    yield Table("Public pairs of offers, judged singly", rows, "These sets count variants as different products.", 1)

    rows = {}
    for kind in KINDS:
        crawls = [make_crawl(seed, setting.size(40, 5), (kind,)) for seed in range(100, 100 + len(LANGUAGES))]
        rows[kind] = _make_row(Counts(*map(sum, zip(*(count_grouped_pairs(*crawl) for crawl in crawls), strict=True))))
    yield Table("Invented crawls, in which each product has close siblings", rows, "", 1)
    unpack_pages(data, folder := setting.folder("products"), ("modern",))
    modern = [products.read_real_page(path, path.name, "modern", "") for path in sorted(folder.glob("modern/*/*"))]
    yield Table("Pages that `mine` refuses as of different products", _measure_refusals(pages, modern), "", 1)
