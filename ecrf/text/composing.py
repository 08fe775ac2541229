"""Composes Unicode text (NFC), and converts offsets between the composed text and the text as it was given.

Some systems write "é" as "e" and an accent, a Hangul syllable as its letters, and "が" as "か" and a mark.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from itertools import accumulate, pairwise
from unicodedata import combining, is_normalized, normalize


def is_composed(text: str) -> bool:
    """Whether `compose` would leave the text as it is."""
    return text.isascii() or is_normalized("NFC", text)


def compose(text: str) -> str:
    """Return the text in Unicode's composed form."""
    return normalize("NFC", text)


class Composition:
    """The composed form of a text, which knows where each of its characters came from."""

    def __init__(self, given: str) -> None:
        self.text = compose(given)
        self._origins = [0]  # for each offset into `text`, that into `given`
        for start, end in pairwise(_find_cluster_edges(given)):
            if end - start == 1 and given[start].isascii():
                self._origins.append(end)
                continue
            # Marks that stay marks are counted from the end. A few characters expand, so there may be too many.
            length, earliest = len(compose(given[start:end])), min(start + 1, end - 1)
            self._origins += (max(earliest, end - left) for left in reversed(range(length)))

    def to_given(self, offset: int) -> int:
        """Convert an offset into the composed text to one into the given text."""
        return self._origins[offset]

    def to_composed(self, offset: int) -> int:
        """Convert an offset into the given text to one into the composed text. Marks stay with their letter."""
        return bisect_left(self._origins, offset)


def cut_as_composed(text: str, cut: Callable[[str], list[str]]) -> list[str]:
    """Cut a text where `cut` cuts its composed form. The pieces of both add up to the whole."""
    if is_composed(text):
        return cut(text)
    composition = Composition(text)
    edges = map(composition.to_given, accumulate(map(len, cut(composition.text)), initial=0))
    return [text[start:end] for start, end in pairwise(edges)]


def _find_cluster_edges(text: str) -> Iterator[int]:
    """Yield the offsets at which the text can be cut without changing how it composes, from 0 to its length."""
    start = 0
    yield start
    for offset, character in enumerate(text[1:], 1):
        if character.isascii() or _opens_cluster(text, start, offset):
            yield (start := offset)
    yield len(text)


def _opens_cluster(text: str, start: int, offset: int) -> bool:
    """Whether the character at `offset` is no mark, and does not join text[start:offset] as a Hangul vowel does."""
    character = text[offset]
    if combining(normalize("NFD", character)[0]):
        return False
    return compose(text[start : offset + 1]) == compose(text[start:offset]) + compose(character)
