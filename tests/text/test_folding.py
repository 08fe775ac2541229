import pytest
from hypothesis import given
from hypothesis import strategies as st

from ecrf.text.folding import fold


@pytest.mark.parametrize(
    ("text", "folded"),
    [
        ("  Bread, Ovens & Mills: 1850–1900.\n", "bread ovens mills 1850 1900"),
        ("Über die Straße", "uber die strasse"),
        ("Łódź, Ærø, İzmir", "lodz aero izmir"),
        ("Eﬃcient H₂O ｆｌｏｗ", "efficient h2o flow"),
        ("hy\u00adphen zero\u200bwidth", "hyphen zero width"),
        ("Hawaiʻi's O’Neil", "hawai i s o neil"),
        ("ΟΔΌΣ οδός", "οδοσ οδοσ"),
        ("كِتَـاب", "كتاب"),
        ("नदियों का इतिहास", "नदियों का इतिहास"),
        ("城市，雨水。", "城市 雨水"),
        ("?!\0\ud800", ""),
    ],
)
def test_fold(text, folded):
    assert fold(text) == folded


@given(st.text(st.characters(max_codepoint=127)))
def test_the_ascii_path_agrees_with_the_general_one(text):
    assert fold(text) == fold(text + "\u00a0")


def test_folding_twice_changes_nothing():
    folded = fold(" ".join(map(chr, range(0x20000))))
    assert fold(folded).split() == folded.split()
