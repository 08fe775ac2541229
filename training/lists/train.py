"""Retrain the model that splits pasted lists, and measure it: python -m training.lists DATA"""

import argparse
import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate
from pathlib import Path

import numpy as np

from ecrf import Example
from ecrf.crf import Chain, train_chain
from ecrf.errors import EcrfWarning
from ecrf.kinds.citation.in_text import model, split_list
from ecrf.kinds.citation.in_text._scanning import WordTable
from ecrf.kinds.citation.in_text.features import CONVENTION_TEMPLATES, LINE_TEMPLATES, add_context, hash_features
from ecrf.kinds.citation.in_text.lines import EDGE_PUNCTUATION, measure_lines, nonblank_lines
from ecrf.kinds.citation.in_text.markers import strip_back_links
from ecrf.kinds.citation.in_text.shapes import Column
from training.lists.layouts import Layouts, MarkedLine, Reference, build_reference
from training.shared.sources import SHIPPABLE_SETS, Row, read_citations
from training.works.citing import row_to_example
from training.works.texts import Texts
from training.works.train import Pools, load_pools

LIST_COUNT = 18_000  # drawn afresh for each of the model's two chains
MIN_WORD_COUNT = 30  # the number of references in which a word must occur to enter the vocabulary
_DAMAGED = re.compile(r"^\[?\d{1,3}[]. ]| ,\w")  # an untagged citation number, or spaces that a converter moved


def build_layouts(pools: Pools) -> Layouts:
    """Return a generator of lists of these references. The first pool is the most varied real one, and is in twice."""
    references = [_build_references(pool) for pool in pools.entries]
    return Layouts([references[0], *references], Texts(*pools, seed=0), seed=0)


def _build_references(examples: Iterable[Example]) -> list[Reference]:
    rows = ({"text": each.text, "spans": [(s.start, s.end, s.label) for s in each.spans]} for each in examples)
    return [reference for reference in map(build_reference, rows) if not _DAMAGED.search(reference.text)]


def build_vocabulary(references: Iterable[Reference]) -> dict[str, int]:
    """Number the common words, and the common three-letter endings of the other words, from 1."""
    texts = [{word.strip(EDGE_PUNCTUATION).lower() for word in reference.text.split()} for reference in references]
    counts = Counter(word for words in texts for word in words if word.isalpha())
    endings = Counter("-" + word[-3:] for word, count in counts.items() if count < MIN_WORD_COUNT and len(word) > 3)
    common = sorted(word for word, count in (counts + endings).items() if count >= MIN_WORD_COUNT)
    return {word: word_id for word_id, word in enumerate(common, 1)}


def gold_labels(roles: list[str], dated: Column) -> Column:
    """Convert the roles of a drawn list's lines to the model's labels. `dated` says which lines have a date."""
    labels = np.array([model.LABELS.index(role) if role in model.LABELS else 0 for role in roles])
    for indices in _group_lines(roles):
        if roles[indices[-1]] == "run-on":
            labels[indices[0]] = model.FIRST + dated[indices[0]]
        elif len(indices) > 1:
            labels[indices] = [model.FIRST, *[model.MIDDLE] * (len(indices) - 2), model.LAST]
            after_date = np.cumsum(dated[indices]) - dated[indices] > 0
            labels[indices] += np.where(after_date, 2, dated[indices])
    return labels


def _group_lines(roles: list[str]) -> list[list[int]]:
    """Return the indices of the lines of each reference or stray line."""
    groups: list[list[int]] = []
    for index, role in enumerate(roles):
        if role in ("begin", "stray"):
            groups.append([index])
        elif role in ("continue", "run-on"):
            groups[-1].append(index)
    return groups


def train(layouts: Layouts, count: int, vocabulary: dict[str, int]) -> model.LineModel:
    """Train a line model, with `count` drawn lists for each of its two chains."""
    draft = _train_chain(layouts, count, vocabulary, None)
    return model.LineModel(vocabulary, draft, _train_chain(layouts, count, vocabulary, draft))


def _train_chain(layouts: Layouts, count: int, vocabulary: dict[str, int], draft: Chain | None) -> Chain:
    """Train the draft chain or, given `draft`, the revision chain, which learns from drafts of fresh lists."""
    keys, labels = [], []
    words = WordTable(vocabulary)
    weights = None if draft is None else model.join_weights(draft)
    while len(keys) < count:
        marked = layouts.draw()[1]
        lines = list(nonblank_lines(enumerate((text for text, _ in marked), 1)))
        if len(lines) < 2:
            continue
        measured = measure_lines(lines, words)
        roles = [marked[line.number - 1][1] for line in lines]
        gold = gold_labels(roles, measured["dated"])
        if draft is None or weights is None:
            keys.append(hash_features(add_context(measured), LINE_TEMPLATES))
            labels.append(gold)
        else:
            kept, columns, _ = model.draft_lines(draft, weights, measured)
            keys.append(hash_features(columns, f"{LINE_TEMPLATES}, {CONVENTION_TEMPLATES}"))
            labels.append(gold[kept])
    sequences = model.build_sequences(np.vstack(keys), [0, *accumulate(map(len, keys))])
    return train_chain(
        sequences,
        np.concatenate(labels),
        model.LABELS,
        c1=0.8,
        c2=0.5,
        max_iterations=160,
        min_count=5,
        all_states=True,
    )


def expected_blocks(marked: list[MarkedLine]) -> list[str]:
    """Return the texts into which a drawn list should be split."""
    texts = [text.lstrip("\f") for text, _ in marked]
    blocks = ("\n".join(texts[index] for index in indices) for indices in _group_lines([role for _, role in marked]))
    return [strip_back_links(block.strip()) for block in blocks]


def load_held_out(data: Path) -> list[Row]:
    """Load references from the corpora that the model is never trained on, leaving out their test splits."""
    return [row for row in read_citations(data) if row["set"] not in SHIPPABLE_SETS and row["split"] != "test"]


def _draw_trials(rows: list[Row], lists: int) -> Iterator[tuple[list[str], list[str], list[str]]]:
    """Yield test lists, each as the names of the table rows that it counts in, its lines and its expected blocks."""
    layouts = Layouts([list(map(build_reference, rows))], Texts([list(map(row_to_example, rows))], seed=1), seed=1)
    for _ in range(lists):
        layout, marked = layouts.draw()
        yield [layout, "all"], [text for text, _ in marked], expected_blocks(marked)


def evaluate(rows: list[Row], lists: int) -> dict[str, tuple[int, float, float]]:
    """Measure the shipped model on `lists` lists that are drawn from these references.

    Returns, for each layout, its number of lists, the F1 of exactly right blocks, and the share of lists with no error.
    """
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    for names, lines, expected in _draw_trials(rows, lists):
        if expected:
            with warnings.catch_warnings(action="ignore", category=EcrfWarning):
                predicted = [block.text for block in split_list(lines)]
            right = (Counter(predicted) & Counter(expected)).total()
            for name in names:
                tallies[name].update(
                    lists=1, whole=int(predicted == expected), right=2 * right, blocks=len(predicted) + len(expected)
                )
    return {
        layout: (tally["lists"], tally["right"] / tally["blocks"], tally["whole"] / tally["lists"])
        for layout, tally in sorted(tallies.items())
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of labelled corpora")
    parser.add_argument("--measure-only", action="store_true", help="keep the shipped model")
    arguments = parser.parse_args()
    if not arguments.measure_only:
        layouts = build_layouts(load_pools(arguments.data))
        train(layouts, LIST_COUNT, build_vocabulary(layouts.pools[0])).write(model.LINE_MODEL_PATH)
    for layout, (lists, f1, whole) in evaluate(load_held_out(arguments.data), 3000).items():
        print(f"| {layout} | {lists:,} | {100 * f1:.1f} | {100 * whole:.1f} |")
