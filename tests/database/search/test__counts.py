from collections import Counter
from random import Random

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from ecrf.database.search import _counts, counts
from tests.database.search.paged import Paged, check_damage


def count_bytes(keys):
    return counts._build_segment(*np.unique(_counts.mix(np.array(keys, np.uint64)), return_counts=True), [])[1]


@given(st.lists(st.lists(st.integers(0, 40) | st.integers(0, 2**64 - 1), min_size=1), max_size=3))
def test_look_up_agrees_with_a_counter(batches):
    wanted = Counter(key for batch in batches for key in batch)
    keys = [*wanted, *range(600)]
    found = _counts.look_up([Paged(count_bytes(batch)) for batch in batches], _counts.mix(np.array(keys, np.uint64)))
    assert found.tolist() == [wanted[key] for key in keys]


def test_counts_stop_at_the_largest_number():
    hashes = _counts.mix(np.array([5], np.uint64))
    full = counts._build_segment(hashes, np.array([1 << 33]), [])[1]
    assert _counts.look_up([Paged(full), Paged(count_bytes([5]))], hashes).tolist() == [2**32 - 1]


def test_damaged_segments_are_refused_or_answered():
    hashes = _counts.mix(np.arange(300, dtype=np.uint64))
    check_damage(count_bytes(range(300)), lambda segments: _counts.look_up(segments, hashes).tolist(), Random(0))
