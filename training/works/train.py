"""Retrain the model that finds the works in a text: python -m training.works DATA"""

import argparse
from bisect import bisect_right
from collections.abc import Callable, Sequence
from itertools import accumulate, groupby, pairwise
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ecrf import Example
from ecrf.crf import Chain, Sequences, train_chain
from ecrf.extraction.features.lexicon import Lexicon
from ecrf.extraction.features.templates import Features, Featuriser
from ecrf.extraction.features.words import YEAR
from ecrf.kinds.citation.works.features import FEATURES, LEXICON_CLASSES
from ecrf.kinds.citation.works.model import CLOSE, INSIDE, MODEL_PATH, ONLY, STATES, Splitter, tokenise
from training.shared.lexicon import load_page_lexicon
from training.shared.rendering import Form, render_citations
from training.shared.sources import read_shippable_citations, read_shippable_lists
from training.works.citing import row_to_example
from training.works.texts import Text, Texts

TEXT_COUNT = 50_000
RENDERED_COUNT = 40_000
WORD_DROPOUT = 0.15  # the share of words that are treated as unknown
MIN_LEVEL = 4  # a word enters the lexicon if it was counted 2 ** (MIN_LEVEL - 1) times in some class
_BATCH_SIZE = 1000
_FORBIDDEN = -40.0  # the weight of a transition that cannot occur
_VARIED_SETS = ("jats-books", "linkedbooks", "scielo")


class Pools(NamedTuple):
    """The references that texts are made of."""

    entries: list[list[Example]]  # Journal articles, which most lists hold, are only one of these pools.
    notes: list[Example]
    short_forms: list[Example]


def load_pools(data: Path) -> Pools:
    """Read the real references, and render others. Those of one list or style stand together."""
    lists = read_shippable_lists(data)
    real = (
        read_shippable_citations(data),
        [row for row in lists if row["set"] in _VARIED_SETS],
        [row for row in lists if row["set"] not in _VARIED_SETS],
    )
    citations = render_citations(data, RENDERED_COUNT, notes=0.2, short_forms=0.1)
    citations.sort(key=lambda citation: citation.example.origin)
    entries, notes, short_forms = (
        [citation.example for citation in citations if citation.form is form]
        for form in (Form.ENTRY, Form.NOTE, Form.SHORT)
    )
    return Pools([*(list(map(row_to_example, rows)) for rows in real), entries, entries], notes, short_forms)


def load_lexicon() -> Lexicon:
    """Return the counts of the common names, title words and places."""
    lexicon = load_page_lexicon().select_classes(LEXICON_CLASSES)
    is_common = (lexicon.levels.max(axis=0) >= MIN_LEVEL) | (lexicon.levels[-1] > 0)
    return Lexicon(LEXICON_CLASSES, lexicon.keys[is_common], np.ascontiguousarray(lexicon.levels[:, is_common]))


def label_words(text: Text, offsets: Sequence[int], are_years: Sequence[bool]) -> list[str]:
    """Return the true state of each word of a text, given an offset within each and whether it is a year."""
    pieces = text.list_pieces()
    ends = list(accumulate(len(piece) for _, (piece, _) in pieces))
    located = (pieces[bisect_right(ends, offset)] for offset in offsets)
    words = ((part, role, is_year) for (part, (_, role)), is_year in zip(located, are_years, strict=True))
    states: list[str] = []
    for _, group in groupby(words, itemgetter(0)):
        _, roles, years = zip(*group, strict=True)
        if roles[0] and states[-1:] == ["prose"]:
            states[-1] = "signal"
        states += _label_citation(roles, years) if roles[0] else ["prose"] * len(roles)
    return states


def _label_citation(roles: Sequence[str], are_years: Sequence[bool]) -> list[str]:
    if len(roles) == 1:
        return ["only"]
    dated = list(accumulate(are_years, max))
    states = [
        f"{role}-dated" if is_dated and role in ("title", "source") else role
        for role, is_dated in zip(roles, dated, strict=True)
    ]
    states[0] = f"open-{roles[0]}" if roles[0] in ("names", "short") else "open-other"
    states[-1] = "close" if dated[-1] or roles[-1] == "short" else "close-undated"
    return states


def train(texts: Texts, count: int, lexicon: Lexicon) -> Splitter:
    """Train a splitter on `count` drawn texts."""
    return Splitter(fit_chain(texts.draw, count, lexicon, FEATURES), lexicon)


def fit_chain(draw: Callable[[], Text], count: int, lexicon: Lexicon, features: Features) -> Chain:
    """Fit a splitter's chain to `count` texts that `draw` gives."""
    featuriser, random = Featuriser(features, features.windows, lexicon), np.random.default_rng(0)
    keys, lengths, states = [], [], []
    for done in range(0, count, _BATCH_SIZE):
        batch = [draw() for _ in range(min(_BATCH_SIZE, count - done))]
        elements = tokenise([text.text for text in batch])
        columns = featuriser.template_columns(elements)
        columns["word"] = columns["word"] * (random.random(len(elements.texts)) >= WORD_DROPOUT)
        keys.append(featuriser.make_sequences(elements, featuriser.add_context(elements, columns)).keys)
        offsets, are_years = elements.middle.tolist(), (columns["form"] == YEAR).tolist()
        for text, (first, end) in zip(batch, pairwise(elements.starts.tolist()), strict=True):
            lengths.append(end - first)
            states += map(STATES.index, label_words(text, offsets[first:end], are_years[first:end]))
    indptr = np.arange(len(states) + 1) * len(features.windows)
    sequences = Sequences(np.cumsum([0, *lengths]), indptr, np.concatenate(keys))
    chain = train_chain(sequences, states, STATES, c1=2.0, c2=1.0, max_iterations=120, min_count=10)
    return _forbid_ill_formed(_round_weights(chain))


def _round_weights(chain: Chain) -> Chain:
    """Round the weights, which drops the smallest and lets the others be compressed."""
    keys, label_ids, weights = chain.to_weights()
    return Chain.from_weights(chain.labels, keys, label_ids, np.round(weights * 64) / 64, chain.transitions)


def _forbid_ill_formed(chain: Chain) -> Chain:
    """Forbid the transitions by which a citation would start without opening, or stop without closing."""
    state = np.arange(len(STATES))
    is_unfinished = np.array([name.startswith("open") for name in STATES]) | (state > ONLY) & (state < CLOSE)
    transitions = np.where(is_unfinished[:, None] == (state >= INSIDE), chain.transitions, np.float32(_FORBIDDEN))
    return Chain.from_arrays(STATES, chain.to_arrays() | {"transitions": transitions})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of labelled corpora")
    data = parser.parse_args().data
    train(Texts(*load_pools(data), seed=0), TEXT_COUNT, load_lexicon()).write(MODEL_PATH)
