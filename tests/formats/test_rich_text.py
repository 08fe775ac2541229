import pytest
from hypothesis import given
from hypothesis import strategies as st

from ecrf.formats.rich_text import TAGS, split_markup, to_plain_text, translate_markup


@pytest.mark.parametrize(
    ("rich", "plain"),
    [
        ('<i>E. coli</i> in <span class="nocase">Wales</span>', "E. coli in Wales"),
        ("10<sup>5</sup> CO<sub>2</sub> 2<sup><i>n</i>/2</sup> T<sub>max</sub>", "10⁵ CO₂ 2^(n/2) T_max"),
        ("the <i> tag, and a </b>", "the <i> tag, and a </b>"),
    ],
)
def test_plain_text(rich, plain):
    assert to_plain_text(rich) == plain


def test_other_names_for_a_style_become_csls():
    assert translate_markup("<EM>a</EM> <inf>2</inf> <u>b</u>", TAGS) == "<i>a</i> <sub>2</sub> b"


@given(st.lists(st.sampled_from(["<i>", "</i>", "<sub>", "</sub>", "a"])).map("".join))
def test_any_tags_come_out_nested_and_nothing_is_lost(text):
    styles = []
    for kind, value in split_markup(text):
        if kind == "open":
            styles.append(value)
        elif kind == "close":
            assert styles.pop() == value
    assert (styles, translate_markup(text, TAGS)) == ([], text)
