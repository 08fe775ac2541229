"""The file of the model of names, which is read when a list first needs it."""

import json
from collections.abc import Callable, Hashable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar
from zlib import crc32, decompress

from ecrf.text._hashed import Weights
from ecrf.text.names._lexicon import Lexicon

PATH = Path(__file__).with_name("model.bin")
N_BUCKETS, N_LETTER_WEIGHTS = 1 << 13, 1 << 15
LETTER_SCALE = 32  # a letter weight is stored as this many times its log-odds
MEMO_SIZE = 1 << 16

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")


class NameModel:
    """A lexicon of words' classes, and the weights of the judgements that are made from them.

    The file holds, little-endian: the size of the weights; the weights as deflated JSON; the letter weights; where
    each bucket of the lexicon starts; each word's 16-bit key, sorted within its bucket; and each word's class.
    """

    def __init__(self, data: bytes) -> None:
        letters = 4 + int.from_bytes(data[:4], "little")
        starts = letters + N_LETTER_WEIGHTS
        keys = starts + 4 * (N_BUCKETS + 1)
        weights = json.loads(decompress(data[4:letters]))
        codes = keys + 2 * int.from_bytes(data[keys - 4 : keys], "little")
        tables = data[letters:starts], data[starts:keys], data[keys:codes], data[codes:]
        self.lexicon = Lexicon(*tables, weights["classes"])
        self.moves: list[list[float]] = weights.get("moves", [])
        # The recipe uses a model before all of its judgements are fitted.
        self.middle, self.start, self.inside, self.reading = (
            Weights(weights.get(judgement, {})) for judgement in ("middle", "start", "inside", "reading")
        )


def hash_word(word: bytes) -> tuple[int, int]:
    """Return a word's bucket in the lexicon, and its key there."""
    code = crc32(word)
    return code % N_BUCKETS, code >> 16


def hash_letters(word: bytes) -> list[int]:
    """Return the places of the weights of a word's runs of four letters, and of its last two and four."""
    word = b"^%b$" % word[-30:]
    places = [crc32(word[i : i + 4]) % N_LETTER_WEIGHTS for i in range(len(word) - 3)]
    return [*places, crc32(word[-3:]) % N_LETTER_WEIGHTS, crc32(word[-5:]) % N_LETTER_WEIGHTS]


_replacement: list[NameModel] = []
_memos: list[dict[Any, Any]] = []


@cache
def get_model() -> NameModel:
    """Return the model in use: the shipped one, unless the recipe has set another."""
    return _replacement[0] if _replacement else NameModel(PATH.read_bytes())


def use_model(model: NameModel) -> None:
    """Replace the model, and forget what was computed with the last. The recipe fits each stage on the one before."""
    _replacement[:] = [model]
    get_model.cache_clear()
    for memo in _memos:
        memo.clear()


def tie_to_model(memo: dict[Key, Value]) -> dict[Key, Value]:
    """Return a cache, after arranging that it is emptied whenever the model is replaced."""
    _memos.append(memo)
    return memo


def remember(function: Callable[[Key], Value], size: int = MEMO_SIZE) -> Callable[[Key], Value]:
    """Cache a function of the model. A hit costs one dictionary look-up, half as much as with `lru_cache`."""

    class Memo(dict[Any, Any]):
        def __missing__(self, key: Key) -> Value:
            if len(self) >= size:
                self.clear()
            value = self[key] = function(key)
            return value

    return tie_to_model(Memo()).__getitem__
