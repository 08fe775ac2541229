import pytest

from ecrf.datatypes import Span
from ecrf.text.identifiers import find_identifiers, parse_doi, search_doi


def identifiers_in(text, spans=()):
    record = {}
    find_identifiers(text, spans, record)
    return record


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("(doi:10.5555/a(1)2).", {"DOI": "10.5555/a(1)2"}),
        ("https://dx.doi.org/10.5555%2Fab.12", {"DOI": "10.5555/ab.12"}),
        ("https://doi.org/10.5555/\n    1914185", {"DOI": "10.5555/1914185"}),
        ("doi:10.5555/ab-\r\n      12", {"DOI": "10.5555/ab-12"}),
        ("http://example.org/a_\n    b.html", {"URL": "http://example.org/a_b.html"}),
        ("doi:10.5555/ab.12. Epub 2010", {"DOI": "10.5555/ab.12"}),
        ("doi:10.5555/ab.12. 2010.", {"DOI": "10.5555/ab.12"}),
        ("doi :10.5555/ab.12.URL http: //dx.doi.org/10.5555/ab.12", {"DOI": "10.5555/ab.12"}),
        ("10.5555/ab12[ arXiv:1702.98765[hep-th]]", {"DOI": "10.5555/ab12", "custom": {"arxiv": "1702.98765"}}),
        ("https://doi.org/10.5555/ab http://example.org/ab", {"DOI": "10.5555/ab", "URL": "http://example.org/ab"}),
        ("https://example.org/doi/10.5555/ab", {"DOI": "10.5555/ab", "URL": "https://example.org/doi/10.5555/ab"}),
        ("<http://example.org/a>.", {"URL": "http://example.org/a"}),
        ("http://example.org/a/. Fen Press, Ely.", {"URL": "http://example.org/a/"}),
        ("arXiv:cond- mat/0603987", {"custom": {"arxiv": "cond-mat/0603987"}}),
        ("[arXiv:bayes-an/9506987]", {"custom": {"arxiv": "bayes-an/9506987"}}),
        ("https://doi.org/10.5555/a%2899%2901", {"DOI": "10.5555/a(99)01"}),
        ("doi:10.5555/a%00b", {"DOI": "10.5555/a%00b"}),
        ("ISBN-10: 0-00-123456-X, ISSN 1234–5678", {"ISBN": "0-00-123456-X", "ISSN": "1234-5678"}),
        ("vol. 110.2004/5, pp. 2103.98765", {}),
    ],
)
def test_identifiers_in_unlabelled_text(text, expected):
    assert identifiers_in(text) == expected


@pytest.mark.parametrize(
    ("key", "prefix", "address"),
    [
        ("DOI", "doi:", "10.5555/j.bandl.2013.04.017"),
        ("DOI", "https://doi.org/", "10.5555/s41065-019-0087-3"),
        ("DOI", "DOI ", "10.5555/PhysRevB.71.094512"),
        ("DOI", "doi: ", "10.5555/978-3-319-98788-0_14"),
        ("DOI", "doi: ", "10.5555/S0140-6736(99)01234-5"),
        ("URL", "", "https://example.org/peat-maps/2019/index.html?area=4"),
    ],
)
def test_a_line_may_break_anywhere_in_a_labelled_address(key, prefix, address):
    wrong = []
    for position in range(8, len(address)):
        text = f"{prefix}{address[:position]}\n{address[position:]}"
        if identifiers_in(f"{text}. Fen Press.", [Span("identifier", 0, len(text))]) != {key: address}:
            wrong.append(text)
    assert wrong == []


@pytest.mark.parametrize("text", ["ISBN 978-0-\n306-40615-7", "ISBN:\n0-306-40615-2", "arXiv preprint\n2103.09876"])
def test_a_hanging_indent_inside_an_identifier_changes_nothing(text):
    assert identifiers_in(text.replace("\n", "\n      ")) == identifiers_in(text) != {}


@pytest.mark.parametrize(
    "doi",
    [
        "10.5555/a%20b",
        "10.5555/j.cnki.2015（2）",
        "10.5555/0022-2585(2007)44[Abcd]2.0.CO;2",
        "10.5555/8<6::A>3.0.CO;2-0",
    ],
)
def test_a_field_keeps_all_of_an_unusual_doi(doi):
    assert parse_doi(doi) == parse_doi(doi.replace(";2-", "; 2-")) == doi


def test_a_printed_doi_is_decoded_only_in_an_address():
    assert search_doi("doi:10.5555/a%28b") == "10.5555/a%28b"
    assert search_doi("https://doi.org/10.5555/a%28b") == "10.5555/a(b"
