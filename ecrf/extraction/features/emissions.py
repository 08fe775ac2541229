"""Emission features for kinds that look for people's names on a page.

An element's emission, in the extraction paper, is how often its word has been seen under each label. Here the counts
come from the model's lexicon. `evidence/emission.py` takes them from a database instead.
"""

import numpy as np

from ecrf.extraction.features import words
from ecrf.extraction.features.context import bucket
from ecrf.extraction.features.lexicon import Lexicon
from ecrf.extraction.features.templates import Columns

NAME_CLASSES = ("given", "family", "title", "place")


class NameEmissions:
    """The lexicon's levels [N] for each element's word: as a given name, a family name, a title word and a place.

    It reads the columns `word`, `form` and `characters`.
    """

    def __init__(self, columns: Columns, lexicon: Lexicon) -> None:
        levels = lexicon.look_up(columns["word"], NAME_CLASSES).astype(np.int64)
        self.given, self.family, self.title, self.place = levels
        self.name = np.maximum(self.given, self.family)
        self.is_word = (columns["form"] < words.LINK) & (columns["characters"] > 1)  # of two letters or more
        self.is_capitalised = self.is_word & (columns["form"] != words.LOWER)

    def to_columns(self, level_buckets: np.ndarray) -> Columns:
        """Return `as_name`, which joins the levels as a given and a family name, and `as_text`, of the other two."""
        given, family, title = (bucket(level_buckets, levels) for levels in (self.given, self.family, self.title))
        return {
            "as_name": self.is_word * (1 + given * 5 + family),
            "as_text": self.is_word * (1 + title * 3 + np.minimum(self.place, 2)),
        }
