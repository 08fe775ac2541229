import struct
from collections import Counter

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from ecrf.database.search._sorted import build_directory, merge_counts

MOST = 2**32 - 1
COUNTS = st.dictionaries(st.integers(0, 9) | st.integers(0, 2**64 - 1), st.integers(1, MOST) | st.just(MOST))


def pack(counts):
    return np.frombuffer(b"".join(struct.pack("<QI", key, min(counts[key], MOST)) for key in sorted(counts)), np.uint8)


@given(COUNTS, COUNTS)
def test_merging_adds_counts(first, second):
    assert merge_counts(pack(first), pack(second)).tobytes() == pack(Counter(first) + Counter(second)).tobytes()


@given(COUNTS, st.integers(1, 6))
def test_a_directory_counts_the_hashes_before_each_bucket(counts, bits):
    wanted = [sum(key >> (64 - bits) < bucket for key in counts) for bucket in range(2**bits + 1)]
    assert build_directory(pack(counts), 12, bits).tolist() == wanted
