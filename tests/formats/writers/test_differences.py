import html
import random
import re

import pytest

from ecrf.formats.writers.differences import find_differences, mark_stretches


def mark_differences(first, second, **options):
    return tuple(map(mark_stretches, find_differences(first, second, **options)))


def marked(first, second, **options):
    return [re.findall("<mark>(.*?)</mark>", side) for side in mark_differences(first, second, **options)]


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("Maternal smoking, and asthma", "Paternal Smoking and Asthma.", [["Maternal"], ["Paternal"]]),
        ("Über reeds in wet, cold fens", "uber reeds", [["in wet, cold fens"], []]),
        ("C++ for farmers", "C for farmers", [["++"], []]),
        ("北方の葦", "南方の葦", [["北"], ["南"]]),
        ("Intake of salt", "In of salt", [["Intake"], ["In"]]),
        ("Reeds", "", [[], []]),
    ],
)
def test_the_words_that_differ_are_marked(first, second, expected):
    assert marked(first, second) == expected


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("Voss, Ida; Hale, Tom", "Voss, I.; Hale, R.", [["Tom"], ["R"]]),
        ("Saugel, B.", "Bodenham, A.", [["Saugel, B"], ["Bodenham, A"]]),
        ("J Fen Ecol 1", "Journal of Fen Ecology 12", [["1"], ["of", "12"]]),
    ],
)
def test_an_abbreviation_need_not_be_marked(first, second, expected):
    assert marked(first, second, may_abbreviate=True) == expected


def test_the_text_is_escaped_and_otherwise_unchanged():
    shuffler = random.Random(1)
    for _ in range(300):
        texts = ["".join(shuffler.choices(["<mark>", "&amp;", " ", "a", "ab", "É", "葦", '"', "-"], k=8)) for _ in "ab"]
        for text, side in zip(texts, mark_differences(*texts, may_abbreviate=True), strict=True):
            bare = re.sub("</?mark>", "", side)
            assert "<" not in bare
            assert html.unescape(bare) == text
