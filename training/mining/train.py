"""Fits the prior weights of mining on the dev products: python -m training.mining DATA

Each group of cues is fitted separately. An L2 penalty draws the weights towards those of start.txt, since a handful of
shops cannot show every layout. The weights that link the groups keep their starting values.
"""

import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from ecrf.document.html import read_page
from ecrf.mining.attributes import compare_candidates
from ecrf.mining.candidates.cues import WEIGHTS_FILE, Cues, logistic, read_weights
from ecrf.mining.candidates.lexicon import read_seeds
from ecrf.mining.candidates.observations import observe
from ecrf.mining.graph import CUT, FEATURE, IN_FEATURE, IN_VALUE, NORMAL, TURN, VALUE, MiningGraph
from ecrf.mining.inference import infer
from training.mining.gold import Row, is_neutral, lexicon_path, match_label, read_products, split_words, unpack_pages

START_FILE = Path(__file__).with_name("start.txt")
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


def label_pairs(view, page):
    """Label each pair of a page 1 if it matches a data-sheet label, NaN if only its name does, and otherwise 0."""
    sheet = [label for label in page["tuples"] if label["source"] == "spec"]
    by_word = {}
    for label in sheet:
        for word in split_words(label["feature"]):
            by_word.setdefault(word, []).append(label)
    names = {split_words(label["feature"]) for label in sheet}
    return [
        1
        if match_label(Row(name, value), [label for word in split_words(name) for label in by_word.get(word, ())])
        else np.nan
        if split_words(name) in names
        else 0
        for name, value in zip(view.pairs.names, view.pairs.values, strict=True)
    ]


def label_chains(chains, pages):
    """Return each token's label and the index of its gold tuple, by searching the lines for the gold texts.

    In a line with no gold tuple, other than a title, the tokens' labels are unknown and so -1.
    """
    labels, tuples = np.full(len(chains.token_lines), -1), np.full(len(chains.token_lines), -1)
    for line_index, line in enumerate(chains.lines):
        tokens = np.flatnonzero(chains.token_lines == line_index)
        spans = np.array([chains.spans[token] for token in tokens]).reshape(-1, 2)
        for index, label in enumerate(pages[line.page]["tuples"]):
            if label["source"] == "spec" or (label["source"] == "heading") == (line.role == "bullet"):
                continue
            value_start, name = line.text.find(label["value"]), label["feature"] or ""
            name_starts = [offset for offset in range(len(line.text)) if name and line.text.startswith(name, offset)]
            if value_start < 0 or (name and not name_starts):
                continue
            parts = [(value_start, value_start + len(label["value"]), VALUE)]
            if name:
                offset = min(name_starts, key=lambda offset: abs(offset - value_start))
                parts.append((offset, offset + len(name), FEATURE))
            low, high = min(part[0] for part in parts), max(part[1] for part in parts)
            # A short stretch between the name and the value, such as "of", counts as part of the value.
            if high - low - len(name) - len(label["value"]) <= 6:
                covered = tokens[(spans[:, 1] > low) & (spans[:, 0] < high)]
                labels[covered], tuples[covered] = VALUE, index
                parts = parts[1:]
            for low, high, state in parts:
                covered = tokens[(spans[:, 1] > low) & (spans[:, 0] < high)]
                labels[covered], tuples[covered] = state, index
        if line.role == "title" or (labels[tokens] >= 0).any():
            labels[tokens] = np.maximum(labels[tokens], NORMAL)
    return labels, tuples


def fit_chains(dev, start, penalty=2.0, steps=120):
    """Fit the chains' weights by conditional likelihood, with gradient steps and momentum."""
    graph, gold_states = MiningGraph(start), []
    for product, observations in dev:
        chains = observations.chains
        labels, tuples = label_chains(chains, product["pages"])
        kept = labels >= 0  # only the labelled lines enter the graph
        kept_gaps = kept[chains.gap_tokens]
        labels, tuples = labels[kept], tuples[kept]
        gap_tokens = (np.cumsum(kept) - 1)[chains.gap_tokens[kept_gaps]]
        inside, naming, joining = (
            Cues(cues.names, cues.values[rows])
            for cues, rows in ((chains.inside, kept), (chains.naming, kept), (chains.joining, kept_gaps))
        )
        graph.add_chains(
            replace(
                chains,
                token_lines=chains.token_lines[kept],
                gap_tokens=gap_tokens,
                inside=inside,
                naming=naming,
                joining=joining,
            )
        )
        left, right = labels[gap_tokens], labels[gap_tokens + 1]
        joined = (tuples[gap_tokens] == tuples[gap_tokens + 1]) & (left != NORMAL)
        gold_states += [labels, np.select([~joined, left != right, left == FEATURE], [CUT, TURN, IN_FEATURE], IN_VALUE)]
    factors = graph.factors
    counts, centre, velocity = factors.counts(np.concatenate(gold_states)), factors.weights.copy(), 0
    for _ in range(steps):
        expected = factors.expected_counts(factors.sum_product())
        gradient = counts - expected - penalty * (factors.weights - centre)
        gradient[graph.unit_weight] = 0
        velocity = 0.85 * velocity + 0.4 * gradient / (np.abs(counts) + np.abs(expected) + 4 * penalty)
        factors.weights = factors.weights + velocity
    prefixes = ("inside", "naming", "joining", "chain")
    return {
        name: float(factors.weights[index]) for name, index in graph.weight_index.items() if name.startswith(prefixes)
    }


def match_candidates(product, inference):
    """Return the important attributes, each candidate as a row with its page, and each one's gold label or None."""
    important = {entry["attr"] for entry in product.get("important", ())}
    rows = [
        (Row(candidate.name, candidate.value), product["pages"][candidate.page]) for candidate in inference.candidates
    ]
    return important, rows, [match_label(row, page["tuples"], important) for row, page in rows]


def make_alignment_examples(product, observations, inference):
    """Label the comparisons that involve an important feature, since only those attributes are labelled in full."""
    important, _, labels = match_candidates(product, inference)
    wordings, a, b, cues = compare_candidates(inference.candidates, observations.seeds)
    gold = {wording: label["attr"] for wording, label in zip(wordings.tolist(), labels, strict=True) if label}
    targets = [
        gold[x] == gold[y] if x in gold and y in gold and {gold[x], gold[y]} & important else np.nan
        for x, y in zip(a.tolist(), b.tolist(), strict=True)
    ]
    return cues, targets, 0


def make_phrase_examples(product, inference):
    """Label each phrase by whether it matches a gold tuple."""
    _, rows, labels = match_candidates(product, inference)
    # An unlabelled phrase in a neutral bullet is left out, but one in a title counts as wrong.
    targets = [
        1 if label else np.nan if candidate.role == "bullet" and is_neutral(row, page["neutral"]) else 0
        for candidate, (row, page), label in zip(inference.candidates, rows, labels, strict=True)
        if candidate.role != "pair"
    ]
    return inference.phrase_cues, targets, 0


def make_importance_examples(product, inference):
    """Label each attribute by whether it is an important feature."""
    important, _, labels = match_candidates(product, inference)
    believed = inference.beliefs > 0.5
    hits = np.array([bool(label) and label["attr"] in important for label in labels]) & believed
    count = len(inference.importance)
    sizes = np.bincount(inference.attributes, believed, count)
    share = np.bincount(inference.attributes, hits, count) / np.maximum(sizes, 1)
    # An important feature may be split over several attributes. That is a fault of alignment, so only the attribute
    # with most of its candidates is a positive example, and the others are left out.
    hit_attributes = {}
    for index in np.flatnonzero(hits):
        hit_attributes.setdefault(labels[index]["attr"], []).append(inference.attributes[index])
    main_attributes = [max(attributes, key=attributes.count) for attributes in hit_attributes.values()]
    known = (sizes > 0) & ((share == 0) | np.isin(np.arange(count), main_attributes))
    return inference.importance_cues, np.where(known, share > 0, np.nan), 0


def blank_titles(observations):
    """Return the observations as if the titles gave only the product's name."""
    chains = observations.chains
    titled = np.array([line.role != "bullet" for line in chains.lines])[chains.token_lines]
    values = chains.inside.values.copy()
    values[titled] = 0
    values[titled, chains.inside.names.index("inside.bias")] = 1
    values[titled, chains.inside.names.index("inside.title_start")] = 10
    return replace(observations, chains=replace(chains, inside=Cues(chains.inside.names, values)))


def fit_weights(dev):
    """Fit and return all the weights. `dev` holds each product with its observations."""
    start = read_weights(START_FILE)
    examples = [
        (
            view.pairs.cues,
            label_pairs(view, page),
            start["token.seed"] * np.array([observations.has_seed(name) for name in view.pairs.names]),
        )
        for product, observations in dev
        for view, page in zip(observations.pages, product["pages"], strict=True)
    ]
    weights = start | fit_logistic(examples, start, 20.0)
    shops = [(product, observations) for product, observations in dev if product["domain"] != "nba"]
    with_importance = [(product, observations) for product, observations in shops if product["important"]]
    weights |= fit_chains(shops, start)
    inferred = [(product, observations, infer(observations, weights)) for product, observations in shops]
    examples = [
        make_alignment_examples(product, observations, inference)
        for product, observations, inference in inferred
        if product["important"]
    ]
    weights |= fit_logistic(examples, start, 6.0)
    examples = [make_phrase_examples(product, inference) for product, _, inference in inferred]
    weights |= fit_logistic(examples, start, 5.0)
    examples = [
        make_importance_examples(product, infer(version, weights))
        for product, observations in with_importance
        for version in (observations, blank_titles(observations))
    ]
    return weights | fit_logistic(examples, start, 4.0)


def observe_products(data, folder, gold, weights):
    """Read the pages of each labelled product, and return the products with their observations."""
    observed_products = []
    for product in gold:
        pages = [read_page(folder / page["page"]) for page in product["pages"]]
        seeds = read_seeds(lexicon_path(data, product["domain"]))
        observed_products.append((product, observe(pages, seeds, [], weights)))
    return observed_products


def write_weights(weights):
    rows = "".join(f"{name} {weight:.2f}\n" for name, weight in weights.items())
    WEIGHTS_FILE.write_text("# Written by `python -m training.mining`.\n" + rows, encoding="utf-8")


def main() -> None:
    data = Path(sys.argv[1])
    with tempfile.TemporaryDirectory() as scratch:
        folder = unpack_pages(data, Path(scratch), DOMAINS)
        dev = observe_products(data, folder, read_products(data, "dev", *DOMAINS), read_weights(START_FILE))
    write_weights(fit_weights(dev))
