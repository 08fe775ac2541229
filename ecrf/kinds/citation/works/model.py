"""The splitter: a chain CRF that labels each word as the start, the inside or the end of a citation, or as prose."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ecrf.crf import Chain
from ecrf.crf.model_file import read_model, write_model
from ecrf.datatypes import Block
from ecrf.extraction.columnar import make_many
from ecrf.extraction.elements import Elements, tokenise_words
from ecrf.extraction.features.lexicon import Lexicon, lexicon_from_arrays
from ecrf.extraction.features.templates import BatchScorer, Features, Featuriser
from ecrf.kinds.citation.works.features import FEATURES, LEXICON_CLASSES
from ecrf.kinds.citation.works.note_features import NOTE_FEATURES

if TYPE_CHECKING:
    from numpy.typing import NDArray

MODEL_PATH = Path(__file__).with_name("works.ecrf")
NOTE_MODEL_PATH = Path(__file__).with_name("notes.ecrf")

# The states inside a citation say how far it has got, and whether it has had its year, so that the transitions can
# learn when one may end. The names of editors and the details of a reprint look like a new work, and have their own.
STATES = (
    *("prose", "signal"),  # a signal is the last word before a citation
    *("open-names", "open-other", "open-short", "only"),  # a citation's first word; "only" is also its last
    *("names", "title", "title-dated", "editors", "source", "source-dated", "short", "addendum"),
    *("close", "close-undated"),
)
OPEN, ONLY, INSIDE, CLOSE = 2, 5, 6, 14  # the index of the first state of each group; code relies on the order
OPEN_SHORT = STATES.index("open-short")


class Splitter:
    """The chain, with the lexicon that its features use. Threads may share one."""

    def __init__(self, chain: Chain, lexicon: Lexicon, features: Features = FEATURES) -> None:
        self._chain, self.lexicon = chain, lexicon
        self._featuriser = Featuriser(features, features.windows, lexicon)
        self._scorer = BatchScorer(chain, features.windows, ())

    def label(self, elements: Elements) -> tuple[NDArray[np.int32], NDArray[np.float32]]:
        """Return each word's state on the best path, and the probability that a citation starts at it."""
        columns = self._featuriser.add_context(elements, self._featuriser.template_columns(elements))
        scores = self._scorer.score(elements, columns)
        scores[elements.first, INSIDE:] = -np.inf
        path, marginals = self._chain.viterbi(scores, elements.starts), self._chain.marginals(scores, elements.starts)
        return path, marginals[:, OPEN:INSIDE].sum(axis=1)

    def write(self, path: Path) -> None:
        write_model(path, {}, self._chain.to_arrays() | self.lexicon.to_arrays())


def tokenise(texts: Sequence[str]) -> Elements:
    """Cut texts into the words that the splitter labels."""
    return tokenise_words.cut_batch(make_many(Block, len(texts), text=texts))


@cache
def load_splitter(path: Path = MODEL_PATH) -> Splitter:
    """Read a model that `Splitter.write` saved. Each path is read only once."""
    _, arrays = read_model(path)
    return Splitter(Chain.from_arrays(STATES, arrays), lexicon_from_arrays(LEXICON_CLASSES, arrays))


@cache
def load_note_splitter(path: Path = NOTE_MODEL_PATH) -> Splitter:
    """Read the splitter for texts that are known to be notes, and so may well cite nothing. It shares the lexicon."""
    return Splitter(Chain.from_arrays(STATES, read_model(path)[1]), load_splitter().lexicon, NOTE_FEATURES)
