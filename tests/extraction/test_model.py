import random

import pytest

from ecrf.datatypes import Block
from ecrf.extraction.elements import gather_elements, tokenise_words
from ecrf.extraction.model import _MAY_EXTEND, extend_span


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
    ends = [(blocks[block].text, end) for block, end in zip(elements.block, elements.end.tolist(), strict=True)]
    passed_over = [(text, end) for text, end in ends if not _MAY_EXTEND.match(text, end)]
    assert 0 < len(passed_over) < len(ends)
    for text, end in passed_over:
        assert extend_span(text, 0, end) == end
