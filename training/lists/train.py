"""Remake the models that split pasted lists, and measure them: python -m training.lists DATA"""

import argparse
import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate
from pathlib import Path

import numpy as np

from ecrf.crf import Chain, train_chain
from ecrf.errors import EcrfWarning
from ecrf.kinds.citation.in_text import model, split_list
from ecrf.kinds.citation.in_text.features import LINE_TEMPLATES, context, feature_keys
from ecrf.kinds.citation.in_text.lines import WORD_EDGES, measure, printed_lines
from ecrf.kinds.citation.in_text.markers import without_back_links
from ecrf.kinds.citation.in_text.shapes import Column
from training.lists.layouts import Layouts, Marked, Reference, reference_of
from training.lists.paragraphs import Paragraphs
from training.shared.rendering import render_examples
from training.shared.sources import SHIPPABLE_SETS, citation_rows, shippable_rows

LISTS, PARAGRAPHS = 16_000, 16_000  # for each of a model's two chains
RENDERED = 12_000
COMMON = 30  # references that a word must occur in
_DAMAGED = re.compile(r"^\[?\d{1,3}[]. ]| ,\w")  # an untagged citation number, or spaces that a converter moved


def training_pools(data: Path) -> list[list[Reference]]:
    """The references to lay out. Each pool is drawn from equally often."""
    real = [reference_of(row) for row in shippable_rows(data)]
    real = [reference for reference in real if not _DAMAGED.search(reference.text)]
    examples = sorted(render_examples(data, RENDERED), key=lambda example: example.origin)
    rows = [{"text": one.text, "spans": [(span.start, span.end, span.label) for span in one.spans]} for one in examples]
    rendered = [reference for reference in map(reference_of, rows) if not _DAMAGED.search(reference.text)]
    return [real, real, rendered]


def vocabulary_of(references: Iterable[Reference]) -> dict[str, int]:
    """Common words, and common endings of the others."""
    texts = [{word.strip(WORD_EDGES).lower() for word in reference.text.split()} for reference in references]
    counts = Counter(word for words in texts for word in words if word.isalpha())
    endings = Counter("-" + word[-3:] for word, count in counts.items() if count < COMMON and len(word) > 3)
    return {
        word: place for place, word in enumerate(sorted(w for w, n in (counts + endings).items() if n >= COMMON), 1)
    }


def gold_labels(roles: list[str], dated: Column) -> Column:
    labels = np.array([model.LABELS.index(role) if role in model.LABELS else 0 for role in roles])
    for places in _references(roles):
        if len(places) > 1:
            labels[places] = [model.FIRST, *[model.MIDDLE] * (len(places) - 2), model.LAST]
            seen = np.cumsum(dated[places]) - dated[places] > 0
            labels[places] += np.where(seen, 2, dated[places])
    return labels


def _references(roles: list[str]) -> list[list[int]]:
    """The places of the lines of each reference or stray line."""
    found: list[list[int]] = []
    for place, role in enumerate(roles):
        if role in ("begin", "stray"):
            found.append([place])
        elif role == "continue":
            found[-1].append(place)
    return found


def train(layouts: Layouts | Paragraphs, count: int, vocabulary: dict[str, int]) -> model.LineModel:
    draft = _train_chain(layouts, count, vocabulary, None)
    return model.LineModel(vocabulary, draft, _train_chain(layouts, count, vocabulary, draft))


def _train_chain(layouts: Layouts | Paragraphs, count: int, vocabulary: dict[str, int], draft: Chain | None) -> Chain:
    """The first chain or, given that, the second, which learns from its drafts of lists that it has not seen."""
    keys, labels = [], []
    while len(keys) < count:
        marked = layouts.draw()[1]
        lines = list(printed_lines(enumerate((text for text, _ in marked), 1)))
        if len(lines) < 2:
            continue
        measured = measure(lines, vocabulary)
        roles = [marked[line.number - 1][1] for line in lines]
        gold = gold_labels(roles, measured["dated"])
        if draft is None:
            keys.append(feature_keys(context(measured), LINE_TEMPLATES))
            labels.append(gold)
        else:
            kept, rows = model.revision_keys(draft, measured)
            keys.append(rows)
            labels.append(gold[kept])
    sequences = model.as_sequences(np.vstack(keys), [0, *accumulate(map(len, keys))])
    return train_chain(
        sequences,
        np.concatenate(labels),
        model.LABELS,
        c1=0.8,
        c2=0.5,
        max_iterations=200,
        min_count=5,
        all_states=True,
    )


def expected_blocks(marked: list[Marked]) -> list[str]:
    texts = [text.lstrip("\f") for text, _ in marked]
    blocks = ("\n".join(texts[place] for place in places) for places in _references([role for _, role in marked]))
    return [without_back_links(block.strip()) for block in blocks]


def held_out(data: Path) -> list[Reference]:
    """References of sources that the model never learns from."""
    rows = citation_rows(data)
    return [reference_of(row) for row in rows if row["set"] not in SHIPPABLE_SETS and row["split"] != "test"]


def _trials(references: list[Reference], lists: int) -> Iterator[tuple[list[str], list[str], list[str]]]:
    """The rows of the table that each list counts in, its lines and its blocks."""
    layouts, paragraphs = Layouts([references], seed=1), Paragraphs([references], seed=1)
    for _ in range(lists):
        kind, marked = layouts.draw()
        yield [kind, "all with line breaks"], [text for text, _ in marked], expected_blocks(marked)
    for _ in range(lists // 5):
        parts = paragraphs.parts()
        if len(wanted := expected_blocks(parts)) > 1:
            yield ["one paragraph, unnumbered"], [" ".join(text for text, _ in parts)], wanted
    for reference in references:
        yield ["one reference alone"], [reference.text], [reference.text]


def evaluate(references: list[Reference], lists: int) -> dict[str, tuple[int, float, float]]:
    """For each layout: its lists, the F1 of blocks that are exactly right, and the share of lists with no error."""
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    for names, lines, wanted in _trials(references, lists):
        if wanted:
            with warnings.catch_warnings(action="ignore", category=EcrfWarning):
                found = [block.text for block in split_list(lines)]
            right = (Counter(found) & Counter(wanted)).total()
            for name in names:
                tallies[name].update(
                    lists=1, whole=int(found == wanted), right=2 * right, blocks=len(found) + len(wanted)
                )
    return {
        kind: (n["lists"], n["right"] / n["blocks"], n["whole"] / n["lists"]) for kind, n in sorted(tallies.items())
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of labelled corpora")
    parser.add_argument("--measure-only", action="store_true", help="keep the shipped models")
    arguments = parser.parse_args()
    if not arguments.measure_only:
        pools = training_pools(arguments.data)
        vocabulary = vocabulary_of(pools[0])
        train(Layouts(pools, seed=0), LISTS, vocabulary).write(model.LINE_MODEL)
        train(Paragraphs(pools[1:], seed=0), PARAGRAPHS, vocabulary).write(model.PARAGRAPH_MODEL)
    for kind, (lists, f1, whole) in evaluate(held_out(arguments.data), 3000).items():
        print(f"| {kind} | {lists:,} | {100 * f1:.1f} | {100 * whole:.1f} |")
