"""Tells which common property a name stands for, in many languages, and whether two names say the same."""

from functools import lru_cache

from ecrf.mining.candidates.words import CONNECTORS, read_word_lines, spell_signs, terms
from ecrf.text.units import split_unit

MEASUREMENTS = ("width", "height", "depth", "length", "weight", "size", "dimensions")
_ENGLISH = {word: line[0] for line in read_word_lines("properties.txt") for word in line}
_WHOLE = frozenset(terms("item product overall total article produit producto produto prodotto articolo товара"))


@lru_cache(maxsize=1 << 12)
def find_name_key(name: str) -> tuple[str, ...]:
    """Return a key that the spellings of a name share. It is ("weight",) for "Item weight (kg)" and for "Poids"."""
    words = terms(spell_signs(split_unit(name)[0]))
    if not _WHOLE.isdisjoint(words):
        words = tuple(word for word in words if word not in _WHOLE and word not in CONNECTORS) or words
    return tuple(_ENGLISH.get(word) or (word.removesuffix("s") if len(word) > 3 else word) for word in words)


def find_property(name: str) -> str:
    """Return the English name of the common property that the whole name stands for, or ""."""
    key = find_name_key(name)
    return _ENGLISH.get(key[0], "") if len(key) == 1 else ""
