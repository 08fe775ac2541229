"""The model of notes: a chain CRF that labels each row as the start of a note, a later row of one, or other text."""

from functools import cache
from pathlib import Path

import numpy as np

from ecrf.crf import Chain
from ecrf.crf.model_file import read_model
from ecrf.kinds.citation.in_text.model import Keys, build_sequences

MODEL_PATH = Path(__file__).with_name("notes.ecrf")

# A "carried" row continues a footnote of an earlier column or page. Each has its own label, so that it needs no mark.
LABELS = ("text", "footnote", "endnote", "footnote-rest", "endnote-rest", "carried")
TEXT, FOOTNOTE, ENDNOTE, FOOTNOTE_REST, ENDNOTE_REST, CARRIED = range(len(LABELS))


def label_rows(keys: Keys, chain: Chain) -> list[int]:
    """Return the label of each row that has these feature keys, as an index into LABELS."""
    sequences = build_sequences(keys, [0, len(keys)])
    return list(map(int, np.asarray(chain.viterbi(chain.scores(sequences), sequences.starts))))


@cache
def load_chain(path: Path = MODEL_PATH) -> Chain:
    """Read the model's file. Each path is read only once."""
    return Chain.from_arrays(LABELS, read_model(path)[1])
