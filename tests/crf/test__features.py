from string import ascii_lowercase

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ecrf.crf import hash_strings
from ecrf.crf._buffers import NameTable
from ecrf.crf._features import FeatureReader
from tests.crf.reference import reference_hash


def read_keys(tokens):
    reader = FeatureReader(None)
    reader.add_tokens(tokens)
    return reader.finish()[2].tolist()


@pytest.mark.parametrize("letters", [ascii_lowercase, "é" + ascii_lowercase])
def test_parts_of_any_lengths_hash_as_their_join(letters):
    names, values = [letters[:size] for size in range(20)], [letters[:size][::-1] for size in range(20)]
    tokens = [dict.fromkeys(names, value) for value in values]
    expected = [reference_hash(f"{name}:{value}") for value in values for name in names]
    assert read_keys(tokens) == read_keys(tokens) == expected  # The second time, the names are remembered.
    assert read_keys([names, dict.fromkeys(names, True)]) == 2 * list(map(reference_hash, names))
    for outer in names[:9]:
        assert read_keys([{outer: tokens[11]}, {outer: names}]) == [
            *(reference_hash(f"{outer}:{name}:{values[11]}") for name in names),
            *(reference_hash(f"{outer}:{name}") for name in names),
        ]


@pytest.mark.parametrize("size", [30, 100, 1024, 3000])
def test_texts_that_overflow_the_scratch_space_keep_their_order(size):
    names = [f"{number}" + "ж" * size for number in range(70)]
    assert read_keys([names]) == hash_strings(names).tolist()
    assert read_keys([dict.fromkeys(names, "я")]) == hash_strings([f"{name}:я" for name in names]).tolist()


def test_a_long_vector_keeps_its_order_around_names_and_zeros():
    items = [*(float(number % 3) for number in range(100)), "name", *[0.5] * 40]
    names = [item if item == "name" else str(index) for index, item in enumerate(items) if item]
    assert read_keys([items, tuple(items)]) == 2 * hash_strings(names).tolist()


def test_a_new_name_at_a_freed_address_has_its_own_key():
    def tokens():
        for number in range(5000):
            name = f"name {number:04}"
            yield {name: "x"}

    assert read_keys(tokens()) == hash_strings([f"name {number:04}:x" for number in range(5000)]).tolist()


def test_names_are_kept_while_the_table_grows():
    names, table = [f"name {number}" * (number % 4 + 1) for number in range(5000)], NameTable()
    reader = FeatureReader(table)
    reader.add_tokens([names, names[::-1]])
    starts, indptr, numbers, values = reader.finish()
    keys, counts = table.keys_and_counts()
    assert (starts.tolist(), indptr.tolist(), values) == ([0, 2], [0, 5000, 10000], None)
    assert numbers.tolist() == [*range(1, 5001), *range(5000, 0, -1)]
    assert (keys.tolist(), counts.tolist()) == ([0, *hash_strings(names)], [0] + [2] * 5000)
    text, lengths = table.names_of(hash_strings([*names, "never read"]))
    assert text.tobytes().decode() == "".join(names)
    assert lengths.tolist() == [*map(len, names), 0]


@given(st.lists(st.sampled_from([1.0, 1.0, 1.0, 0.0, -2.5]), min_size=1))
def test_values_stay_beside_their_keys(numbers):
    reader = FeatureReader(None)
    reader.add_tokens({"x": number} for number in numbers)
    values = reader.finish()[3]
    assert values is None if set(numbers) == {1} else np.array_equal(values, numbers)
