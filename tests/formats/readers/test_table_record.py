import pytest

import ecrf
from ecrf.errors import EcrfWarning

pytestmark = pytest.mark.filterwarnings("error::ecrf.errors.EcrfWarning")

PAIR = [{"family": "Adler", "given": "R."}, {"family": "Baines", "given": "T."}]


@pytest.mark.parametrize(
    "cell",
    [
        *("Adler, R.; Baines, T.", "Adler, R. and Baines, T.", "Adler, R., & Baines, T.", "Adler R., Baines T."),
        *("R. Adler, T. Baines", "R. Adler | T. Baines", "R. Adler\nT. Baines", "['R. Adler', 'T. Baines']"),
        "R. Adler, T. Baines, et al.",
    ],
)
def test_author_separators(read, cell):
    assert read(f'title,authors\nBread,"{cell}"').records[0]["author"] == PAIR


def test_unknown_columns_are_kept(read):
    assert read("title,Shelf\nWalls,B4").records == [{"title": "Walls", "custom": {"Shelf": "B4"}}]


def test_names_that_only_spaces_part_are_split_with_a_warning(read):
    with pytest.warns(EcrfWarning, match=":2: only spaces part the names"):
        [record] = read("title,authors\nBread,Ruth B. Adler Tom van Baines Mia McCorvin").records
    assert [name["family"] for name in record["author"]] == ["Adler", "van Baines", "McCorvin"]


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("Author 1,Author 2", "R. Adler,T. Baines"),
        ("Author,Author", "R. Adler,T. Baines"),
        ("First author,Co-authors", "R. Adler,T. Baines"),
        ("Authors,Author 1", "R. Adler; T. Baines,R. Adler"),
        ("Surname,Given names", "Adler; Baines,R.; T."),
        ("author1_fname,author1_lname,author2_fname,author2_lname", "R.,Adler,T.,Baines"),
        ("First name 1,Last name 1,Author 2 Last Name,Author 2 First Name", "R.,Adler,Baines,T."),
    ],
)
def test_authors_in_several_columns(read, header, cells):
    assert read(f"Title,{header}\nBread,{cells}").records == [{"title": "Bread", "author": PAIR}]


@pytest.mark.parametrize(
    ("header", "cells", "values"),
    [
        ("Source", "Ovens", {"container-title": "Ovens"}),
        ("Source", "Scopus", {"custom": {"database": "Scopus"}}),
        ("Journal,Source", "Ovens,Millbase", {"container-title": "Ovens", "custom": {"database": "Millbase"}}),
        ("Status,References", "Included,Adler 2001", {"custom": {"Status": "Included", "References": "Adler 2001"}}),
        ("Number", "4", {"issue": "4"}),
        ("Art. No.", "e4", {"number": "e4"}),
        ("Start Page,End Page", "77,77", {"page": "77"}),
        ("Issue", "Mill Institute " * 5 + "X", {"custom": {"Issue": "Mill Institute " * 5 + "X"}}),
        ("year,month,day", "2001,3,25", {"issued": {"date-parts": [[2001, 3, 25]]}}),
        ("Item Type,Type", "report,Working Paper", {"type": "report", "genre": "Working Paper"}),
        ("File Attachments", "C:\\a.pdf; ; b.pdf", {"custom": {"file": "C:\\a.pdf; b.pdf"}}),
        ("EID,Affiliations", "2-s2,Mill; Oven; Mill", {"custom": {"accession": "2-s2", "affiliation": "Mill; Oven"}}),
        (
            "PDF Link,Links",
            "http://c.test,http://a.test http://b.test",
            {"URL": "http://a.test", "custom": {"urls": "http://b.test; http://c.test"}},
        ),
        (
            "ShortTitle",
            "Adler (2001)",
            {
                "author": [{"family": "Adler"}],
                "issued": {"date-parts": [[2001]]},
                "custom": {"ShortTitle": "Adler (2001)"},
            },
        ),
    ],
)
def test_a_cell_goes_where_its_column_and_its_text_say(read, header, cells, values):
    assert read(f"Title,{header}\nBread,{cells}").records == [{"title": "Bread", **values}]


def test_an_own_export_keeps_cut_lists_and_unknown_columns(read, read_file, tmp_path):
    [record] = read('Title,Authors,Translator,Shelf\nBread,"R. Adler, T. Baines, et al.",M. Corvin et al.,B4').records
    ecrf.write([ecrf.Object(id=1, kind="paper", record=record, mentions=(), provenance={})], tmp_path / "out.csv")
    text = (tmp_path / "out.csv").read_text(encoding="utf-8")
    assert '"Adler, R.; Baines, T.; et al."' in text
    assert text.endswith(',"translator: Corvin, M.; et al.; custom.Shelf: B4",,\n')
    assert read_file(tmp_path / "out.csv").records == [record]


@pytest.mark.parametrize(
    ("column", "cells", "expected"),
    [
        ("Journal", "Grain,3", "article-journal"),
        ("Journal/Book", "Grain,3", "article-journal"),
        ("Journal", "Grain,", None),
        ("Journal", "Proc. of the Grain Workshop,3", None),
        ("Journal/Conference", "Grain,3", None),
        ("Venue", "Grain,3", None),
    ],
)
def test_a_journal_with_a_volume_gives_the_type(read, column, cells, expected):
    assert read(f"Title,{column},Volume\nRye,{cells}\n", "a.csv").records[0].get("type") == expected


def test_zotero_keeps_a_key_and_a_pmid_in_extra(read):
    (record,) = read("Title,Extra\nRye,Reply to PMID: 9 Citation Key: reed PMID: 123\n", "a.csv").records
    assert (record["citation-key"], record["PMID"]) == ("reed", "123")


def test_an_own_export_has_the_abstract_in_its_last_column(read_file, tmp_path):
    record = {"type": "book", "title": "Bread", "abstract": "Aims: rye; note: and wheat", "language": "en"}
    ecrf.write([ecrf.Object(id=1, kind="paper", record=record, mentions=(), provenance={})], tmp_path / "out.csv")
    header, row = (tmp_path / "out.csv").read_text(encoding="utf-8").splitlines()
    assert header.endswith(",note,extra,file,abstract")
    assert row.endswith(",language: en,,Aims: rye; note: and wheat")
    assert read_file(tmp_path / "out.csv").records == [record]
