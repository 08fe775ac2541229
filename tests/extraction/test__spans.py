import random
from itertools import pairwise
from unicodedata import normalize

import numpy as np
import pytest

from ecrf.datatypes import Block, Span
from ecrf.extraction._spans import extend_span, make_spans
from ecrf.extraction.elements import tokenise_words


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


def extend_slowly(text, start, end):
    def is_unclosed(mark):
        pairs = ["()", "[]", "“”", "«»", "（）", "［］"]
        return any(
            mark == close and text[start:end].count(open) > text[start:end].count(close) for open, close in pairs
        )

    for mark in text[end : end + 4]:
        before = normalize("NFC", text[start:end])
        is_initial = before[-1].isupper() and not before[-2:-1].isalnum()
        if not (
            is_initial or is_unclosed(text[end + 1 : end + 2])
            if mark == "."
            else mark in "?!+%？！" or is_unclosed(mark)
        ):
            break
        end += 1
    return end


def test_spans_equal_those_of_a_plain_loop():
    rng = random.Random(0)
    pieces = [*"..  aJÉ7?%+()[]“”«»（）😀", "E\u0301", "\ud800", "Peat"]
    texts = ["".join(rng.choices(pieces, k=rng.randrange(16))) for _ in range(1000)]
    elements = tokenise_words.cut_batch(list(map(Block, texts)))
    begins = elements.begin[np.maximum(elements.index - 1, elements.first)]  # Each field has two words.
    bounds, ids, confidences = elements.starts.tolist(), elements.index % 2, 1 / (elements.index + 1)
    found = make_spans(texts, bounds, ["a", "b"], ids, begins, elements.end, confidences)
    for text, spans, (first, stop) in zip(texts, found, pairwise(bounds), strict=True):
        assert {type(span) for span in spans} <= {Span}
        limits = [*begins[first + 1 : stop], len(text)]
        assert list(spans) == [
            ("ab"[k % 2], begins[k], min(extend_slowly(text, begins[k], elements.end[k]), limit), confidences[k])
            for k, limit in zip(range(first, stop), limits, strict=False)
        ]
    for text, begin, end in zip([texts[block] for block in elements.block], begins, elements.end, strict=True):
        assert extend_span(text, begin, end) == extend_slowly(text, begin, end)


@pytest.mark.parametrize(("bounds", "label"), [([0], 0), ([0, 2], 0), ([-1, 1], 0), ([0, 1], 1)])
def test_fields_outside_their_arrays_are_refused(bounds, label):
    with pytest.raises(ValueError, match="arrays"):
        make_spans(["ab"], bounds, ["a"], np.array([label]), np.array([0]), np.array([1]), np.ones(1))
