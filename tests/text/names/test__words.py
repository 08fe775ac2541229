import re
from random import Random

import pytest

from ecrf.text.names._words import classify, classify_all, find_word, is_initial
from ecrf.text.names.model import MEMO_SIZE, get_model, use_model
from ecrf.text.names.words import PARTICLES, SUFFIXES

RANDOM = Random(0)
TEXTS = [
    *("".join(RANDOM.choices("AABabÉßЖж森ǅⅣ²1_..-'’\0𐐀", k=RANDOM.randrange(6))) for _ in range(5000)),
    *(spelling for word in sorted(PARTICLES | SUFFIXES) for spelling in (word, word.title(), word.upper())),
]


def is_initial_slowly(word):
    if word.isalpha():
        return len(word) <= 2 and word.isupper()
    if word in SUFFIXES or word == "St." or "'" in word or "’" in word or not word.lstrip("-")[:1].isupper():
        return False
    longest = max(map(len, re.findall(r"[^\W\d_]+", word)), default=9)
    return longest == 1 or (longest == 2 and ("." in word or word.isupper()))


@pytest.mark.parametrize(
    ("attribute", "compute"),
    [
        *(("text", str), ("size", len), ("is_ascii", str.isascii), ("is_alpha", str.isalpha)),
        *(("is_upper", str.isupper), ("is_lower", str.islower), ("is_initial", is_initial_slowly)),
        *(("is_suffix", SUFFIXES.__contains__), ("is_particle", PARTICLES.__contains__)),
        ("is_particle_in_any_case", lambda text: text.lower() in PARTICLES),
        ("has_digit", lambda text: any(map(str.isdigit, text))),
        ("has_stop", lambda text: "." in text),
        ("ends_in_stop", lambda text: text.endswith(".")),
        ("has_inner_capital", lambda text: text[1:] != text[1:].lower()),
        ("is_spelt_out", lambda text: bool(re.fullmatch("[A-ZÀ-Þ][a-zß-ÿ]+", text))),
    ],
)
def test_a_spelling_is_read_as_python_would(attribute, compute):
    assert [text for text in TEXTS if getattr(find_word(text), attribute) != compute(text)] == []


@pytest.mark.parametrize(
    ("word", "start"),
    [
        *(("Nadia", "CG"), ("(Nadia),", "CG"), ("van", "l=-van"), ("Van", "P"), ("of", "l=Oof"), ("J.", "I--")),
        *(("JW", "i-"), ("A.B.Oake", "I--"), ("Jr.", "J--"), ("W3C", "9--"), ("ROY", "T"), ("UNESCO", "U")),
        *(("OpenAI", "M"), ("McColl", "C"), ("Cf.", "."), ("Torfinowski", "C?0"), ("森園健", "C?0")),
        ("Peat-Ministerio", "C-O"),
    ],
)
def test_classes(word, start):
    assert classify(word).startswith(start)


def test_each_word_of_a_text_is_classified():
    assert classify_all(" J.  van\tOake") == ("I--", "l=-van", classify("Oake"))


def test_words_are_forgotten_with_the_model_or_when_there_are_too_many():
    word = find_word("Oake")
    assert find_word("Oake") is word
    use_model(get_model())
    assert find_word("Oake") is not word
    word = find_word("Oake")
    assert not any(is_initial(str(number)) for number in range(MEMO_SIZE))
    assert find_word("Oake") is not word
