import random
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ecrf.text import typography
from ecrf.text._strings import SortedLines, Substrings, is_surely_mended, join_words, tidy_spaces

REPLACEMENTS = {ord("é"): "e", ord("æ"): "ae", ord("–"): " ", 0x301: "", ord("𠀀"): "𠀀", 0xD800: " "}


@settings(max_examples=300)
@given(st.lists(st.sampled_from([*"aZ09 ,\0\n@[`{", *map(chr, REPLACEMENTS)])).map("".join))
def test_words_are_joined_as_translating_and_splitting_would(text):
    table = {code: chr(code).lower() if chr(code).isalnum() else " " for code in range(128)} | REPLACEMENTS
    assert join_words(text, REPLACEMENTS) == " ".join(text.translate(table).split())


def test_a_long_replacement_is_refused():
    with pytest.raises(ValueError, match="too long"):
        join_words("é", {ord("é"): "acute"})


@settings(max_examples=300)
@given(st.lists(st.text("ab/é", min_size=1, max_size=3), max_size=64), st.lists(st.sampled_from("ab/éè\0\ud800")))
def test_substrings_are_found_as_by_in(substrings, characters):
    text = "".join(characters)
    assert Substrings(*substrings).occur_in(text) == any(substring in text for substring in substrings)


@pytest.mark.parametrize("substrings", [[""], ["a" * 17], ["a"] * 65])
def test_substrings_that_do_not_fit_are_refused(substrings):
    with pytest.raises(ValueError, match="substrings"):
        Substrings(*substrings)


def test_mending_changes_no_text_that_is_surely_mended(monkeypatch):
    monkeypatch.setattr(typography, "is_surely_mended", lambda text: False)
    forms = ("{0}", "a{0}e", "1{0} 2", "pre{0} war", "a {0}e", "{0}{0}")
    texts = [form.format(chr(code)) for code in (*range(0x600), *range(0x2000, 0x2070)) for form in forms]
    sure = list(filter(is_surely_mended, texts))
    assert "aée" in sure
    assert list(map(typography.mend, sure)) == sure


@given(st.sets(st.text("ab-é𠀀", max_size=3)), st.text("ab-é𠀀\n", max_size=3))
def test_sorted_lines_are_searched_as_a_set_would_be(lines, text):
    found = SortedLines("".join(f"{line}\n" for line in sorted(lines)).encode())
    assert all(line in found for line in lines)
    assert (text in found) == (text in lines)


def test_a_last_line_without_an_end_is_refused():
    with pytest.raises(ValueError, match="no end"):
        SortedLines(b"a\nb")


def test_every_line_of_the_list_of_words_is_found():
    words = Path(typography.__file__).with_name("hyphens.txt").read_text(encoding="utf-8").split()
    assert all(word in typography.known_words() for word in words)


def test_only_characters_that_need_no_care_pass():
    passed = "".join(chr(code) for code in range(0x3100) if tidy_spaces(chr(code)))
    assert set("azé’β≥я") <= set(passed)
    assert passed.isprintable()
    assert unicodedata.is_normalized("NFC", passed)
    assert not any(map(unicodedata.combining, passed))


def test_spaces_are_tidied_as_by_splitting():
    rng = random.Random(0)
    for _ in range(2000):
        text = "".join(rng.choices("aaaaé   \t\n\xa0\u2009", k=rng.randrange(40)))
        assert tidy_spaces(text) == " ".join(text.split())
        assert tidy_spaces(text + rng.choice("\0\x1b\u0301\ufeff\ud800")) is None


def test_a_subclass_becomes_a_plain_string():
    assert type(tidy_spaces(type("Number", (str,), {})("12"))) is str
