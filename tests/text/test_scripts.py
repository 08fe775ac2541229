import pytest

from ecrf.text.scripts import has_cjk


@pytest.mark.parametrize("text", ["森園", "A. もりぞの", "モリ", "김"])
def test_cjk_letters_are_found(text):
    assert has_cjk(text)


@pytest.mark.parametrize("text", ["", "Oake", "Торф", "ﬁn", "Oake，Ferro"])
def test_other_characters_are_not(text):
    assert not has_cjk(text)
