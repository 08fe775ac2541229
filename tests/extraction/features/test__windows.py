import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ecrf.crf._weights import WeightTable
from ecrf.extraction.features._windows import Parts, Scorer, Windows

OUTSIDE = 0x9E3779B97F4A7C15


def slow_key(columns, first, last, t, seed, parts):
    key = seed
    for column, offset in parts:
        value = int(columns[column, t + offset]) if first <= t + offset < last else OUTSIDE
        if value == 0:
            return 0
        key = (key ^ value) * 0xD6E8FEB86659FD93 % 2**64
        key ^= key >> 32
    return key


def compiled(columns, starts, windows):
    parts = sorted({part for window in windows for part in window})
    values = Parts([(columns[column], offset) for column, offset in parts], np.array(starts, np.int64))
    numbers = [list(map(parts.index, window)) for window in windows]
    return values, np.arange(1, len(windows) + 1, dtype=np.uint64), numbers


def run(columns, starts, windows):
    values, seeds, numbers = compiled(columns, starts, windows)
    return Windows(seeds, numbers).keys(values)


WINDOWS = st.lists(st.lists(st.tuples(st.integers(0, 2), st.integers(-7, 7)), max_size=3), max_size=5)


@given(st.lists(st.integers(0, 6), max_size=4), WINDOWS)
def test_keys_equal_those_of_a_plain_loop(lengths, windows):
    starts = np.cumsum([0, *lengths]).tolist()
    columns = np.random.default_rng(0).integers(0, 4, (3, starts[-1])).astype(np.uint64)
    expected = [
        [slow_key(columns, first, first + length, t, seed, parts) for seed, parts in enumerate(windows, 1)]
        for first, length in zip(starts, lengths, strict=False)
        for t in range(first, first + length)
    ]
    assert run(columns, starts, windows).tolist() == expected


@pytest.mark.parametrize("starts", [[0, 5], [-1, 4], [0, 5, 4], []])
def test_sequences_outside_the_columns_are_refused(starts):
    with pytest.raises(ValueError, match="column"):
        run(np.ones((2, 4), np.uint64), starts, [[(0, 0)]])


@pytest.mark.parametrize("part", [-1, 1])
def test_a_part_that_is_not_given_is_refused(part):
    with pytest.raises(ValueError, match="column"):
        Windows(np.ones(1, np.uint64), [[part]]).keys(Parts([(np.ones(4), 0)], np.array([0, 4])))


def weights_of(keys):
    """Three whole numbers for each key, so that sums are exact in any order."""
    return (keys[..., None] % np.array([7, 11, 13], np.uint64)).astype(np.float32)


def table_of(keys):
    keys = np.setdiff1d(keys, np.zeros(1, np.uint64))
    labels = np.tile(np.arange(3, dtype=np.uint16), len(keys))
    return WeightTable(keys, np.full(len(keys), 3, np.uint16), labels, weights_of(keys).ravel(), 3)


@given(st.lists(st.sampled_from([0, 1, 5, 700]), max_size=3), WINDOWS, st.sampled_from([0, 20, 5000]), st.data())
def test_scores_equal_the_sum_over_every_key_however_windows_are_bundled(lengths, windows, kept, data):
    cuts = sorted(data.draw(st.lists(st.integers(0, len(windows)), max_size=3)))
    starts, scorer = np.cumsum([0, *lengths]), None
    batches = [np.random.default_rng(seed).integers(0, 4, (3, starts[-1])) for seed in range(2)]
    keys = [run(columns, starts, windows) for columns in batches]
    for columns, own_keys in zip(batches, keys, strict=True):
        values, seeds, numbers = compiled(columns, starts, windows)
        scorer = scorer or Scorer(seeds, numbers, np.diff([0, *cuts]).tolist(), table_of(keys), 3, kept)
        assert np.array_equal(scorer.scores(values), weights_of(own_keys).sum(axis=1))


def test_a_bundle_is_weighed_once_for_each_value():
    columns, windows = np.array([[1, 2, 1, 2, 1]]), [[(0, 0)]]
    values, seeds, numbers = compiled(columns, [0, 5], windows)
    keys = run(columns, [0, 5], windows)
    scorer = Scorer(seeds, numbers, [1], table_of(keys), 3, 100)
    for _ in range(2):
        assert np.array_equal(scorer.scores(values), weights_of(keys).sum(axis=1))
        assert scorer.used == 1 + 2


def test_weights_for_wider_or_narrower_rows_are_refused():
    with pytest.raises(ValueError, match="labels"):
        Scorer(np.ones(1, np.uint64), [[0]], [1], table_of(np.ones(1, np.uint64)), 20, 100)
