from itertools import accumulate, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ecrf.extraction._partition import Partition, has_any

# Parts of items, each with two flags.
PARTS = st.lists(st.lists(st.tuples(st.booleans(), st.booleans()), max_size=7), max_size=4)


def lay_out(parts):
    """Return the partition, its two columns of flags, and each item's place in its part with the part's flags."""
    flags = np.array([item for part in parts for item in part], bool).reshape(-1, 2)
    places = [(at, *map(list, zip(*part, strict=True))) for part in parts for at in range(len(part))]
    return Partition(np.array([0, *accumulate(map(len, parts))])), flags[:, 0], flags[:, 1], places


@given(PARTS, st.integers(-3, 3))
def test_items_know_their_part_and_their_neighbours_in_it(parts, offset):
    partition, flags, _, places = lay_out(parts)
    assert partition.ids().tolist() == [number for number, part in enumerate(parts) for _ in part]
    assert partition.edge_codes().tolist() == [1 + (at == 0) + 2 * (at == len(row) - 1) for at, row, _ in places]
    assert partition.shift(flags, offset).tolist() == [
        dict(enumerate(row)).get(at + offset, -1) for at, row, _ in places
    ]


@given(PARTS)
def test_parts_are_divided_before_each_flag(parts):
    partition, flags, _, places = lay_out(parts)
    starts, part_starts = partition.divide(flags)
    assert starts.tolist() == [*(item for item, (at, row, _) in enumerate(places) if row[at] or not at), len(places)]
    assert [end - first for first, end in pairwise(starts[part_starts])] == list(map(len, parts))


@given(PARTS, st.integers(0, 3))
def test_counts_and_shares_of_flags_are_coded(parts, limit):
    partition, flags, others, places = lay_out(parts)
    assert partition.code_counts(flags, limit).tolist() == [
        1 + min(sum(row[:at]), limit) * (limit + 1) + min(sum(row[at + 1 :]), limit) for at, row, _ in places
    ]

    def share(row):
        return 2 if row.count(True) > row.count(False) else int(any(row))

    assert partition.code_shares(flags, others).tolist() == [
        1 + 3 * share([item[0] for item in part]) + share([item[1] for item in part]) for part in parts
    ]


@given(PARTS)
def test_an_item_is_enclosed_from_an_opening_mark_to_the_next_closing_one(parts):
    partition, opened, closed, places = lay_out(parts)
    assert partition.enclosed(opened, closed).tolist() == [
        any(closes[at:]) and any(opens[start] and not any(closes[start:at]) for start in range(at + 1))
        for at, opens, closes in places
    ]


@given(PARTS)
def test_distances_may_be_counted_in_places(parts):
    partition, flags, steps, places = lay_out(parts)
    for ahead in False, True:
        expected = []
        for at, row, row_steps in places:
            found = [other for other in (range(at, len(row)) if ahead else range(at, -1, -1)) if row[other]]
            expected.append(1 + sum(row_steps[min(at, found[0]) + 1 : max(at, found[0]) + 1]) if found else 0)
        assert partition.distances(flags, ahead, steps.cumsum()).tolist() == expected


@given(st.lists(st.lists(st.integers(-(2**63), 2**63 - 1), max_size=4), max_size=3), st.integers(0, 2**40))
def test_hashes_and_tests_of_bits_follow_their_definitions(parts, bits):
    values = np.array([value for part in parts for value in part], np.int64)
    assert Partition(np.array([0, *accumulate(map(len, parts))])).hashes(values).view(np.uint64).tolist() == [
        sum(value * (2 * k + 1) * -0x61C8864680B583EB for k, value in enumerate(part)) % 2**64 for part in parts
    ]
    assert has_any(values, bits).tolist() == [value & bits != 0 for value in values.tolist()]


@pytest.mark.parametrize("starts", [[], [1, 2], [0, 3, 2], [[0, 1], [2, 3]]])
def test_starts_that_do_not_rise_from_zero_are_refused(starts):
    with pytest.raises(ValueError, match="part"):
        Partition(np.array(starts, np.int64))


@pytest.mark.parametrize("shape", [(2,), (4,), (3, 0), (3, 2)])
def test_a_column_of_another_length_than_its_partition_is_refused(shape):
    with pytest.raises(ValueError, match="length"):
        Partition(np.array([0, 3])).count_around(np.ones(shape, bool))
