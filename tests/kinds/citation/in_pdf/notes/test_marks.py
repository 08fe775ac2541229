import pytest

from ecrf.kinds.citation.in_pdf.notes.marks import is_notes_heading, list_calls, read_mark
from ecrf.kinds.citation.in_pdf.rows import Row


def make_row(text, *raised):
    return Row(text, 1, 0, 0, 100, 10, 9, False, False, 1, True, raised)


@pytest.mark.parametrize(
    ("text", "mark", "number"),
    [
        *((f"{printed}Oake", "12", 12) for printed in ("12 ", "12", "12. ", "(12) ", "12) ", "[12] ", "¹² ")),
        ("xiv Oake", "xiv", 14),
        ("** Oake", "**", -1),
    ],
)
def test_marks(text, mark, number):
    found = read_mark(make_row(text))
    assert (found.text, found.number, text[found.end :]) == (mark, number, "Oake")


@pytest.mark.parametrize("text", ["1998, p. 4", "3.1 Mills", "12–19.", "1st Meeting", "civil War", "§ 4 Abs. 1"])
def test_other_openings_are_no_marks(text):
    assert not read_mark(make_row(text)).style


def test_a_raised_mark_may_touch_a_number():
    assert read_mark(make_row("41901 was dry.", (0, 1))).text == "4"


def test_calls_are_raised_or_follow_their_word():
    row = make_row("in 19014 and 12 others.5 Later", (7, 8))
    assert list_calls(row, read_mark(row)) == ["4", "5"]


def test_headings():
    assert all(
        map(is_notes_heading, ["Notes", "5. ENDNOTES", "A n m e r k u n g e n", "Notes to chapter 2", "Przypisy"])
    )
    assert not any(map(is_notes_heading, ["notes.", "Note that it is", "Notes and References", ""]))
