"""The second paper's Tables 4 and 5, and an ablation for each departure from it."""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import lxml.html

from benchmarks.accuracy.products import figures, lexicon_of, products, unpacked
from benchmarks.papers.mining_baselines import repeated_regions, template_differences
from benchmarks.papers.mining_refits import by_perceptron, without_domain
from benchmarks.papers.printed import IMPORTANT_FEATURES
from benchmarks.suite.setting import Setting
from benchmarks.suite.tables import Plot, Table
from ecrf.crf.graph.training import train_em
from ecrf.document.html import read_page
from ecrf.mining.candidates.cues import prior_weights, read_weights
from ecrf.mining.candidates.lexicon import read_seeds
from ecrf.mining.candidates.observations import observe
from ecrf.mining.em import adapt
from ecrf.mining.inference import infer
from ecrf.mining.results import build_results
from training.mining.train import DOMAINS, START, observed

WEIGHTS = prior_weights()
_BACKGROUND = "products/background.json"
_NOTE = "F1, precision (P) and recall (R), in per cent, on model-labelled cameras and phones."


def without(*prefixes):
    return {name: 0.0 if name.startswith(prefixes) else weight for name, weight in WEIGHTS.items()}


UNPAIRED = without("pairing.")
NO_LISTS = without(
    *(
        "pair.trade",
        "pair.price",
        "phrase.trade",
        "pair.histogram",
        "pair.telephone",
        "pair.size_chart",
        "pair.choices_around",
    )
)
EQUAL_NAMES = without("same.") | {"same.bias": -10.0, "same.equal_names": 20.0}


def rows(pages, seeds, weights=WEIGHTS, *, background=(), own_voices=False, **options):
    seen = observe(pages, seeds, background, weights)
    found = infer(replace(seen, voices=list(range(len(pages)))) if own_voices else seen, weights, **options)
    return list(build_results([page.source for page in pages], found)[0].values())


def no_learning(network, *_):
    network.solve()


def as_printed(network, _mentions, _layouts, free):
    train_em([network.graph], free=free, as_printed=True, epochs=3, max_iterations=10, tolerance=0.02)


def also_when_grown(network, *layouts):
    """EM runs again on the graph with the phrases and importance in it, which is the next to be solved afresh."""
    adapt(network, *layouts)
    solve = network.solve

    def solve_grown(*, again=False):
        if not again:
            network.solve = solve
            adapt(network, *layouts)
        return solve(again=True)

    network.solve = solve_grown


def as_divs(page):
    """Read again, with every table tag rewritten."""
    tree = lxml.html.fromstring(Path(page.source).read_bytes().decode(errors="replace"))
    for element in tree.iter("table", "tbody", "thead", "tfoot", "tr", "td", "th"):
        element.tag = "div"
    return replace(read_page(lxml.html.tostring(tree)), source=page.source)


METHODS = {
    "ecrf": rows,
    "MDR, written small": lambda pages, _: [repeated_regions(page) for page in pages],
    "RoadRunner, written small": lambda pages, _: [template_differences(page) for page in pages],
}
ABLATIONS = {
    "Figure 5 as printed": lambda pages, seeds: rows(pages, seeds, learner=as_printed),
    "no EM": lambda pages, seeds: rows(pages, seeds, learner=no_learning),
    "EM on the grown graph too": lambda pages, seeds: rows(pages, seeds, learner=also_when_grown),
    "no pairing priors": lambda pages, seeds: rows(pages, seeds, UNPAIRED),
    "no pairing priors, no EM": lambda pages, seeds: rows(pages, seeds, UNPAIRED, learner=no_learning),
    "no pairing priors, no lexicon": lambda pages, _: rows(pages, (), UNPAIRED),
    "no word lists or shapes against a tuple": lambda pages, seeds: rows(pages, seeds, NO_LISTS),
    "no selling points": lambda pages, seeds: rows(pages, seeds, without("phrase.selling_point")),
    "attributes by equal names alone": lambda pages, seeds: rows(pages, seeds, EQUAL_NAMES),
    "each page a voice of its own": lambda pages, seeds: rows(pages, seeds, own_voices=True),
    "one page at a time": lambda pages, seeds: [rows([page], seeds)[0] for page in pages],
    "tables as divs": lambda pages, seeds: rows([as_divs(page) for page in pages], seeds),
}


def _read(setting):
    """The data folder, the pages' folder, the products, and the pages and seeds of each."""
    data, folder = unpacked(setting, "camera", "phone")
    gold = products(data, setting.split, "camera", "phone")
    inputs = [
        ([read_page(folder / page["page"]) for page in one["pages"]], read_seeds(lexicon_of(data, one["domain"])))
        for one in gold
    ]
    return data, folder, gold, inputs


def _ablation(name, gold, found):
    plot = Plot("mining", ("tuples", "important", "aligned"), "F1, %")
    return Table("Second paper: ablations", {name: figures(gold, found)}, _NOTE, 1, plot)


def tables(setting: Setting) -> Iterator[Table]:
    _, _, gold, inputs = _read(setting)
    found = {name: [method(*one) for one in inputs] for name, method in METHODS.items()}
    for domain, (title, theirs, printed) in IMPORTANT_FEATURES.items():
        own, table = [at for at, one in enumerate(gold) if one["domain"] == domain], {}
        for (name, results), (precision, recall) in zip(found.items(), printed, strict=True):
            scores = figures([gold[at] for at in own], [results[at] for at in own])
            table[name] = {"P": scores["important P"], "R": scores["important R"]}
            table[name] |= {"the paper's P": precision, "the paper's R": recall}
        note = (
            f"Important features: the mean precision and recall over products. The paper's pages, of ten "
            f"{theirs}, are not available. Ours are of {len(own)} model-labelled {domain}s, from shops whose other "
            "pages the priors were fitted on."
        )
        yield Table(f"Second paper, {title}", table, note, 1)
    for name, results in found.items():
        yield _ablation(name, gold, results)


def ablations(setting: Setting) -> Iterator[Table]:
    _, folder, gold, inputs = _read(setting)
    for name, variant in ({"ecrf": rows} | ABLATIONS).items():
        yield _ablation(name, gold, [variant(*one) for one in inputs])
    others = json.loads((setting.need(_BACKGROUND) / _BACKGROUND).read_text(encoding="utf-8"))
    found = []
    for one, (pages, seeds) in zip(gold, inputs, strict=True):
        shops = dict.fromkeys(page["page"].rpartition("/")[0] for page in one["pages"])
        background = [read_page(folder / page) for shop in shops for page in others.get(shop, ())]
        found.append(rows(pages, seeds, background=background))
    yield _ablation("with background pages", gold, found)


def refits(setting: Setting) -> Iterator[Table]:
    data, folder, gold, inputs = _read(setting)
    unpacked(setting, *DOMAINS)
    dev = observed(data, folder, products(data, "dev", *DOMAINS), read_weights(START))
    unseen = {domain: without_domain(dev, domain) for domain in ("camera", "phone")}
    found = [rows(*own, unseen[one["domain"]]) for one, own in zip(gold, inputs, strict=True)]
    yield _ablation("shops and language left out of the fit", gold, found)
    supervised = by_perceptron(dev, WEIGHTS)
    yield _ablation(
        "supervised perceptron, no EM", gold, [rows(*own, supervised, learner=no_learning) for own in inputs]
    )
