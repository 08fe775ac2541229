import pytest

from ecrf.datatypes import Block
from ecrf.extraction.features.words import gap_shape
from ecrf.kinds.citation import words as w


@pytest.mark.parametrize(
    ("gap", "marks", "roles"),
    [
        ("", "~", 0),
        (".  ", "._", w.STOP | w.SPACE),
        ("，", ",", w.PAUSE),
        ("--", "-", w.DASH),
        (",” (", ',"_(', w.PAUSE | w.QUOTE | w.SPACE | w.OPEN_BRACKET),
        (", ``", ',_"', w.PAUSE | w.QUOTE | w.SPACE),
        (", ‘", ",_'", w.PAUSE | w.SPACE | w.OPEN_SINGLE),
        ("’, ", "',_", w.PAUSE | w.SPACE | w.CLOSE_SINGLE),
        ("’", "'", 0),
    ],
)
def test_a_gap(gap, marks, roles):
    assert (gap_shape(gap), w.gap_roles(gap)) == (marks, roles)


@pytest.mark.parametrize(
    ("text", "pieces"),
    [("———. Peat", ["", "———", ". ", "Peat", ""]), ("- Peat", ["- ", "Peat", ""]), ("___", ["", "___", ""])],
)
def test_an_opening_rule_is_an_element_and_a_bullet_is_not(text, pieces):
    assert w.tokenise_reference(Block(text)) == pieces
