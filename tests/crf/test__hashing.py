import pytest
from hypothesis import given
from hypothesis import strategies as st

from ecrf.crf._hashing import hash_strings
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
