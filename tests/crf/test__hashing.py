import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ecrf.crf._hashing import FeatureReader, NameTable, hash_strings


def mix(x):
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    x = (x ^ x >> 27) * 0x94D049BB133111EB % 2**64
    return x ^ x >> 31


def reference_hash(text):
    encoded = text.encode("utf-8", "surrogatepass")
    key = (len(encoded) + 1) * 0x9E3779B97F4A7C15 % 2**64
    for offset in range(0, len(encoded) + 1, 8):
        key = mix(key ^ int.from_bytes(encoded[offset : offset + 8], "little"))
    return key or 1


@given(st.lists(st.text(st.characters(), max_size=40)))
def test_keys_follow_the_definition(strings):
    assert hash_strings(strings).tolist() == list(map(reference_hash, strings))


def test_every_length_and_unusual_text():
    strings = ["abcdefghijklmnopqrstuvwxyz0123456789"[:size] for size in range(37)] + [
        "\0",
        "\0\0",
        "\ud800",
        "é" * 999,
    ]
    assert hash_strings(strings).tolist() == list(map(reference_hash, strings))


@pytest.mark.parametrize(
    ("text", "key"),
    [("", 0xE220A8397B1DCDAF), ("word:the", 0x60D665F97B8179F4), ("日本語のテキスト", 0xB91D733C6362B39B)],
)
def test_keys_never_change_because_model_files_hold_them(text, key):
    assert hash_strings([text])[0] == key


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
