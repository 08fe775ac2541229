"""Vocabularies in which, as in real text, a word's frequency falls with its rank."""

from collections.abc import Sequence
from itertools import accumulate
from random import Random

_ONSETS = ("", *"bcdfghklmnprstvw", "br", "ch", "cl", "gr", "pl", "pr", "sh", "st", "th", "tr")
_NUCLEI = (*"aeiouaeio", "ea", "io", "ou")
_CODAS = ("", "", "", *"lmnrst", "ng", "nt")
_COMMON = ("of", "for", "the", "and", "a", "in", "on", "with", "to", "systems", "analysis", "data", "networks", "model")


class Zipf:
    """Draws the item of rank r in proportion to 1 / (r + 2) ** exponent."""

    def __init__(self, items: Sequence[str], exponent: float = 1.0) -> None:
        self.items = items
        self._totals = list(accumulate((rank + 2) ** -exponent for rank in range(len(items))))

    def draw(self, random: Random, count: int = 1) -> list[str]:
        return random.choices(self.items, cum_weights=self._totals, k=count)


def invent_words(count: int, random: Random) -> list[str]:
    """Invent distinct words, ordered so that the short ones tend to come first."""
    words: dict[str, None] = {}
    while len(words) < count:
        syllables = [random.choice(_ONSETS) + random.choice(_NUCLEI) for _ in range(random.choice((1, 2, 2, 3, 3, 4)))]
        if len(word := "".join(syllables) + random.choice(_CODAS)) > 2:
            words[word] = None
    return sorted(words, key=lambda word: len(word) + 12 * random.random())


def vocabulary(count: int = 30_000) -> Zipf:
    return Zipf([*_COMMON, *invent_words(count, Random(0))])


def draw_sentence(words: Zipf, random: Random, least: int = 5, most: int = 12) -> str:
    """Draw a capitalised sentence without a full stop."""
    return " ".join(words.draw(random, random.randint(least, most))).capitalize()
