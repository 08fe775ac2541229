"""Chooses a record's CSL type with a fitted linear model, whose recipe is training/item_types.

Each feature has a weight for each type, and the type with the highest sum wins.
"""

import json
from collections.abc import Iterable
from functools import cache, lru_cache, partial
from pathlib import Path

from ecrf.datatypes import Record
from ecrf.kinds.citation.record import type_features as features
from ecrf.kinds.citation.record._scores import Slot, find_best_class

WEIGHTS = Path(__file__).with_name("type_weights.json")
_SHAPE_WITH_REMARK = frozenset({"author", "title", "issued", "year", "note"})


class TypeModel:
    """`weights[slot][feature]` is a text such as "book -4 thesis 31", which leaves out the weights that are zero."""

    def __init__(self, types: list[str], weights: dict[str, dict[str, str]]) -> None:
        self._types = types
        self._slots = {
            slot: Slot(partial(features.describe_word, slot), rows, types, *features.find_extents(slot))
            for slot, rows in weights.items()
            if slot != "shape"
        }
        self._slots["shape"] = Slot(features.describe_shape, weights["shape"], types)

    def choose(self, values: Iterable[features.Value]) -> str:
        """Return the likeliest type of a record with these values."""
        return self._types[find_best_class(self._slots, values, len(self._types))]


def infer_item_type(record: Record, cues: tuple[str, ...] = (), institution: str = "") -> str:
    """Return a record's CSL type.

    `cues` says what the text shows and the record does not: "in" before the container or its editors, an "institution",
    whose name is `institution`, a "code" that became a note, or a "section" in place of pages.
    """
    if not cues and features.is_plain(record):
        return _infer_plain_type(record["container-title"])
    return _load_model().choose(features.list_values(record, cues, institution))


def infer_genre_type(genre: str) -> str:
    """Return the CSL type of a work of which only a remark, such as "PhD thesis", tells the type."""
    return _load_model().choose([("shape", _SHAPE_WITH_REMARK), ("genre", genre)])


@lru_cache(maxsize=4096)  # A list cites the same few journals again and again.
def _infer_plain_type(container: str) -> str:
    return _load_model().choose(features.list_plain_values(container))


@cache
def _load_model() -> TypeModel:
    return TypeModel(**json.loads(WEIGHTS.read_bytes()))
