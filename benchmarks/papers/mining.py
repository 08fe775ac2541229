"""The mining paper's Tables 4 and 5, and an ablation for each departure from the paper."""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import lxml.html

from benchmarks.accuracy.products import compute_scores, unpack_products
from benchmarks.papers.mining_baselines import mine_repeated_regions, mine_template_differences
from benchmarks.papers.mining_refits import fit_by_perceptron, fit_without_domain
from benchmarks.papers.printed import IMPORTANT_FEATURES
from benchmarks.suite.setting import Setting
from benchmarks.suite.tables import Plot, Table
from ecrf.crf.graph.training import train_em
from ecrf.document.html import read_page
from ecrf.mining.candidates.cues import prior_weights
from ecrf.mining.candidates.lexicon import read_seeds
from ecrf.mining.candidates.observations import observe
from ecrf.mining.candidates.prepared import prepare_page
from ecrf.mining.em import fit_layout_weights
from ecrf.mining.inference import infer
from ecrf.mining.results import build_results
from ecrf.mining.shops import learn_shops
from training.mining.fitting import DOMAINS, observe_products
from training.mining.gold import lexicon_path, read_products
from training.mining.train import read_extra_products

WEIGHTS = prior_weights()
_BACKGROUND = "products/background.json"
_NOTE = "F1, precision (P) and recall (R), in per cent, on model-labelled cameras and phones."


def zero_weights(*prefixes):
    """Return the shipped weights, with 0 for each whose name has one of these prefixes."""
    return {name: 0.0 if name.startswith(prefixes) else weight for name, weight in WEIGHTS.items()}


NO_PAIRING = zero_weights("pairing.")
NO_WORD_LISTS = zero_weights(
    "pair.trade",
    "pair.price",
    "phrase.trade",
    "list.trade",
    "pair.contact",
    "pair.size_chart",
    "pair.choices_around",
)
EQUAL_NAMES = zero_weights("same.") | {"same.bias": -10.0, "same.equal_names": 20.0}


def mine_rows(pages, seeds, weights=WEIGHTS, *, background=(), ungrouped=False, **options):
    """Mine one product, and return each page's tuples. `ungrouped` makes every page a source group of its own."""
    prepared = [prepare_page(page, weights) for page in pages]
    summaries = [(0, page.summary) for page in prepared] + [(-1, prepare_page(page).summary) for page in background]
    observations = observe(prepared, seeds, learn_shops(summaries, seeds))
    if ungrouped:
        observations = replace(observations, source_groups=list(range(len(pages))))
    inference = infer(observations, weights, **options)
    return list(build_results([page.source for page in pages], inference)[0].values())


def learn_nothing(graph, _):
    """Solve the graph without EM."""
    graph.solve()


def learn_as_printed(graph, pairs):
    """Fit the layout weights by the update in the paper's Figure 5."""
    train_em([graph.factors], free=pairs.layout_weights, as_printed=True, epochs=3, max_iterations=10, tolerance=0.02)


def learn_twice(graph, pairs):
    """Run EM as usual, and again once phrases and importance are added, which is the next solve from a cold start."""
    fit_layout_weights(graph, pairs)
    solve = graph.solve

    def solve_grown(*, warm_start=False):
        if not warm_start:
            graph.solve = solve
            fit_layout_weights(graph, pairs)
        return solve(warm_start=True)

    graph.solve = solve_grown


def rewrite_tables_as_divs(page):
    """Read the page again, with every table tag replaced by a div."""
    tree = lxml.html.fromstring(Path(page.source).read_bytes().decode(errors="replace"))
    for element in tree.iter("table", "tbody", "thead", "tfoot", "tr", "td", "th"):
        element.tag = "div"
    return replace(read_page(lxml.html.tostring(tree)), source=page.source)


METHODS = {
    "ecrf": mine_rows,
    "MDR, written small": lambda pages, _: [mine_repeated_regions(page) for page in pages],
    "RoadRunner, written small": lambda pages, _: [mine_template_differences(page) for page in pages],
}
ABLATIONS = {
    "Figure 5 as printed": lambda pages, seeds: mine_rows(pages, seeds, learner=learn_as_printed),
    "no EM": lambda pages, seeds: mine_rows(pages, seeds, learner=learn_nothing),
    "EM on the grown graph too": lambda pages, seeds: mine_rows(pages, seeds, learner=learn_twice),
    "no pairing priors": lambda pages, seeds: mine_rows(pages, seeds, NO_PAIRING),
    "no pairing priors, no EM": lambda pages, seeds: mine_rows(pages, seeds, NO_PAIRING, learner=learn_nothing),
    "no pairing priors, no lexicon": lambda pages, _: mine_rows(pages, (), NO_PAIRING),
    "no word lists or shapes against a tuple": lambda pages, seeds: mine_rows(pages, seeds, NO_WORD_LISTS),
    "attributes by equal names alone": lambda pages, seeds: mine_rows(pages, seeds, EQUAL_NAMES),
    "every page counted equally": lambda pages, seeds: mine_rows(pages, seeds, ungrouped=True),
    "one page at a time": lambda pages, seeds: [mine_rows([page], seeds)[0] for page in pages],
    "tables as divs": lambda pages, seeds: mine_rows([rewrite_tables_as_divs(page) for page in pages], seeds),
}


def _read_products(setting):
    """Return the data folder, the pages' folder, the labelled products, and the pages and seeds of each."""
    data, folder = unpack_products(setting, "camera", "phone")
    gold = read_products(data, setting.split, "camera", "phone")
    inputs = [
        (
            [read_page(folder / page["page"]) for page in product["pages"]],
            read_seeds(lexicon_path(data, product["domain"])),
        )
        for product in gold
    ]
    return data, folder, gold, inputs


def _ablation_table(name, gold, results):
    plot = Plot("mining", ("tuples", "important", "aligned"), "F1, %")
    return Table("Second paper: ablations", {name: compute_scores(gold, results)}, _NOTE, 1, plot)


def tables(setting: Setting) -> Iterator[Table]:
    """Score ecrf and the two baselines, beside the paper's figures."""
    _, _, gold, inputs = _read_products(setting)
    by_method = {name: [method(pages, seeds) for pages, seeds in inputs] for name, method in METHODS.items()}
    for domain, (title, their_products, printed) in IMPORTANT_FEATURES.items():
        indices, table = [index for index, product in enumerate(gold) if product["domain"] == domain], {}
        for (name, results), (precision, recall) in zip(by_method.items(), printed, strict=True):
            scores = compute_scores([gold[index] for index in indices], [results[index] for index in indices])
            table[name] = {"P": scores["important P"], "R": scores["important R"]}
            table[name] |= {"the paper's P": precision, "the paper's R": recall}
        note = (
            f"Important features: the mean precision and recall over products. The paper's pages, of ten "
            f"{their_products}, are not available. Ours are of {len(indices)} model-labelled {domain}s, from shops "
            "whose other pages the priors were fitted on."
        )
        yield Table(f"Second paper, {title}", table, note, 1)
    for name, results in by_method.items():
        yield _ablation_table(name, gold, results)


def ablations(setting: Setting) -> Iterator[Table]:
    """Score mining with each departure from the paper undone, and with background pages."""
    _, folder, gold, inputs = _read_products(setting)
    for name, variant in ({"ecrf": mine_rows} | ABLATIONS).items():
        yield _ablation_table(name, gold, [variant(pages, seeds) for pages, seeds in inputs])
    background_pages = json.loads((setting.need(_BACKGROUND) / _BACKGROUND).read_text(encoding="utf-8"))
    results = []
    for product, (pages, seeds) in zip(gold, inputs, strict=True):
        shops = dict.fromkeys(page["page"].rpartition("/")[0] for page in product["pages"])
        background = [read_page(folder / page) for shop in shops for page in background_pages.get(shop, ())]
        results.append(mine_rows(pages, seeds, background=background))
    yield _ablation_table("with background pages", gold, results)


def refits(setting: Setting) -> Iterator[Table]:
    """Score weights that were fitted without the scored shops, and weights fitted by the paper's perceptron."""
    data, folder, gold, inputs = _read_products(setting)
    unpack_products(setting, *DOMAINS)
    dev = observe_products(data, folder, read_products(data, "dev", *DOMAINS), WEIGHTS)
    extra = read_extra_products(data, folder)
    unseen = {domain: fit_without_domain(dev, domain, extra) for domain in ("camera", "phone")}
    results = [
        mine_rows(pages, seeds, unseen[product["domain"]]) for product, (pages, seeds) in zip(gold, inputs, strict=True)
    ]
    yield _ablation_table("shops and language left out of the fit", gold, results)
    supervised = fit_by_perceptron(dev, WEIGHTS)
    results = [mine_rows(pages, seeds, supervised, learner=learn_nothing) for pages, seeds in inputs]
    yield _ablation_table("supervised perceptron, no EM", gold, results)
