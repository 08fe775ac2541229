import sqlite3
from collections import Counter
from contextlib import closing

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from ecrf.database.search.counts import Counts
from ecrf.database.search.segments import create_tables

KEYS = st.integers(0, 30) | st.integers(0, 2**64 - 1)


@given(st.lists(st.tuples(st.lists(KEYS, max_size=40), st.booleans()), max_size=12))
def test_counts_agree_with_a_counter_through_merges_and_rollbacks(steps):
    with closing(sqlite3.connect(":memory:")) as connection:
        create_tables(connection)
        counts, wanted = Counts(connection, "terms"), Counter()
        asked = [0, *(key for keys, _ in steps for key in keys)]
        for keys, kept in steps:
            counts.add(np.array(keys, np.uint64))
            if kept:
                connection.commit()
                wanted.update(keys)
            else:
                connection.rollback()
                counts.refresh()
            for reader in counts, Counts(connection, "terms"):
                assert reader.look_up(np.array(asked, np.uint64)).tolist() == [wanted[key] for key in asked]
        assert not Counts(connection, "others").look_up(np.array(asked, np.uint64)).any()


def test_keys_may_be_many_strided_or_none():
    with closing(sqlite3.connect(":memory:")) as connection:
        create_tables(connection)
        keys = np.arange(30_000, dtype=np.uint64)
        for step in 1, 2, 3:
            Counts(connection, "terms").add(keys[::step])
        counts = Counts(connection, "terms")
        assert np.array_equal(counts.look_up(keys[::-1])[::-1], 1 + (keys % 2 == 0) + (keys % 3 == 0))
        assert counts.look_up(keys[:0]).tolist() == []
