import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ecrf._elements import columns_of, find_keys, lay_out, number_strings


@given(st.lists(st.sampled_from(["a", "b", "cd", ""])))
def test_strings_are_numbered_in_order_of_first_use(strings):
    numbers = {"b": 0}
    found, new = number_strings(strings, numbers)
    assert list(numbers) == ["b", *new] == list(dict.fromkeys(["b", *strings]))
    assert found.tolist() == list(map(list(numbers).index, strings))


@given(st.lists(st.integers(0, 4)), st.integers(0, 3))
def test_columns_are_the_rows_transposed(rows, width):
    table, rows = np.arange(5 * width).reshape(5, width), np.array(rows, np.int64)
    assert np.array_equal(columns_of(table, rows), table[rows].T)


@given(st.sets(st.integers(0, 300)))
def test_keys_are_found_where_a_list_finds_them(keys):
    keys = sorted(keys)
    found = find_keys(np.array(keys, np.uint32), np.arange(302, dtype=np.uint32))
    assert found.tolist() == [keys.index(key) if key in keys else len(keys) for key in range(302)]


def test_what_would_be_read_past_an_end_is_refused():
    with pytest.raises(IndexError):
        columns_of(np.zeros((2, 2), np.int64), np.array([2]))
    with pytest.raises(ValueError, match="gap"):
        lay_out([["", "a"]])
