"""Fit the prior weights of mining on the dev products: python -m training.mining DATA

Each part is fitted on its own, and drawn towards start.txt, since a handful of shops cannot show every layout.
The weights that couple the parts keep their starting values.
"""

import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.accuracy.products import Row, is_neutral, lexicon_of, nearest, products, unpack, words
from ecrf.document.html import read_page
from ecrf.mining.attributes import compare
from ecrf.mining.candidates.cues import FITTED, Cues, logistic, read_weights
from ecrf.mining.candidates.lexicon import read_seeds
from ecrf.mining.candidates.observations import observe
from ecrf.mining.candidates.words import terms
from ecrf.mining.graph import CUT, FEATURE, IN_FEATURE, IN_VALUE, NORMAL, TURN, VALUE, Network
from ecrf.mining.inference import infer

START = Path(__file__).with_name("start.txt")
DOMAINS = ("camera", "phone", "modern", "nba")


def fit_logistic(examples, start, pull):
    """Newton's method on (cues, labels, offsets) tables. A label of NaN is unknown."""
    cues = Cues.stacked([table for table, _, _ in examples])
    labels = np.concatenate([np.array(labels, float) for _, labels, _ in examples])
    offsets = np.concatenate([np.broadcast_to(offset, len(labels)) for _, labels, offset in examples])
    known = ~np.isnan(labels)
    x, y, offsets = cues.values[known], labels[known], offsets[known]
    weights = centre = np.array([start[name] for name in cues.names])
    for _ in range(25):
        p = logistic(x @ weights + offsets)
        curvature = (x.T * (p * (1 - p))) @ x + pull * np.eye(len(centre))
        step = np.linalg.solve(curvature, x.T @ (y - p) - pull * (weights - centre))
        weights = weights + step / max(1, np.abs(step).max())
    return dict(zip(cues.names, weights.tolist(), strict=True))


def pair_labels(view, page):
    sheet = [label for label in page["tuples"] if label["source"] == "spec"]
    by_word = {}
    for label in sheet:
        for word in words(label["feature"]):
            by_word.setdefault(word, []).append(label)
    names = {words(label["feature"]) for label in sheet}
    return [
        1
        if nearest(Row(name, value), [label for word in words(name) for label in by_word.get(word, ())])
        else np.nan
        if words(name) in names
        else 0
        for name, value in zip(view.pairs.names, view.pairs.values, strict=True)
    ]


def chain_labels(chains, pages):
    """Each token's label and tuple, found by looking for the gold texts. Lines with none are unknown, -1."""
    labels, tuples = np.full(len(chains.owners), -1), np.full(len(chains.owners), -1)
    for number, line in enumerate(chains.lines):
        own = np.flatnonzero(chains.owners == number)
        spans = np.array([chains.spans[at] for at in own]).reshape(-1, 2)
        for index, label in enumerate(pages[line.page]["tuples"]):
            if label["source"] == "spec" or (label["source"] == "heading") == (line.kind == "bullet"):
                continue
            value, name = line.text.find(label["value"]), label["feature"] or ""
            places = [at for at in range(len(line.text)) if name and line.text.startswith(name, at)]
            if value < 0 or (name and not places):
                continue
            parts = [(value, value + len(label["value"]), VALUE)]
            if name:
                at = min(places, key=lambda at: abs(at - value))
                parts.append((at, at + len(name), FEATURE))
            low, high = min(part[0] for part in parts), max(part[1] for part in parts)
            if high - low - len(name) - len(label["value"]) <= 6:
                covered = own[(spans[:, 1] > low) & (spans[:, 0] < high)]
                labels[covered], tuples[covered] = VALUE, index
                parts = parts[1:]
            for low, high, state in parts:
                covered = own[(spans[:, 1] > low) & (spans[:, 0] < high)]
                labels[covered], tuples[covered] = state, index
        if line.kind == "title" or (labels[own] >= 0).any():
            labels[own] = np.maximum(labels[own], NORMAL)
    return labels, tuples


def fit_chains(dev, start, pull=2.0, steps=120):
    """Conditional likelihood, by gradient steps with momentum."""
    network, wanted = Network(start), []
    for product, seen in dev:
        chains = seen.chains
        labels, tuples = chain_labels(chains, product["pages"])
        kept = labels >= 0
        gaps = kept[chains.before]
        labels, tuples, before = labels[kept], tuples[kept], (np.cumsum(kept) - 1)[chains.before[gaps]]
        inside, naming, joining = (
            Cues(cues.names, cues.values[rows])
            for cues, rows in ((chains.inside, kept), (chains.naming, kept), (chains.joining, gaps))
        )
        network.add_chains(
            replace(chains, owners=chains.owners[kept], before=before, inside=inside, naming=naming, joining=joining)
        )
        left, right = labels[before], labels[before + 1]
        joined = (tuples[before] == tuples[before + 1]) & (left != NORMAL)
        wanted += [labels, np.select([~joined, left != right, left == FEATURE], [CUT, TURN, IN_FEATURE], IN_VALUE)]
    graph = network.graph
    counts, centre, speed = graph.counts(np.concatenate(wanted)), graph.weights.copy(), 0
    for _ in range(steps):
        expected = graph.expected_counts(graph.sum_product())
        slope = counts - expected - pull * (graph.weights - centre)
        slope[network.fixed] = 0
        speed = 0.85 * speed + 0.4 * slope / (np.abs(counts) + np.abs(expected) + 4 * pull)
        graph.weights = graph.weights + speed
    parts = ("inside", "naming", "joining", "chain")
    return {name: float(graph.weights[at]) for name, at in network.index.items() if name.startswith(parts)}


def gold_of(product, found):
    wanted = {entry["attr"] for entry in product.get("important", ())}
    rows = [(Row(mention.name, mention.value), product["pages"][mention.page]) for mention in found.mentions]
    return wanted, rows, [nearest(row, page["tuples"], wanted) for row, page in rows]


def alignment_examples(product, seen, found):
    """Only the important features' attributes are labelled in full."""
    wanted, _, labels = gold_of(product, found)
    wordings, a, b, cues = compare(found.mentions, seen.seeds)
    attrs = {wording: label["attr"] for wording, label in zip(wordings.tolist(), labels, strict=True) if label}
    same = [
        attrs[x] == attrs[y] if x in attrs and y in attrs and {attrs[x], attrs[y]} & wanted else np.nan
        for x, y in zip(a.tolist(), b.tolist(), strict=True)
    ]
    return cues, same, 0


def phrase_examples(product, found):
    _, rows, labels = gold_of(product, found)
    # Part of a bullet that states features is no error, but the rest of a title is no feature.
    right = [
        1 if label else np.nan if mention.kind == "bullet" and is_neutral(row, page["neutral"]) else 0
        for mention, (row, page), label in zip(found.mentions, rows, labels, strict=True)
        if mention.kind != "pair"
    ]
    return found.phrase_cues, right, 0


def importance_examples(product, found):
    wanted, _, labels = gold_of(product, found)
    believed = found.beliefs > 0.5
    hits = np.array([bool(label) and label["attr"] in wanted for label in labels]) & believed
    count = len(found.importance)
    sizes = np.bincount(found.attributes, believed, count)
    share = np.bincount(found.attributes, hits, count) / np.maximum(sizes, 1)
    # A stray mention of an important feature shows a fault of alignment, not that such mentions are important.
    homes = {}
    for at in np.flatnonzero(hits):
        homes.setdefault(labels[at]["attr"], []).append(found.attributes[at])
    main = [max(own, key=own.count) for own in homes.values()]
    known = (sizes > 0) & ((share == 0) | np.isin(np.arange(count), main))
    return found.importance_cues, np.where(known, share > 0, np.nan), 0


def without_titles(seen):
    """As if the titles gave only the product's name."""
    chains = seen.chains
    titled = np.array([line.kind != "bullet" for line in chains.lines])[chains.owners]
    values = chains.inside.values.copy()
    values[titled] = 0
    values[titled, chains.inside.names.index("inside.bias")] = 1
    values[titled, chains.inside.names.index("inside.title_start")] = 10
    return replace(seen, chains=replace(chains, inside=Cues(chains.inside.names, values)))


def fit(dev):
    """`dev` has each product with its observations."""
    start = read_weights(START)
    examples = [
        (
            view.pairs.cues,
            pair_labels(view, page),
            start["token.seed"] * np.array([not seen.near.keys().isdisjoint(terms(n)) for n in view.pairs.names]),
        )
        for product, seen in dev
        for view, page in zip(seen.pages, product["pages"], strict=True)
    ]
    weights = start | fit_logistic(examples, start, 20.0)
    shops = [(product, seen) for product, seen in dev if product["domain"] != "nba"]
    several = [(product, seen) for product, seen in shops if product["important"]]
    weights |= fit_chains(shops, start)
    found = [(product, seen, infer(seen, weights)) for product, seen in shops]
    weights |= fit_logistic([alignment_examples(*three) for three in found if three[0]["important"]], start, 6.0)
    weights |= fit_logistic([phrase_examples(product, result) for product, _, result in found], start, 5.0)
    examples = [
        importance_examples(product, infer(version, weights))
        for product, seen in several
        for version in (seen, without_titles(seen))
    ]
    return weights | fit_logistic(examples, start, 4.0)


def observed(data, folder, gold, weights):
    found = []
    for product in gold:
        pages = [read_page(folder / page["page"]) for page in product["pages"]]
        found.append((product, observe(pages, read_seeds(lexicon_of(data, product["domain"])), [], weights)))
    return found


def write(weights):
    rows = "".join(f"{name} {weight:.2f}\n" for name, weight in weights.items())
    FITTED.write_text("# Written by `python -m training.mining`.\n" + rows, encoding="utf-8")


def main() -> None:
    data = Path(sys.argv[1])
    with tempfile.TemporaryDirectory() as scratch:
        folder = unpack(data, Path(scratch), DOMAINS)
        write(fit(observed(data, folder, products(data, "dev", *DOMAINS), read_weights(START))))
