import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from ecrf.crf import hash_strings
from ecrf.crf._features import FeatureReader, NameTable
from tests.crf.reference import reference_hash


def test_a_name_and_a_value_of_any_lengths_hash_as_their_join():
    letters = "abcdefghijklmnopqrstuvwxyz"
    pairs = [(letters[:name], letters[::-1][:value]) for name in range(20) for value in range(20)]
    reader = FeatureReader(None)
    reader.add_tokens([{name: value} for name, value in pairs])
    assert reader.finish()[2].tolist() == [reference_hash(f"{name}:{value}") for name, value in pairs]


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
