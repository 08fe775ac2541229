from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ecrf
from ecrf import Block, Span
from ecrf.crf import Chain
from ecrf.extraction.constraints import decode_with_field_counts
from ecrf.kinds.header.kind import HEADER

TEXT = "Jones A. Sugar. Fen Press, 1999."
WORDS = [(0, 5), (6, 7), (9, 14), (16, 19), (20, 25), (27, 31)]


def fields(*constraints, **options):
    result = ecrf.load("citation", **options).extract(Block(TEXT, constraints=constraints))
    return [(span.label, TEXT[span.start : span.end].rstrip(".")) for span in result.spans]


@given(st.sampled_from(["title", "note", "pages"]), st.lists(st.sampled_from(WORDS), min_size=2, max_size=2))
def test_a_forced_span_is_exactly_one_field(label, ends):
    start, end = min(ends)[0], max(ends)[1]
    assert (label, TEXT[start:end]) in fields(Span(label, start, end))


def test_a_forbidden_label_is_absent_and_the_empty_label_leaves_text_out():
    assert ("date", "1999") in fields()
    assert "date" not in dict(fields(Span("date", 0, len(TEXT), 0)))
    assert not any("1999" in text for _, text in fields(Span("", 27, 31)))


def test_a_soft_constraint_counts_as_much_as_it_is_sure():
    assert fields(Span("volume", 27, 31, 0.6)) == fields()
    assert ("volume", "1999") in fields(Span("volume", 27, 31, 1 - 1e-12))


def test_constraints_hold_with_a_database_and_in_workers():
    assert ("note", "Sugar") in fields(("note", 9, 14), database=ecrf.Database(":memory:"))
    blocks = [TEXT, Block(TEXT, constraints=[Span("note", 9, 14)])]
    with ProcessPoolExecutor(1) as executor:
        results = list(ecrf.load("citation").extract_many(blocks, executor=executor))
    assert [(result.number, result.record.get("note")) for result in results] == [(1, None), (2, "Sugar")]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"constraints": [Span("price", 0, 5)]}, "which the model lacks"),
        ({"constraints": [Span("title", 14, 16)]}, "covers no word"),
        ({"constraints": [Span("title", 0, 5), Span("note", 0, 7)]}, "contradicts another"),
    ],
)
def test_a_constraint_that_cannot_be_applied_gets_one_error(options, message):
    with pytest.raises(ecrf.EcrfError, match=message):
        ecrf.load("citation").extract(Block(TEXT, **options))


CHAIN = Chain.from_weights(
    ("O", "S-title"), np.ones(1, np.uint64), np.zeros(1, int), np.ones(1), np.zeros((2, 2), np.float32)
)


@pytest.mark.parametrize(
    ("odds", "single", "required", "expected"),
    [
        ([1, 3, -1], (), (), [1, 1, 0]),
        ([1, 3, -1], ("title",), (), [0, 1, 0]),
        ([-2, -3, -1], ("title",), (), [0, 0, 0]),
        ([-2, -3, -1], (), ("title",), [0, 0, 1]),
        ([-9, -9, -8], (), ("title",), [0, 0, 0]),
    ],
)
def test_each_block_gets_as_many_fields_as_expected(odds, single, required, expected):
    scores = np.array([[0, value] for value in odds * 2], np.float32)
    path = decode_with_field_counts(
        replace(HEADER, unique_labels=single, required_labels=required), CHAIN, scores, np.array([0, 3, 3, 6])
    )
    assert path.tolist() == expected * 2
