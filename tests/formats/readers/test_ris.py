import pytest

from ecrf.errors import EcrfWarning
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


@pytest.mark.parametrize(
    ("ris_type", "lines", "values"),
    [
        ("JOUR", "M1  - 12", {"number": "12"}),
        ("JOUR", "IS  - 2|M1  - 2", {"issue": "2"}),
        ("JOUR", "M1  - Journal Article", {"genre": "Journal Article"}),
        ("JOUR", "M1  - (Reed A., a1@example.org) Mill Lab", {"affiliation": "(Reed A., a1@example.org) Mill Lab"}),
        (
            "JOUR",
            "A2  - Oake, Hill|M1  - Oake (1999). Walls. Leeds.",
            {"A2": "Oake, Hill", "M1": "Oake (1999). Walls. Leeds."},
        ),
        ("JOUR", "A2  - Oake, B., Hill, C., Oake", {"A2": "Oake, B., Hill, C., Oake"}),
        ("JOUR", "A2  - Oake, B.", {"editor": [{"family": "Oake", "given": "B."}]}),
        ("JOUR", "CY  - A. Reed, Mill Lab, Leeds, UK", {"affiliation": "A. Reed, Mill Lab, Leeds, UK"}),
        ("JOUR", "SP  - No|EP  - Specified", {"SP": "No", "EP": "Specified"}),
        ("JOUR", "SP  - Xi|EP  - Xiv", {"page": "Xi-Xiv"}),
        ("JOUR", "DO  - 10.5555/a     LK  - https://example.org", {"DOI": "10.5555/a", "LK": "https://example.org"}),
        ("JOUR", "SN  - 12345678 (ISSN); 0123456789 (ISBN)", {"ISSN": "1234-5678", "ISBN": "0123456789"}),
        ("JOUR", 'SN  - ["1234-5678", "2345-6789"]', {"ISSN": "1234-5678", "SN": "2345-6789"}),
        ("JOUR", "AN  - 123|DB  - MEDLINE", {"PMID": "123", "accession": "123", "database": "MEDLINE"}),
        ("JOUR", "AN  - 12345678|DB  - Agricola", {"accession": "12345678", "database": "Agricola"}),
        ("JOUR", "C2  - 12345678|DB  - Mills", {"PMID": "12345678", "C2": "12345678", "database": "Mills"}),
        ("JOUR", "C2  - 12345678", {"C2": "12345678"}),
        ("JOUR", "C2  - PMC12345", {"PMCID": "PMC12345"}),
        ("JOUR", "C3  - PUBMED 123,EMBASE 4", {"PMID": "123", "C3": "PUBMED 123,EMBASE 4"}),
        ("JOUR", "TI  - <i>E. coli</i> at p < 1", {"title": "E. coli at p < 1"}),
        ("JOUR", "AU  - Oake, B.|AU  - et al.", {"author": [{"family": "Oake", "given": "B."}], "et-al": "author"}),
        ("JOUR", "L1  - a.pdf|L1  - b.pdf|AD  - Leeds", {"file": "a.pdf; b.pdf", "affiliation": "Leeds"}),
        ("CONF", "C3  - Milling 99|T2  - MILL", {"container-title": "Milling 99", "event-title": "MILL"}),
        (
            "CPAPER",
            "T2  - Mills|AD  - Leeds|C3  - University of Leeds",
            {"container-title": "Mills", "affiliation": "Leeds", "C3": "University of Leeds"},
        ),
        ("RPRT", "SN  - TR-7", {"number": "TR-7"}),
        ("PAT", "SN  - 12345678", {"number": "12345678"}),
        ("BOOK", "A3  - Oake, B.", {"editor": [{"family": "Oake", "given": "B."}]}),
    ],
)
def test_a_tag_is_judged_by_its_value_and_its_neighbours(read, ris_type, lines, values):
    [entry] = read(f"TY  - {ris_type}\n" + lines.replace("|", "\n") + "\nER  -").entries
    flat = entry.record | entry.record.get("custom", {})
    assert {key: value for key, value in flat.items() if key not in ("type", "custom")} == values
    assert len(keys_of_fields(entry.original)) == len(entry.original.fields)


@pytest.mark.parametrize("stray", ["NL  - Food Hist\n", "\nN1  - Run on Monday\nby Ann\n\n2.\n", "DB  - Mills\n\n"])
def test_tagged_text_outside_the_records_is_skipped_with_a_warning(read, stray):
    with pytest.warns(EcrfWarning, match=":1[78]: skipped"):
        library = read((TEXT + stray) * 2)
    assert (library.records, library.damages) == ([RECORD] * 2, [])


def test_the_type_may_come_late_or_not_at_all(read):
    library = read("TI  - Walls\nTY  - BOOK\nER  -\nTI  - Ovens\nER  -\n")
    assert library.records == [{"type": "book", "title": "Walls"}, {"type": "document", "title": "Ovens"}]


@pytest.mark.parametrize("line", ["ER - emergency room", "ER - Estrogen receptor", "TY - thyroid status"])
def test_an_abbreviation_in_an_abstract_ends_no_record(read, line):
    (record,) = read(f"TY  - JOUR\nAB  - Aim.\n{line}\nVL  - 7\nER  - \n").records
    assert (record["abstract"], record["volume"]) == (f"Aim. {line}", "7")


@pytest.mark.parametrize(
    ("ris_type", "lines", "expected"),
    [
        ("BOOK", "SP  - 350", {"number-of-pages": "350"}),
        ("BOOK", "SP  - 3\nEP  - 9", {"page": "3-9"}),
        ("THES", "VL  - PhD", {"genre": "PhD"}),
        ("THES", "VL  - II", {"volume": "II"}),
        ("ELEC", "VL  - 2020\nIS  - 12 March", {"accessed": {"date-parts": [[2020, 3, 12]]}}),
        ("ELEC", "VL  - 2020\nIS  - 4", {"accessed": {"date-parts": [[2020]]}, "issue": "4"}),
        ("CONF", "Y2  - 5 June 2019 through 7 June 2019", {"event-date": {"date-parts": [[2019, 6, 5], [2019, 6, 7]]}}),
        ("JOUR", "L2  - a.html\nL4  - a.png", {"custom": {"file": "a.html; a.png"}}),
        ("JOUR", "UR  - http://a.test; http://b.test", {"URL": "http://a.test", "custom": {"urls": "http://b.test"}}),
        ("JOUR", 'N1  - <p>See <a href="http://a.test">the data</a></p>', {"note": "See the data (http://a.test)"}),
    ],
)
def test_values_that_depend_on_the_type_or_hold_links(read, ris_type, lines, expected):
    (record,) = read(f"TY  - {ris_type}\n{lines}\nER  - \n").records
    assert record == {"type": record["type"], **expected}
