import pytest

from training.shared.rendering.judging import judge_form
from training.shared.rendering.pieces import Form, Piece

PATENT = {"type": "patent", "title": "Tide gate", "number": "EP 12", "author": [], "issued": {}}


def judge(wanted, gap=", ", **fields):
    pieces = [Piece("")]
    for label, text in fields.items():
        pieces += [Piece(text, label), Piece(gap)]
    return judge_form(pieces, PATENT, wanted)


@pytest.mark.parametrize(
    ("more", "form"),
    [({"identifier": "EP 12"}, Form.ENTRY), ({}, None), ({"identifier": "EP 12", "other": "p."}, None)],
)
def test_a_patent_needs_its_number_and_no_stray_cue(more, form):
    assert judge(Form.ENTRY, author="Oake", title="Tide gate", date="1998", **more) is form


def test_empty_brackets_are_degenerate():
    assert judge(Form.ENTRY, " () ", author="Oake", title="Tide gate", date="1998", identifier="EP 12") is None


def test_later_notes_are_told_apart():
    assert judge(Form.SHORT, note="Ebd.", pages="S. 4") is Form.IBID
    assert judge(Form.SHORT, author="Oake", note="op. cit.") is Form.SHORT
    assert judge(Form.SHORT, author="Oake", title="Tide gate", location="York") is None


@pytest.mark.parametrize(("editor", "form"), [("Oake CJ and Brandt U", None), ("Oake CJ (eds.)", Form.ENTRY)])
def test_editors_in_the_place_of_authors_need_a_cue(editor, form):
    item = {"type": "book", "title": "Ports", "editor": [{"family": "Oake"}, {"family": "Brandt"}]}
    pieces = [Piece(""), Piece(editor, "editor"), Piece(". "), Piece("Ports", "title"), Piece(".")]
    assert judge_form(pieces, item, Form.ENTRY) is form
