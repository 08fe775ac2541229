import pytest
from hypothesis import given
from hypothesis import strategies as st

from ecrf.database.matching import TEXT


def compare(first, second):
    return TEXT.compare(TEXT.prepare(first), TEXT.prepare(second))


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("Café Noir", "cafe-noir", "the same"),
        ("Stock pot 500 ml", "Stockpot 500ml", "the same"),
        ("Steel colander", "Steel colandar", "nearly the same"),
        ("Colour chart", "Color charts", "nearly the same"),
        ("Stock pot", "Stock pot lid", "one is within the other"),
        ("Made in Iceland", "Made in Ireland", "different"),
        ("Stock pot 1.5 l", "Stock pot 15 l", "different"),
        ("Halcott kettle KT200", "Halcott kettle KT200S", "different"),
        ("Vitamin C tablets", "Vitamin D tablets", "different"),
        ("北京大学", "南京大学", "different"),
        (["Tea strainer", "Steel colander"], ["Steel colandar", "Tea"], "nearly the same"),
    ],
)
def test_a_slip_is_told_from_another_word(first, second, expected):
    assert next(iter(compare(first, second))) == expected


texts = st.lists(st.lists(st.sampled_from(["pot", "pots", "steel", "stel", "2", "ii", "a"]), min_size=1).map(" ".join))


@given(texts.filter(bool), texts.filter(bool))
def test_the_order_does_not_matter(first, second):
    assert compare(first, second) == compare(second[::-1], first)
