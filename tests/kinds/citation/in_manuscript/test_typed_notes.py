import io

import pytest

import ecrf
from tests.document.office.writer import TYPES, docx, note_mark, notes, paragraph, paragraphs, plain, run, table
from tests.kinds.citation.in_manuscript.test_lists import LIST, PROSE

BOOK = "Alma Oake, The Cutting of Peat (London: Fen Press, 1963), 12."
OTHER = "Brian Tate, Ovens of the North (York: Ouse Press, 1988), 40."
THANKS = "I thank Anne Morel of Leeds University for showing me the ledgers in 2011."
NOTES = [BOOK, "Ibid., 7.", THANKS, "The rent was doubled between 1840 and 1845, and it never fell.", f"See {OTHER}"]
CITED = [("1", BOOK), ("2", "Ibid., 7."), ("5", OTHER)]
NUMBERED = [f"{number}. {note}" for number, note in enumerate(NOTES, 1)]


def cite(data):
    results = ecrf.load("citation").extract_file(io.BytesIO(data))
    return [(result.record.get("citation-number"), result.text) for result in results]


@pytest.mark.parametrize("file_type", TYPES)
@pytest.mark.parametrize("heading", ["Notes", "ENDNOTES", "7. Anmerkungen"])
def test_typed_notes_give_only_their_works(file_type, heading):
    assert cite(plain(file_type, [PROSE[0], heading, "", *NUMBERED])) == CITED


@pytest.mark.parametrize(
    "typed",
    [
        paragraphs(*(f"[{number}]\t{note}" for number, note in enumerate(NOTES, 1))),
        paragraphs(*(f"{mark} {note}" for mark, note in zip(["i", "ii", "iii", "iv", "v"], NOTES, strict=True))),
        paragraphs(*(run(str(n), '<w:vertAlign w:val="superscript"/>') + run(t) for n, t in enumerate(NOTES, 1))),
        paragraph("<w:r><w:br/></w:r>".join(map(run, NUMBERED))),
        table(*([str(number), note] for number, note in enumerate(NOTES, 1))),
        paragraphs(THANKS, *NUMBERED),
    ],
    ids=["brackets", "roman", "raised", "line breaks", "table", "thanks first"],
)
def test_any_way_of_typing_them(typed):
    assert cite(docx(paragraphs(PROSE[0], "Notes") + typed)) == CITED


def test_a_note_may_have_several_paragraphs():
    lines = [PROSE[0], "Notes", f"1. {THANKS}", f"See also {BOOK}", f"2. {OTHER}"]
    assert cite(plain("docx", lines)) == [("1", BOOK), ("2", OTHER)]


def test_the_numbers_may_restart_under_a_chapters_title():
    first, second = (paragraph(run(title, "<w:b/>")) for title in ("The Fens", "The Hills"))
    body = paragraphs(PROSE[0], "Notes") + first + paragraphs(*NUMBERED) + second
    assert cite(docx(body + paragraphs(f"1. {THANKS}", "2. Ibid., 9."))) == [*CITED, ("2", "Ibid., 9.")]


@pytest.mark.parametrize("heading", ["References", "6. References"])
def test_a_numbered_list_after_the_notes_stays_a_list(heading):
    listed = [f"{number}. {reference}" for number, reference in enumerate(LIST[:2], 1)]
    found = cite(plain("docx", [PROSE[0], "Notes", *NUMBERED, heading, *listed]))
    assert found == [("1", listed[0]), ("2", listed[1]), *CITED]


def test_typed_notes_follow_real_footnotes():
    body = paragraph(run(PROSE[0]) + note_mark(1)) + paragraphs("Notes", f"1. {THANKS}", f"2. {OTHER}")
    assert cite(docx(body, footnotes=notes(BOOK))) == [("1", BOOK), ("2", OTHER)]


def test_typed_notes_that_cite_nothing_are_an_error():
    with pytest.raises(ecrf.EcrfError, match="no references were found"):
        cite(plain("docx", [PROSE[0], "Notes", f"1. {THANKS}", f"2. {NOTES[3]}"]))
