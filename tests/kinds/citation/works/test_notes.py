from random import Random

import pytest

from ecrf.datatypes import Look, Run
from ecrf.extraction.parts import ListedBlock
from ecrf.kinds.citation.works.notes import Note, gather_citations

LIST = ["Smith, J. (2004). Mills of the north. York: Ouse Press.", "Tate, A. 1998. The Flood of 1771. Stroud: Sutton."]
BOOK = "Alma Oake, The Cutting of Peat (London: Fen Press, 1963), 12."
REMARKS = [
    "The mill was sold in 1901, and it is not known who bought it.",
    "Department of History, University of Leeds, Leeds LS2 9JT, UK.",
    "Corresponding author: Ann Tate, 1500 Mill Road, York. E-mail: tate@example.org",
    "We thank Anne Morel and two referees for their comments.",
    "© 2019 The Authors. Licensed under http://creativecommons.org/licenses/by/4.0/",
    "How to cite this article: Tate, A. (2019). Ovens. Food History, 12, 1–9.",
    "See Table 3 below.",
    "Die Zahl der Mühlen im Kreis Minden ist nicht bekannt, da die Akten des Landratsamts 1944 verbrannt sind.",
    "Ce chiffre ne tient pas compte des moulins de Bretagne, qui ont été recensés en 1809.",
    "Het aantal molens in Friesland is niet bekend, omdat de stukken in 1944 verloren zijn gegaan.",
]


def gather(*notes, references=()):
    numbered = [Note(str(number), text) for number, text in enumerate(notes, 1)]
    return list(gather_citations(map(ListedBlock, references), numbered, "paper.pdf"))


def cite(*notes, references=()):
    return [block.text for block in gather(*notes, references=references)[len(references) :]]


def test_the_works_of_notes_follow_the_list_and_have_their_notes_numbers():
    blocks = gather(REMARKS[0], BOOK, references=LIST)
    assert [(block.number, block.text) for block in blocks] == list(enumerate([*LIST, BOOK], 1))
    assert blocks[-1].stated == {"citation-number": "2"}


@pytest.mark.parametrize("references", [[], LIST], ids=len)
@pytest.mark.parametrize("remark", REMARKS)
def test_a_note_that_cites_nothing_gives_nothing(remark, references):
    assert cite(remark, references=references) == []


def test_prose_is_left_out():
    note = f"The trade was already in decline by then. On this point see {BOOK} It has never recovered."
    assert cite(note) == [BOOK]


@pytest.mark.parametrize(
    "note", ["See Smith 2004: 12.", "Tate, Flood, 4.", "John Smith, Mills of the North (York: Ouse Press, 2004), 9."]
)
def test_a_work_of_the_list_is_not_given_again(note):
    assert cite(BOOK, note, "Ibid., 5.", references=LIST) == [BOOK]


@pytest.mark.parametrize("references", [[], LIST], ids=len)
@pytest.mark.parametrize("short", ["Ibid., 14.", "Oake, Cutting, 45.", "Oake, Cutting of Peat."])
def test_a_short_form_of_a_notes_work_is_kept(short, references):
    assert cite(BOOK, short, references=references) == [BOOK, short]


def test_a_pointer_is_dropped_from_a_note_that_also_cites_in_full():
    assert cite(f"Smith 2004, 12; {BOOK}", references=LIST) == [BOOK]


def test_a_bare_address_counts_only_without_a_list():
    note = "The code can be found at https://example.org/mills"
    assert (cite(note), cite(note, references=LIST)) == (["https://example.org/mills"], [])


def test_looks_stay_with_their_words():
    text, title = f"See {BOOK}", "The Cutting of Peat"
    run = Run(text.index(title), text.index(title) + len(title), Look(italic=True))
    [block] = gather_citations([], [Note("*", text, (run,))], None)
    assert [block.text[run.start : run.end] for run in block.runs] == [title]
    assert block.stated == {}


def test_each_result_is_a_stretch_of_its_note():
    random, words = Random(0), [*" ".join([BOOK, *LIST, *REMARKS[:2]]).split(), "ibid.,", ";", "(", ")", "\n"]
    notes = [" ".join(random.choices(words, k=random.randint(0, 30))) for _ in range(250)]
    blocks = gather(*notes)
    assert len(blocks) > 30
    assert all(block.text and block.text in notes[int(block.stated["citation-number"]) - 1] for block in blocks)


def test_the_citation_under_a_notice_is_the_documents_own():
    notes = [Note("", "How to cite this article"), Note("", LIST[0]), Note("1", BOOK)]
    assert [block.text for block in gather_citations([], notes, None)] == [BOOK]


def test_an_address_hides_only_the_citations_of_the_opening_notes():
    other = "John Smith, Mills of the North (York: Ouse Press, 2004), 9."
    note = f"The figures may be had from the archive at mills@example.org. See also {other}"
    contact = "Dr. A. Tate, Mill Laboratory, University of York (UK) E-mail: tate@example.org http://tate.example.org"
    assert cite(BOOK, note, REMARKS[2], contact) == [BOOK, other]
    assert cite(note, BOOK) == [BOOK]
