import json

import pytest

import ecrf
from benchmarks.accuracy.references import tally_papers
from ecrf.errors import EcrfError
from ecrf.kinds.citation.in_pdf import find_in_pdf
from tests.document.pdf.writer import PICTURE, Typesetter, lines, pdf, text

NAMES = ["Adler", "Baines", "Corwin", "Dunmore", "Eastley", "Farrow", "Garside", "Holt", "Ingram", "Jessop"]
TOPICS = ["Bread and ovens in the towns of northern England", "Mills", "A survey of yeasts, with notes on their use"]
PROSE = (
    "We show that the bound of Smith et al. (2004) is tight, and that it can be reached in practice. The proof follows "
    "from Lemma 2, which was first stated by Jones (1999) for a smaller class of ovens."
)
BIOGRAPHY = (
    "Ann B. Oake received the B.S. degree from York University, York, U.K., in 1998. She is currently a Professor "
    "with Leeds University. Her research interests include ovens."
)
TABLE = lines(56, 80, ["Table 3: Loaves of 2019, as in Smith (2001)."], 7) + b"".join(
    text(70 + 80 * column, 100 + 10 * row, cell, 7)
    for row in range(8)
    for column, cell in enumerate(["Rye", "12.5", "2011", "Holt (2020)"])
)


def make_references(count, label=""):
    return [
        f"{label.format(n + 1)}{NAMES[n * len(NAMES) // count]}, {chr(65 + n % 26)}. and Oake, B. ({1950 + n % 70}). "
        f"{TOPICS[n % 3]}. Journal of Food History, {n + 1}(2), {n + 3}-{n + 20}."
        for n in range(count)
    ]


def typeset_paper(entries, *, heading="References", style=None, **layout):
    setter = Typesetter(**layout)
    for _ in range(20):
        setter.paragraph(PROSE, first=2)
    if heading:
        setter.heading(heading)
    for entry in entries:
        setter.paragraph(entry, **(style or {"hang": 3}))
    return setter


def find_references(setter):
    texts = [block.text for block in find_in_pdf(setter.pdf(), "paper.pdf")]
    return [text.replace("-\n", "-").replace("\n", " ") for text in texts]


@pytest.mark.parametrize("columns", [1, 2])
@pytest.mark.parametrize("label", ["", "[{}] ", "{}. "])
@pytest.mark.parametrize("style", [{"hang": 3}, {"space": 4}, {"first": 3}])
def test_a_list_is_split_across_columns_and_pages(columns, label, style):
    entries = make_references(90, label)
    setter = typeset_paper(entries, style=style, columns=columns)
    assert len(setter.pages) > 1
    assert find_references(setter) == entries


@pytest.mark.parametrize("heading", ["REFERENCES", "7. References", "VI. References", "Literature Cited", "Literatur"])
def test_headings(heading):
    assert find_references(typeset_paper(make_references(5), heading=heading)) == make_references(5)


@pytest.mark.parametrize("label", ["", "{}. "])
@pytest.mark.parametrize("heading", [("Appendix", 7, "Courier"), ("A. Details of the Ovens", 10, "Courier-Bold")])
def test_a_list_stops_at_an_appendix(label, heading):
    setter = typeset_paper(make_references(4, label), columns=2)
    setter.heading(*heading)
    for step in range(1, 9):
        setter.paragraph(f"{step}. Take the data of 2019 and run the model on it.")
        setter.paragraph(PROSE)
    assert find_references(setter) == make_references(4, label)


@pytest.mark.parametrize("label", ["", "[{}] "])
@pytest.mark.parametrize("note", [BIOGRAPHY, "How to cite this article: Oake, B. (2019). Ovens. J. Bread Hist. 12, 1."])
def test_notes_under_a_list_are_no_references(label, note):
    setter = typeset_paper(make_references(6, label))
    setter.paragraph(note, space=24)
    assert find_references(setter) == make_references(6, label)


@pytest.mark.parametrize("layout", [{"page_top": TABLE}, {"line_numbers": True, "leading": 2}], ids=["tables", "draft"])
def test_what_interrupts_a_list_is_left_out(layout):
    assert find_references(typeset_paper(make_references(70), **layout)) == make_references(70)


@pytest.mark.parametrize("label", ["", "[{}] "])
@pytest.mark.parametrize("room", [0, 1, 2])
def test_a_list_may_start_at_the_foot_of_a_page(label, room):
    authors = "Abbot, A., Abney, B., Acton, C., Adams, D., Addy, E., Agnew, F., Ainsley, G., Akers, H., Alder, I., "
    entries = [entry.replace("Adler, A.", authors * 3 + "Amis, J.") for entry in make_references(6, label)]
    setter = typeset_paper([], heading=None)
    setter.y = 690 - 8.4 * room
    setter.heading("References")
    setter.pages[0] += text(56, 735, "* Corresponding author.", 5)
    setter.y += 4
    for entry in entries:
        setter.paragraph(entry, hang=3)
    assert find_references(setter) == entries


def test_a_name_that_starts_with_a_number_does_not_make_a_list_numbered():
    entries = make_references(12)
    entries[5] = "23 Bakers Consortium (2015). A global reference for ovens. Journal of Food History, 5(2), 68-74."
    setter = typeset_paper(entries[:6])
    setter.next_column()
    for entry in entries[6:]:
        setter.paragraph(entry, hang=3)
    assert find_references(setter) == entries


def test_a_supplement_has_a_list_of_its_own():
    setter = typeset_paper(make_references(5, "[{}] "))
    setter.heading("Supplementary Methods")
    setter.paragraph(PROSE)
    setter.heading("References")
    for entry in make_references(3, "[{}] "):
        setter.paragraph(entry, hang=3)
    assert find_references(setter) == make_references(5, "[{}] ") + make_references(3, "[{}] ")


def test_a_numbered_list_needs_no_heading():
    assert find_references(typeset_paper(make_references(8, "[{}] "), heading=None)) == make_references(8, "[{}] ")


@pytest.mark.parametrize("heading", [None, "References"])
@pytest.mark.parametrize("entries", [[], [PROSE] * 5, [f"{n}. {PROSE}" for n in range(1, 6)]], ids=len)
def test_a_paper_without_a_list_says_so(heading, entries):
    with pytest.raises(EcrfError, match=r"^paper\.pdf: no reference list was found"):
        find_references(typeset_paper(entries, heading=heading))


def test_a_scan_is_not_said_to_lack_a_list():
    with pytest.raises(EcrfError, match="needs OCR"):
        list(find_in_pdf(pdf(PICTURE), "scan.pdf"))


def test_the_parser_takes_a_pdf(tmp_path):
    (tmp_path / "paper.pdf").write_bytes(typeset_paper(make_references(3), columns=2).pdf())
    assert [result.record["title"] for result in ecrf.load("citation").extract_file(tmp_path / "paper.pdf")] == TOPICS


def test_accuracy_on_real_papers(data):
    rows = map(json.loads, (data / "headers/references.jsonl").read_text(encoding="utf-8").splitlines())
    tally = tally_papers([row for row in rows if row["split"] != "test"], data / "headers")
    assert tally.f1 >= 99
    assert tally.title_share >= 97
