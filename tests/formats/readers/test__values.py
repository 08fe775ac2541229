import random
import unicodedata

from ecrf.formats.readers._values import tidy_spaces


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
