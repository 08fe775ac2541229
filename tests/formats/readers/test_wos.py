import textwrap

import pytest

from ecrf.formats.readers.wos import build_wos_record

TEXT = """\
FN Clarivate Analytics Web of Science
VR 1.0
PT J
AU Reed, A
   Oake, B
AF Reed, Ann
   Oake, Bo
CA Mill Study Group
TI Flour dust in
   UK water mills
SO FOOD HISTORY
DE dust; flour
ID ASTHMA
C1 Mill Lab, Leeds.
   Oven Lab, York.
NR 59
PD JUN 8
PY 2004
BP 11
EP 19
UT WOS:1
ER

EF"""
RECORD = {
    **{"type": "article-journal", "title": "Flour dust in UK water mills", "container-title": "FOOD HISTORY"},
    "author": [{"family": "Reed", "given": "Ann"}, {"family": "Oake", "given": "Bo"}, {"literal": "Mill Study Group"}],
    **{"keyword": "dust; flour; ASTHMA", "issued": {"date-parts": [[2004, 6, 8]]}, "page": "11-19"},
    "custom": {"affiliation": "Mill Lab, Leeds.; Oven Lab, York.", "NR": "59", "accession": "WOS:1"},
}


@pytest.mark.parametrize("text", [TEXT, textwrap.indent(TEXT, "    "), TEXT.replace("\n", "\n\n")], ids=range(3))
def test_a_record(read, text):
    library = read(text)
    assert (library.ids, library.records, library.damages) == (["WOS:1"], [RECORD], [])


def test_a_last_record_without_its_end_is_cut_short(read):
    library = read(f"{TEXT}\nPT J\nTI Flour d")
    assert (library.records, library.damaged_lines) == ([RECORD], [25])


@pytest.mark.parametrize(
    ("publication", "document", "item_type"),
    [
        *[("J", "Article; Proceedings Paper", "article-journal"), ("S", "Proceedings Paper", "paper-conference")],
        *[("B", "Article; Book Chapter", "chapter"), ("B", "Book", "book"), ("P", "", "patent")],
    ],
)
def test_types(publication, document, item_type):
    assert build_wos_record([("PT", publication), ("DT", document), ("TI", "Walls")])["type"] == item_type
