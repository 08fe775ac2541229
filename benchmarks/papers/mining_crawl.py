"""What a crawl adds to mining: the shops' templates, the lexicon of recurring names, and a stored catalogue's names."""

from collections.abc import Iterator
from dataclasses import replace

from benchmarks.accuracy.products import compute_scores, list_crawl, unpack_products
from benchmarks.papers.mining import NO_PAIRING, NO_WORD_LISTS, WEIGHTS
from benchmarks.suite.setting import Setting
from benchmarks.suite.tables import Table
from ecrf.document.html import read_page
from ecrf.mining.candidates.lexicon import read_seeds
from ecrf.mining.candidates.observations import observe
from ecrf.mining.candidates.prepared import prepare_page
from ecrf.mining.inference import infer
from ecrf.mining.results import build_results, mine_pages
from ecrf.mining.shops import Shops, learn_shops
from training.mining.gold import lexicon_path, read_products

# For each column: the weights, and whether the user gives seeds.
_CONDITIONS = {
    "seeds": (WEIGHTS, True),
    "no seeds": (WEIGHTS, False),
    "no word lists": (NO_WORD_LISTS, True),
    "no pairing priors": (NO_PAIRING, True),
}


def _learn_variants(crawl, labelled, seeds, weights):
    """Return by name what each variant knows of a crawl, which is a list of products' prepared pages."""
    summaries = [(number, page.summary) for number, pages in enumerate(crawl) for page in pages]
    shops = learn_shops(summaries, seeds, weights=weights)
    # The stored catalogue holds the crawl's other products.
    others = (mine_pages(pages, seeds, shops) for pages in crawl if pages[0].source not in labelled)
    names = [feature.name for mined in others for feature in mined.features if feature.name and len(feature.values) > 1]
    without_lexicon = learn_shops(summaries, seeds, weights={**weights, "shop.lexicon": 0})
    return {
        "a product at a time": Shops(),
        "with a stored catalogue's names": learn_shops([], seeds, names),
        "in the crawl, templates alone": replace(without_lexicon, lexicon={}, words=frozenset()),
        "in the crawl, lexicon alone": replace(shops, templates={}),
        "in the crawl": shops,
    }


def ablations(setting: Setting) -> Iterator[Table]:
    """Score the labelled cameras and phones alone, and in a crawl of all the pages of their shops."""
    data, folder = unpack_products(setting, "camera", "phone")
    gold, results = [], {}
    for domain in ("camera", "phone"):
        products = read_products(data, setting.split, domain)
        gold += products
        sources = [[str(folder / page["page"]) for page in product["pages"]] for product in products]
        parsed = [[read_page(path) for path in paths] for paths in list_crawl(data, folder, domain, setting.split)]
        for condition, (weights, is_seeded) in _CONDITIONS.items():
            seeds = read_seeds(lexicon_path(data, domain)) if is_seeded else ()
            crawl = [[prepare_page(page, weights) for page in pages] for pages in parsed]
            prepared = {page.source: page for pages in crawl for page in pages}
            labelled = {source for paths in sources for source in paths}
            for name, shops in _learn_variants(crawl, labelled, seeds, weights).items():
                for paths in sources:
                    inference = infer(observe([prepared[path] for path in paths], seeds, shops), weights)
                    rows = list(build_results(paths, inference)[0].values())
                    results.setdefault(name, {}).setdefault(condition, []).append(rows)
    table = {
        name: {condition: compute_scores(gold, rows)["tuples"] for condition, rows in by_condition.items()}
        for name, by_condition in results.items()
    }
    yield Table(
        "Mining a crawl: ablations", table, "F1 of tuples, in per cent, on model-labelled cameras and phones.", 1
    )
