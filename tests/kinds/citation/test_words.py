import pytest

from ecrf.datatypes import Block
from ecrf.kinds.citation import words as w


@pytest.mark.parametrize(
    ("word", "plain", "form"),
    [
        ("Müller", "muller", w.CAPITALISED),
        ("Sch¨olkopf", "scholkopf", w.CAPITALISED),
        ("grav- ity", "gravity", w.LOWER),
        ("ﬁeld", "field", w.LOWER),
        ("J", "j", w.INITIAL),
        ("JRR", "jrr", w.INITIALS),
        ("XIV", "xiv", w.ROMAN),
        ("McKay", "mckay", w.MIXED),
        ("1999", "1999", w.YEAR),
        ("3999", "3999", w.NUMBER),
        ("巻", "巻", w.UNCASED),
        ("10.5555/abc", "<doi>", w.LINK),
        ("https://example.org/a", "<url>", w.LINK),
        ("———", "<ditto>", w.UNCASED),
    ],
)
def test_a_word(word, plain, form):
    assert (w.plain(word), w.form(word)) == (plain, form)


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
    assert (w.marks(gap), w.roles(gap)) == (marks, roles)


@pytest.mark.parametrize(
    ("text", "pieces"),
    [("———. Peat", ["", "———", ". ", "Peat", ""]), ("- Peat", ["- ", "Peat", ""]), ("___", ["", "___", ""])],
)
def test_an_opening_rule_is_an_element_and_a_bullet_is_not(text, pieces):
    assert w.cut_reference(Block(text)) == pieces
