import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ecrf.extraction.features._tables import Numbering, SortedKeys, take_clipped, take_columns


@given(st.lists(st.integers(0, 700), max_size=3))
def test_keys_are_numbered_as_a_dict_numbers_them(sizes):
    numbering, numbers = Numbering(), {}
    for size in sizes:
        keys = np.random.default_rng(size).integers(0, 2 * size + 1, size, np.uint64)
        found, firsts = numbering.add(keys)
        assert keys[firsts].tolist() == [key for key in dict.fromkeys(keys.tolist()) if key not in numbers]
        assert found.tolist() == [numbers.setdefault(key, len(numbers)) for key in keys.tolist()]
        assert numbering.count == len(numbers)


@given(st.lists(st.integers(0, 4)), st.integers(0, 3))
def test_columns_are_the_rows_transposed(rows, width):
    table, rows = np.arange(5 * width).reshape(5, width), np.array(rows, np.int64)
    assert np.array_equal(take_columns(table, rows), table[rows].T)


@given(st.sets(st.integers(0, 300)), st.sampled_from([1, 20_000, 14_000_000]))
def test_keys_are_found_where_a_list_finds_them(keys, spacing):
    keys = sorted(keys)
    found = SortedKeys(np.array(keys, np.uint32) * spacing).find(np.arange(302, dtype=np.uint32) * spacing)
    assert found.tolist() == [keys.index(key) if key in keys else len(keys) for key in range(302)]


def test_what_would_be_read_past_an_end_is_refused():
    with pytest.raises(IndexError):
        take_columns(np.zeros((2, 2), np.int64), np.array([2]))


@pytest.mark.parametrize("table_type", [np.int64, np.uint8, bool])
@pytest.mark.parametrize(("shape", "index_type"), [((0,), np.int64), ((50,), np.int64), ((3, 20), np.int16)])
def test_taking_equals_numpys_with_clipping(table_type, shape, index_type):
    random = np.random.default_rng(0)
    table, indices = random.integers(0, 9, 14).astype(table_type)[::2], random.integers(-3, 12, shape, index_type).T
    np.testing.assert_array_equal(take_clipped(table, indices), table.take(indices, mode="clip"), strict=True)
