import random
import re
from unicodedata import normalize

from ecrf.text.composing import Composition, cut_as_composed

# Accents in and out of order, Hangul, kana, two-part Indic vowels, and characters that composing replaces or expands.
PARTS = [*"ae É.ệ한글がパかொ\u212b\u095b\u0f73\u0344\u2260", "\u0301", "\u0323", "\u3099", "\u1100", "\u1161", "\u11a8"]


def random_texts():
    chance = random.Random(0)
    for _ in range(2000):
        yield "".join(normalize("NFD", c) if chance.random() < 0.7 else c for c in chance.choices(PARTS, k=8))


def test_offsets_run_from_end_to_end_and_keep_each_word_whole():
    for given in random_texts():
        composition = Composition(given)
        offsets = list(map(composition.to_given, range(len(composition.text) + 1)))
        assert offsets == sorted(offsets)
        assert (offsets[0], offsets[-1]) == (0, len(given))
        pieces = cut_as_composed(given, re.compile("( )").split)
        assert pieces == re.split("( )", given)


def test_offsets_convert_both_ways():
    composition = Composition(normalize("NFD", "É. 한が"))
    assert [composition.to_given(offset) for offset in range(6)] == [0, 2, 3, 4, 7, 9]
    assert [composition.to_composed(offset) for offset in range(10)] == [0, 1, 1, 2, 3, 4, 4, 4, 5, 5]
