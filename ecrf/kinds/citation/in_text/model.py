"""The line model, which labels the lines of a list with two stacked chain CRFs.

The first chain drafts the labels from each line's shape, numbering, indent and wrapping. The second revises them with
further features, which compare each line with the conventions that the draft shows: how the list's other references
begin and end, and whether they are sorted.
"""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ecrf.crf import Chain, Sequences
from ecrf.crf.model_file import read_model, write_model
from ecrf.kinds.citation.in_text._scanning import WordTable
from ecrf.kinds.citation.in_text._templates import WeightRows
from ecrf.kinds.citation.in_text.features import (
    CONVENTION_TEMPLATES,
    LINE_TEMPLATES,
    add_context,
    compile_templates,
    measure_conventions,
)
from ecrf.kinds.citation.in_text.lines import PAGE_BREAK, Line, measure_lines
from ecrf.kinds.citation.in_text.shapes import Column

LINE_MODEL_PATH = Path(__file__).with_name("lines.ecrf")

# A reference's labels say whether its first year is yet to come, on this line or above, so that the transitions
# can learn that a reference seldom ends without a year or runs on into a second.
LABELS = (
    "only",  # a whole reference on one line
    *("first-undated", "first-dated"),
    *("middle-undated", "middle-dated", "middle-after-date"),
    *("last-undated", "last-dated", "last-after-date"),
    "run-on",  # a later line of a paragraph in which references start anywhere
    "stray",  # not a reference, but listed among them
    "heading",
    "prose",
    "furniture",  # a page number, a running head, or a publisher's links
)
# The index of the first label of each group. Code relies on the order: a label below MIDDLE opens a reference, one
# below STRAY is part of a reference, and one above STRAY is set aside.
ONLY, FIRST, MIDDLE, LAST, RUN_ON, STRAY, HEADING, PROSE, FURNITURE = 0, 1, 3, 6, 9, 10, 11, 12, 13

Keys = NDArray[np.uint64]  # [lines][templates]
Scores = NDArray[np.float32]  # [lines][labels]


def build_sequences(keys: Keys, starts: list[int]) -> Sequences:
    """Cut rows of keys into sequences at `starts`, whose last item is the number of rows."""
    return Sequences(np.array(starts), np.arange(len(keys) + 1) * keys.shape[1], keys.ravel())


def join_weights(*chains: Chain) -> WeightRows:
    """Put the chains' weights side by side, so that one look-up of a key serves them all."""
    keys, label_ids, values = zip(*(chain.to_weights() for chain in chains), strict=True)
    labels = np.concatenate([ids.astype(np.int64) + place * len(LABELS) for place, ids in enumerate(label_ids)])
    return WeightRows(np.concatenate(keys), labels, np.concatenate(values), len(chains) * len(LABELS))


def _decode(chain: Chain, scores: Scores) -> Column:
    return chain.viterbi(scores, np.array([0, len(scores)])).astype(np.int64)


def draft_lines(
    draft: Chain, weights: WeightRows, measured: dict[str, Column]
) -> tuple[Column, dict[str, Column], Scores]:
    """Draft the labels, and build the second chain's input from them. The draft's weights come first in `weights`.

    Returns the indices of the lines that the draft does not take for page furniture, all the columns of those lines,
    and their scores by LINE_TEMPLATES.
    """

    def label(measured: dict[str, Column]) -> tuple[dict[str, Column], Scores, Column]:
        columns = add_context(measured)
        scores = compile_templates(LINE_TEMPLATES).score(columns, weights)
        return columns, scores, _decode(draft, scores[:, : len(LABELS)])

    columns, scores, labels = label(measured)
    kept = np.flatnonzero(labels != FURNITURE)
    if not len(kept):
        kept = np.arange(len(labels))
    elif len(kept) < len(labels):  # the lines on both sides of a page break become neighbours
        measured = {name: column[kept] for name, column in measured.items()}
        measured["gap"][np.diff(kept, prepend=-1) > 1] = PAGE_BREAK
        columns, scores, labels = label(measured)
    return kept, columns | measure_conventions(columns, labels < MIDDLE, (labels >= MIDDLE) & (labels < STRAY)), scores


class LineModel:
    """The two chains, and the vocabulary that numbers the words in their features."""

    def __init__(self, vocabulary: Mapping[str, int], draft: Chain, revision: Chain) -> None:
        self.vocabulary, self.draft, self.revision = vocabulary, draft, revision
        self._words, self._weights = WordTable(vocabulary), join_weights(draft, revision)

    def label(self, lines: list[Line]) -> Column:
        """Return each line's label, as an index into LABELS."""
        kept, columns, scores = draft_lines(self.draft, self._weights, measure_lines(lines, self._words))
        scores += compile_templates(CONVENTION_TEMPLATES).score(columns, self._weights)
        labels = np.full(len(lines), FURNITURE)
        labels[kept] = _decode(self.revision, scores[:, len(LABELS) :])
        return labels

    def write(self, path: Path) -> None:
        chains = {"draft": self.draft, "revision": self.revision}
        arrays = {f"{name}.{key}": array for name, chain in chains.items() for key, array in chain.to_arrays().items()}
        write_model(path, {"vocabulary": sorted(self.vocabulary, key=self.vocabulary.__getitem__)}, arrays)


@cache
def load_line_model(path: Path) -> LineModel:
    """Read a model that `LineModel.write` saved. Each path is read only once."""
    metadata, arrays = read_model(path)
    draft, revision = (
        Chain.from_arrays(LABELS, {key.removeprefix(prefix): array for key, array in arrays.items()})
        for prefix in ("draft.", "revision.")
    )
    return LineModel({word: word_id for word_id, word in enumerate(metadata["vocabulary"], 1)}, draft, revision)
