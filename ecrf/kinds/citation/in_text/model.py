"""The line model: a chain CRF drafts each line's role, and a second revises it by the habits that the draft shows."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ecrf.crf import Chain, Sequences
from ecrf.crf.model_file import read_model, write_model
from ecrf.kinds.citation.in_text.features import HABIT_TEMPLATES, LINE_TEMPLATES, context, feature_keys, habits
from ecrf.kinds.citation.in_text.lines import PAGE_BREAK, Line, measure
from ecrf.kinds.citation.in_text.shapes import Column

LINE_MODEL = Path(__file__).with_name("lines.ecrf")
PARAGRAPH_MODEL = Path(__file__).with_name("paragraphs.ecrf")  # its "lines" are the pieces of one long line

# A reference's labels say whether its first year is yet to come, on this line or above, so that the transitions
# can learn that a reference seldom ends without a year or runs on into a second.
LABELS = (
    "only",
    *("first-undated", "first-dated"),
    *("middle-undated", "middle-dated", "middle-after-date"),
    *("last-undated", "last-dated", "last-after-date"),
    "stray",  # no citation, but listed among them
    "heading",
    "prose",
    "furniture",  # a page number or a running head
)
ONLY, FIRST, MIDDLE, LAST, STRAY, HEADING, PROSE, FURNITURE = 0, 1, 3, 6, 9, 10, 11, 12

Keys = NDArray[np.uint64]  # [lines][templates]


def as_sequences(keys: Keys, starts: list[int]) -> Sequences:
    """Rows of keys, cut into sequences at `starts`, which ends with the number of rows."""
    return Sequences(np.array(starts), np.arange(len(keys) + 1) * keys.shape[1], keys.ravel())


def _decode(chain: Chain, keys: Keys) -> Column:
    sequences = as_sequences(keys, [0, len(keys)])
    return np.asarray(chain.viterbi(chain.scores(sequences), sequences.starts), np.int64)


def revision_keys(draft: Chain, measured: dict[str, Column]) -> tuple[Column, Keys]:
    """The lines that the draft does not take for page furniture, and their features for the second chain."""
    columns = context(measured)
    keys = feature_keys(columns, LINE_TEMPLATES)
    labels = _decode(draft, keys)
    kept = np.flatnonzero(labels != FURNITURE)
    if not len(kept):
        kept = np.arange(len(labels))
    elif len(kept) < len(labels):  # the lines on both sides of a page break become neighbours
        measured = {name: column[kept] for name, column in measured.items()}
        measured["gap"][np.diff(kept, prepend=-1) > 1] = PAGE_BREAK
        columns = context(measured)
        keys = feature_keys(columns, LINE_TEMPLATES)
        labels = _decode(draft, keys)
    columns |= habits(columns, labels < MIDDLE, (labels >= MIDDLE) & (labels < STRAY))
    return kept, np.hstack([keys, feature_keys(columns, HABIT_TEMPLATES)])


@dataclass(frozen=True, slots=True)
class LineModel:
    vocabulary: Mapping[str, int]
    draft: Chain
    revision: Chain

    def label(self, lines: list[Line]) -> Column:
        """Each line's index in LABELS."""
        kept, keys = revision_keys(self.draft, measure(lines, self.vocabulary))
        labels = np.full(len(lines), FURNITURE)
        labels[kept] = _decode(self.revision, keys)
        return labels

    def write(self, path: Path) -> None:
        chains = {"draft": self.draft, "revision": self.revision}
        arrays = {f"{name}.{key}": array for name, chain in chains.items() for key, array in chain.to_arrays().items()}
        write_model(path, {"vocabulary": sorted(self.vocabulary, key=self.vocabulary.__getitem__)}, arrays)


@cache
def shipped_model(path: Path) -> LineModel:
    metadata, arrays = read_model(path)
    draft, revision = (
        Chain.from_arrays(LABELS, {key.removeprefix(prefix): array for key, array in arrays.items()})
        for prefix in ("draft.", "revision.")
    )
    return LineModel({word: place for place, word in enumerate(metadata["vocabulary"], 1)}, draft, revision)
