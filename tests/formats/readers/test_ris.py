import pytest

from ecrf.formats.readers.ris import keys_of_fields

TEXT = """\
TY  - JOUR
ID  - adler01
AU  - Adler, Ruth
AU  - World Soil Council,
TI  - Bread and ovens
in the north
JO  - Food Hist.
JF  - Food History
PY  - 2001/03/25/
SP  - 1
EP  - 20
SN  - 1234-5678
UR  - https://example.org/a;b
KW  - bread
ovens
ER  -
"""
RECORD = {
    "type": "article-journal",
    "author": [{"family": "Adler", "given": "Ruth"}, {"literal": "World Soil Council"}],
    "title": "Bread and ovens in the north",
    **{"container-title": "Food History", "container-title-short": "Food Hist."},
    "issued": {"date-parts": [[2001, 3, 25]]},
    **{"page": "1-20", "ISSN": "1234-5678", "URL": "https://example.org/a;b", "keyword": "bread; ovens"},
}


@pytest.mark.parametrize(
    "text",
    [TEXT, TEXT.removesuffix("ER  -\n"), TEXT.replace("  -", " -"), f"Provider: a library\n\n1.\n{TEXT}"],
    ids=["clean", "no ER", "one space", "a preface"],
)
def test_two_records(read, text):
    library = read(text + TEXT.removesuffix("ER  -\n"))
    assert (library.ids, library.records, library.damages) == (["adler01"] * 2, [RECORD] * 2, [])


@pytest.mark.parametrize(
    ("note", "values"),
    [
        ("DOI: 10.5555/a", {"DOI": "10.5555/a"}),
        ("ISSN: 1234-5678, 2345-6789", {"ISSN": "1234-5678, 2345-6789"}),
        ("custom.shelf: B4", {"custom": {"shelf": "B4"}}),
        ("DOI: 10.5555/a; read in May", {"note": "DOI: 10.5555/a; read in May"}),
        ("Cited by: 12", {"note": "Cited by: 12"}),
    ],
)
def test_a_note_that_is_a_labelled_value(read, note, values):
    assert read(f"TY  - BOOK\nN1  - {note}\nER  -").records == [{"type": "book"} | values]


@pytest.mark.parametrize("damaged", ["TY  - JOUR\nER  -\n", "TY  - JOUR\n" + "TI  - A\nPY  - 1999\n" * 2])
def test_a_damaged_record_costs_itself_alone(read, damaged):
    library = read(TEXT + damaged + TEXT)
    assert (library.records, library.damaged_lines) == ([RECORD] * 2, [17])


def test_each_line_of_the_original_names_the_key_that_it_fed(read):
    original = read(TEXT.replace("ER  -", "UR  - https://example.org/c\nAN  - 7\nZZ  - odd\nER  -")).entries[0].original
    assert original[:3] == ("ris", "JOUR", "adler01")
    assert list(zip((tag for tag, _ in original.fields), keys_of_fields(original), strict=True)) == [
        *[("ID", ""), ("AU", "author"), ("AU", "author"), ("TI", "title"), ("JO", "container-title-short")],
        *[("JF", "container-title"), ("PY", "issued"), ("SP", "page"), ("EP", "page"), ("SN", "ISSN"), ("UR", "URL")],
        *[("KW", "keyword"), ("KW", "keyword"), ("UR", "custom.urls"), ("AN", "custom.accession"), ("ZZ", "custom.ZZ")],
    ]
