import pytest
import rispy
from hypothesis import example, given
from hypothesis import strategies as st

from ecrf.formats.writers.ris import render_records


def read_back(*records):
    return rispy.loads("".join(render_records(records)))


def test_an_article(article):
    assert read_back(article) == [
        {
            "type_of_reference": "JOUR",
            "id": "vanderberg1999reading",
            "authors": ["van der Berg, Zoë", "King, M. L., Jr.", "Food and Drug Administration,"],
            "title": "Reading DNA",
            "secondary_title": "Nature",
            "year": "1999",
            "date": "1999/04/25/",
            "volume": "12",
            "number": "3",
            "start_page": "45",
            "end_page": "67",
            "doi": "10.1000/a_b",
            "urls": [article["URL"]],
            "notes": ["arxiv: 1706.03762"],
        }
    ]


def test_a_chapter_with_both_standard_numbers():
    editor = [{"family": "Li", "given": "M."}]
    [entry] = read_back({"type": "chapter", "editor": editor, "page": "1-3, 9", "ISSN": "2", "ISBN": "1"})
    assert (entry["type_of_reference"], entry["secondary_authors"]) == ("CHAP", ["Li, M."])
    assert (entry["start_page"], entry["issn"], entry["notes"]) == ("1-3, 9", "1", ["ISSN: 2"])


@given(st.text("aER TY-\r\n\x0b\x85\u2028é").filter(str.strip))
@example("x\nER  - \nTY  - BOOK")
def test_text_cannot_start_a_line(text):
    first, second = read_back({"title": text, "custom": {text: text}}, {"title": "Next"})
    assert first["title"] == " ".join(text.split())
    assert (second["type_of_reference"], second["title"]) == ("GEN", "Next")


def test_glued_initials_are_parted():
    assert read_back({"author": [{"family": "Watson", "given": "JD"}]})[0]["authors"] == ["Watson, J. D."]


@pytest.mark.parametrize(
    ("pages", "last"),
    [("737-8", "738"), ("1199-201", "1201"), ("S112-4", "S114"), ("98-102", "102"), ("S1-8", "8"), ("19-2", "2")],
)
def test_the_last_page_is_written_out(pages, last):
    assert read_back({"page": pages})[0]["end_page"] == last


def test_tags_that_reference_managers_know():
    record = {"type": "paper-conference", "container-title": "Mills", "container-title-short": "M.", "title-short": "S"}
    assert "".join(render_records([record])).split("\r\n")[:5] == [
        *("TY  - CONF", "ID  - ref", "C3  - Mills", "J2  - M.", "ST  - S")
    ]


@pytest.mark.parametrize(
    ("record", "lines"),
    [
        ({"type": "report", "number": "7", "ISBN": "1"}, ["TY  - RPRT", "SN  - 7", "N1  - ISBN: 1"]),
        ({"type": "patent", "number": "US7"}, ["TY  - PAT", "SN  - US7"]),
        ({"type": "book", "editor": [{"family": "Li", "given": "M."}]}, ["TY  - BOOK", "A3  - Li, M."]),
        ({"type": "manuscript"}, ["TY  - MANSCPT"]),
    ],
)
def test_tags_that_depend_on_the_type(record, lines):
    assert [line for line in "".join(render_records([record])).splitlines()[:-2] if line[:2] != "ID"] == lines


@pytest.mark.parametrize(
    ("record", "field"),
    [
        ({"type": "legal_case", "title": "Lowe v. Brandt", "authority": "2d Cir."}, {"publisher": "2d Cir."}),
        ({"type": "software", "title": "Peat", "version": "1.2"}, {"edition": "1.2"}),
    ],
)
def test_a_court_and_a_version_have_the_tags_that_reference_managers_read(record, field):
    assert field.items() <= read_back(record)[0].items()
