import pytest
from hypothesis import given
from hypothesis import strategies as st

from ecrf.crf._hashing import hash_strings, to_column
from tests.crf.reference import reference_hash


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


@pytest.mark.parametrize("size", [1023, 1024, 1025, 5000])
def test_long_strings_and_bytes_from_a_generator(size):
    text = "x" * size
    assert hash_strings(name for name in (text, text.encode())).tolist() == [reference_hash(text)] * 2


@given(st.lists(st.text(max_size=3) | st.booleans() | st.integers(-(2**63), 2**63 - 1)))
def test_a_column_keeps_integers_and_hashes_all_strings_but_the_empty_one(values):
    expected = [(reference_hash(value) if value else 0) if isinstance(value, str) else value for value in values]
    assert [value % 2**64 for value in to_column(iter(values)).tolist()] == [value % 2**64 for value in expected]
