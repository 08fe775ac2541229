import random

import pytest

from ecrf.datatypes import Block
from ecrf.extraction.elements import gather_elements, tokenise_words
from ecrf.extraction.model import _find_extensible, extend_span


@pytest.mark.parametrize(
    ("span", "rest", "taken"),
    [
        ("Smith, J", ". (2001)", "."),
        ("A title", ". In", ""),
        ("Does it matter", "?” Next", "?"),
        ("Holloway (Eds", ".), Work", ".)"),
        ("2001", "). Next", ""),
        ("Tuning “best effort", "”, in", "”"),
        ("Programming in C", "++. Addison", "++"),
    ],
)
def test_a_span_takes_in_its_trailing_punctuation(span, rest, taken):
    text = f"({span}{rest}"
    assert text[1 : extend_span(text, 1, 1 + len(span))] == span + taken


def test_no_span_that_can_grow_is_passed_over():
    rng = random.Random(0)
    pieces = [*"..  aJÉ7?%+()[]“”«»（）😀", "E\u0301", "\ud800", "Peat"]
    blocks = [Block("".join(rng.choices(pieces, k=12))) for _ in range(1000)]
    elements = gather_elements(blocks, map(tokenise_words, blocks))
    extensible = set(_find_extensible(elements, elements.first, elements.index + 1))
    assert 0 < len(extensible) < len(elements.texts)
    for index in set(elements.index.tolist()) - extensible:
        end = int(elements.end[index])
        assert extend_span(blocks[elements.block[index]].text, 0, end) == end
