"""Accuracy, ablations and speed of mining: python -m benchmarks.mining DATA [SPLIT]"""

import sys
import tempfile
import time
import tracemalloc
from dataclasses import replace
from pathlib import Path

import lxml.html

from benchmarks.mining_baselines import repeated_regions, template_differences
from benchmarks.mining_refits import by_perceptron, without_domain
from benchmarks.mining_scores import figures, lexicon_of, products, unpack
from ecrf.crf.graph_training import train_em
from ecrf.document.html import read_page
from ecrf.mining import words
from ecrf.mining.cues import prior_weights, read_weights
from ecrf.mining.inference import infer
from ecrf.mining.lexicon import read_seeds
from ecrf.mining.miner import results_of
from ecrf.mining.observations import observe
from training.mining import DOMAINS, START, observed

WEIGHTS = prior_weights()
UNPAIRED = {name: 0.0 if name.startswith("pairing.") else weight for name, weight in WEIGHTS.items()}


def rows(pages, seeds, weights=WEIGHTS, **options):
    found = infer(observe(pages, seeds, [], weights), weights, **options)
    return list(results_of([page.source for page in pages], found)[0].values())


def no_learning(network, *_):
    network.solve()


def as_printed(network, _mentions, _layouts, free):
    train_em([network.graph], free=free, as_printed=True, epochs=3, max_iterations=10, tolerance=0.02)


def as_divs(page):
    """Read again, with every table tag rewritten."""
    tree = lxml.html.fromstring(Path(page.source).read_bytes().decode(errors="replace"))
    for element in tree.iter("table", "tbody", "thead", "tfoot", "tr", "td", "th"):
        element.tag = "div"
    return replace(read_page(lxml.html.tostring(tree)), source=page.source)


VARIANTS = {
    "ecrf": rows,
    "no pairing priors, no EM": lambda pages, seeds: rows(pages, seeds, UNPAIRED, learner=no_learning),
    "no pairing priors": lambda pages, seeds: rows(pages, seeds, UNPAIRED),
    "no pairing priors, no lexicon": lambda pages, _: rows(pages, (), UNPAIRED),
    "tables as divs": lambda pages, seeds: rows([as_divs(page) for page in pages], seeds),
    "one page at a time": lambda pages, seeds: [rows([page], seeds)[0] for page in pages],
    "MDR": lambda pages, _: [repeated_regions(page) for page in pages],
    "RoadRunner": lambda pages, _: [template_differences(page) for page in pages],
    "Figure 5 as printed": lambda pages, seeds: rows(pages, seeds, learner=as_printed),
}


def cost(job, *, memory=False):
    for cached in (words.terms, words.stem, words.stems):  # or the second job would gain from the first
        cached.cache_clear()
    if memory:
        tracemalloc.start()
    start = time.process_time()
    job()
    spent = tracemalloc.get_traced_memory()[1] if memory else time.process_time() - start
    tracemalloc.stop()
    return spent


def accuracy(data, folder, split):
    for domains in (("camera", "phone"), ("modern",), ("nba",)):
        gold = products(data, split, *domains)
        inputs = [
            ([read_page(folder / page["page"]) for page in one["pages"]], read_seeds(lexicon_of(data, one["domain"])))
            for one in gold
        ]
        for name, variant in list(VARIANTS.items())[: None if "camera" in domains else 1]:
            print(*domains, name, figures(gold, [variant(*one) for one in inputs]), flush=True)
    seeds = read_seeds(lexicon_of(data, "phone"))
    print("nonproduct", [len(rows([read_page(path)], seeds)[0]) for path in sorted(folder.glob("nonproduct/*/*"))])


def refits(data, folder, split):
    dev = observed(data, folder, products(data, "dev", *DOMAINS), read_weights(START))
    gold, supervised = products(data, split, "camera", "phone"), by_perceptron(dev, WEIGHTS)
    unseen = {domain: without_domain(dev, domain) for domain in ("camera", "phone")}
    results = {"shops left out": [], "supervised perceptron, no EM": []}
    for one in gold:
        pages = [read_page(folder / page["page"]) for page in one["pages"]]
        seeds = read_seeds(lexicon_of(data, one["domain"]))
        results["shops left out"].append(rows(pages, seeds, unseen[one["domain"]]))
        results["supervised perceptron, no EM"].append(rows(pages, seeds, supervised, learner=no_learning))
    for name, found in results.items():
        print("camera phone", name, figures(gold, found), flush=True)


def speed(data, folder, split):
    seeds = read_seeds(lexicon_of(data, "camera"))

    def mining(paths, sheets=False):
        return lambda: rows([read_page(path, style_sheets=sheets) for path in paths], seeds)

    paths = [folder / page["page"] for page in products(data, split, "camera")[0]["pages"]]
    parsing = min(cost(lambda: [lxml.html.fromstring(path.read_bytes()) for path in paths]) for _ in range(3))
    print("times lxml, without and with style sheets", [cost(mining(paths, s)) / parsing for s in (False, True)])
    many = sorted(folder.glob("camera/*/*"), key=lambda path: path.name)[:80]
    for memory in (False, True):
        ratio = cost(mining(many), memory=memory) / cost(mining(many[::10]), memory=memory)
        print("80 pages against 8,", "memory" if memory else "time", ratio)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for part in (accuracy, refits, speed):
            part(Path(sys.argv[1]), unpack(Path(sys.argv[1]), Path(scratch)), (sys.argv[2:] or ["test"])[0])
