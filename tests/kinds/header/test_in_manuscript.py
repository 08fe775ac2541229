import io

import pytest

import ecrf
from tests.document.office.writer import SAMPLES, TYPES, docx, note_mark, notes, paragraph, paragraphs, run

TITLE = paragraph(run("Counting Moths by the Light of Harbour Lamps", '<w:b/><w:sz w:val="36"/>'))
RAISED = '<w:vertAlign w:val="superscript"/>'
NORTHWICK = "Department of Zoology, University of Northwick, United Kingdom"
CLARO = "Institute for Coastal Research, Porto Claro, Portugal"
ABSTRACT = "We counted the moths at forty harbour lamps for three summers, and found that they prefer the older lamps."
REST = paragraphs(run("Abstract", "<w:b/>"), ABSTRACT)


def read(data):
    [result] = ecrf.load("header").extract_file(io.BytesIO(data))
    return result.record


def ties(record):
    return [(each["family"], each.get("affiliation"), each.get("email")) for each in record["author"]]


@pytest.mark.parametrize("file_type", TYPES)
def test_what_libreoffice_wrote(file_type):
    record = read((SAMPLES / f"libreoffice.{file_type}").read_bytes())
    assert (record["title"], record["abstract"]) == ("Counting Moths by the Light of Harbour Lamps", ABSTRACT)
    assert ties(record) == [("Oake", [NORTHWICK], ["ann@northwick.example.org"]), ("Żuraw", [CLARO], None)]


def test_affiliations_in_footnotes():
    byline = paragraph(run("Annabel Oake") + note_mark(1) + run(" and Tomasz Lind") + note_mark(2))
    record = read(docx(TITLE + byline + REST, footnotes=notes(NORTHWICK, CLARO)))
    assert ties(record) == [("Oake", [NORTHWICK], None), ("Lind", [CLARO], None)]


def test_a_footnote_is_not_taken_for_the_affiliation_of_its_number():
    byline = run("Annabel Oake") + run("1", RAISED) + run(" and Tomasz Lind") + run("2", RAISED) + note_mark(1)
    body = TITLE + paragraphs(byline, run("1", RAISED) + run(NORTHWICK), run("2", RAISED) + run(CLARO)) + REST
    record = read(docx(body, footnotes=notes("Corresponding author: office@example.org")))
    assert ties(record) == [("Oake", [NORTHWICK], None), ("Lind", [CLARO], ["office@example.org"])]


def test_the_abstract_may_follow_a_title_page():
    page_break = paragraph('<w:r><w:br w:type="page"/></w:r>')
    assert read(docx(TITLE + paragraphs("Annabel Oake", CLARO, *[""] * 30) + page_break + REST))["abstract"] == ABSTRACT


def test_what_a_title_page_tells_the_journal_is_left_out():
    title = "Field report: counting moths by lamplight"
    lines = ["Title page", f"Title: {title}", "Running title: Moths", "Authors: Annabel Oake, Tomasz Lind", CLARO]
    record = read(docx(paragraphs(*lines, "Word count (main text): 3,412") + REST))
    assert (record["title"], ties(record)) == (title, [("Oake", [CLARO], None), ("Lind", [CLARO], None)])


def test_the_title_style_names_the_title_whatever_its_look():
    title, styles = "Annabel Oake: a life among moths", '<w:style w:styleId="Titel"><w:name w:val="Title"/></w:style>'
    body = paragraph(title, '<w:pStyle w:val="Titel"/>') + paragraphs("Tomasz Lind", CLARO) + REST
    assert read(docx(body, styles=styles))["title"] == title


def test_no_text_is_an_error():
    with pytest.raises(ecrf.EcrfError, match="no text at its start"):
        read(docx(paragraph("")))
