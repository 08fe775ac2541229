from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ecrf.crf import _indexing
from tests.crf.reference import random_problem

problems = st.builds(random_problem, st.integers(0, 1000), st.sampled_from([1, 3, 8, 19]), valued=st.booleans())


def occurrences(problem):
    """(token, attribute, value) for each use of an attribute."""
    return [
        (t, problem.ids[use], 1 if problem.values is None else problem.values[use])
        for t, ends in enumerate(pairwise(problem.indptr))
        for use in range(*ends)
    ]


def rows_for_odd_attributes(problem):
    numbers = np.arange(len(problem.keys), dtype=np.int32)
    return np.where(numbers % 2, numbers // 2, -1).astype(np.int32)


@pytest.mark.parametrize("size", [0, 1, 100, 20_000])
def test_keys_are_numbered_in_order_of_first_use(size):
    keys = np.random.default_rng(size).integers(0, size // 2 + 1, size).astype(np.uint64) << np.uint64(40)
    ids, distinct, counts = _indexing.number_keys(keys)
    tally = Counter(key for key in keys.tolist() if key)
    assert distinct.tolist() == [0, *tally]
    assert counts.tolist() == [0, *tally.values()]
    assert distinct[ids].tolist() == keys.tolist()


@given(problems)
def test_seen_pairs(problem):
    kept = rows_for_odd_attributes(problem) >= 0
    offsets, labels = _indexing.list_seen_pairs(
        problem.indptr, problem.ids, problem.label_ids, kept.view(np.uint8), len(problem.labels)
    )
    pairs = [(a, label) for a, (first, end) in enumerate(pairwise(offsets)) for label in labels[first:end]]
    assert pairs == sorted({(a, problem.label_ids[t]) for t, a, _ in occurrences(problem) if kept[a]})


@given(problems)
def test_list_rows(problem):
    row_of = rows_for_odd_attributes(problem)
    expected = [(t, row_of[a], value) for t, a, value in occurrences(problem) if row_of[a] >= 0]
    indptr, rows, values = _indexing.list_rows(problem.indptr, problem.ids, problem.values, row_of, len(expected))
    assert expected == [
        (t, rows[use], 1 if values is None else values[use])
        for t, ends in enumerate(pairwise(indptr))
        for use in range(*ends)
    ]


@given(problems)
def test_list_cells(problem):
    row_of, width = rows_for_odd_attributes(problem), 24
    expected = [
        (t, problem.pair_labels[k], k, value)
        for t, a, value in occurrences(problem)
        if row_of[a] < 0
        for k in range(problem.offsets[a], problem.offsets[a + 1])
    ]
    cell_starts, cells, values = _indexing.list_cells(
        problem.starts, problem.indptr, problem.ids, problem.values, row_of, problem.offsets, problem.pair_labels,
        width, len(expected),
    )  # fmt: skip
    assert expected == [
        (start + cells[use, 1] // width, cells[use, 1] % width, cells[use, 0], 1 if values is None else values[use])
        for start, ends in zip(problem.starts[:-1], pairwise(cell_starts), strict=True)
        for use in range(*ends)
    ]
