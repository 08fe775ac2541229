import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ecrf._windows import combine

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


def run(columns, starts, windows):
    keys = np.empty((columns.shape[1], len(windows)), np.uint64)
    seeds = np.arange(1, len(windows) + 1, dtype=np.uint64)
    bounds = np.cumsum([0, *map(len, windows)], dtype=np.int64)
    parts = np.array([part for window in windows for part in window], np.int64).reshape(-1, 2)
    combine(columns, np.array(starts, np.int64), seeds, bounds, parts, keys)
    return keys


@given(
    st.lists(st.integers(0, 6), max_size=4),
    st.lists(st.lists(st.tuples(st.integers(0, 2), st.integers(-7, 7)), max_size=3), max_size=5),
)
def test_keys_equal_those_of_a_plain_loop(lengths, windows):
    starts = np.cumsum([0, *lengths]).tolist()
    columns = np.random.default_rng(0).integers(0, 4, (3, starts[-1])).astype(np.uint64)
    expected = [
        [slow_key(columns, first, first + length, t, seed, parts) for seed, parts in enumerate(windows, 1)]
        for first, length in zip(starts, lengths, strict=False)
        for t in range(first, first + length)
    ]
    assert run(columns, starts, windows).tolist() == expected


@pytest.mark.parametrize(("starts", "window"), [([0, 5], [(0, 0)]), ([-1, 4], [(0, 0)]), ([0, 4], [(2, 0)])])
def test_indices_outside_the_arrays_are_refused(starts, window):
    with pytest.raises(ValueError, match="column"):
        run(np.ones((2, 4), np.uint64), starts, [window])
