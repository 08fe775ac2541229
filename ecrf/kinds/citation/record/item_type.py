"""Chooses a record's CSL type with a fitted linear model, whose recipe is training/item_types.

Each feature has a weight for each type, and the type with the highest sum wins. The weights of one feature are packed
side by side in one integer, so that adding integers scores all the types at once. A word is packed at first sight.
"""

import json
from collections.abc import Callable, Iterable
from functools import cache, lru_cache, partial
from pathlib import Path
from struct import Struct
from typing import Any

from ecrf.datatypes import Record
from ecrf.kinds.citation.record import type_features as features

WEIGHTS = Path(__file__).with_name("type_weights.json")
_LANE_BITS = 32
_MEMO_SIZE = 1 << 14


class _Memo(dict[Any, int]):
    """The packed scores of words, shapes or rows of weights, each computed at its first look-up."""

    def __init__(self, compute: Callable[[Any], int]) -> None:
        self._compute = compute

    def __missing__(self, key: Any) -> int:
        if len(self) >= _MEMO_SIZE:
            self.clear()
        score = self[key] = self._compute(key)
        return score


class TypeModel:
    """`weights[slot][feature]` is a text such as "book -4 thesis 31", which leaves out the weights that are zero."""

    def __init__(self, types: list[str], weights: dict[str, dict[str, str]]) -> None:
        self._types, self._weights = types, weights
        self._shifts = {name: index * _LANE_BITS for index, name in enumerate(types)}
        self._unpack = Struct(f"<{len(types)}I").unpack
        # Each lane starts half full, so that a negative sum borrows nothing from the next.
        self._zero = sum(1 << (shift + _LANE_BITS - 1) for shift in self._shifts.values())
        self._shapes = _Memo(lambda shape: self._add_up("shape", features.describe_shape(shape)))
        self._words = {slot: _Memo(partial(self._pack_word, slot)).__getitem__ for slot in weights}
        self._rows = _Memo(self._pack_row).__getitem__

    def choose(self, shape: tuple[str, ...], slots: Iterable[tuple[str, list[str]]]) -> str:
        """Return the likeliest type of a record with this shape and these words."""
        total = self._zero + self._shapes[shape]
        for slot, words in slots:
            total = sum(map(self._words[slot], words), total)
        scores = self._unpack(total.to_bytes(len(self._types) * _LANE_BITS // 8, "little"))
        return self._types[scores.index(max(scores))]

    def _pack_word(self, slot: str, word: str) -> int:
        return self._add_up(slot, features.describe_word(word, slot))

    def _add_up(self, slot: str, names: list[str]) -> int:
        return sum(map(self._rows, filter(None, map(self._weights[slot].get, names))))

    def _pack_row(self, row: str) -> int:
        cells = row.split()
        return sum(int(weight) << self._shifts[name] for name, weight in zip(cells[::2], cells[1::2], strict=True))


def infer_item_type(record: Record, cues: tuple[str, ...] = (), institution: str = "") -> str:
    """Return a record's CSL type.

    `cues` says what the text shows and the record does not: "in" before the container or its editors, an "institution",
    whose name is `institution`, a "code" that became a note, or a "section" in place of pages.
    """
    if not cues and features.is_plain(record):
        return _infer_plain_type(record["container-title"])
    return _load_model().choose(features.find_shape(record, cues), features.list_words(record, institution))


def infer_genre_type(genre: str) -> str:
    """Return the CSL type of a work of which only a remark, such as "PhD thesis", tells the type."""
    return _load_model().choose(("author", "title", "issued", "year", "note"), [("genre", features.split_words(genre))])


@lru_cache(maxsize=4096)  # A list cites the same few journals again and again.
def _infer_plain_type(container: str) -> str:
    return _load_model().choose(*features.describe_plain(container))


@cache
def _load_model() -> TypeModel:
    return TypeModel(**json.loads(WEIGHTS.read_bytes()))
