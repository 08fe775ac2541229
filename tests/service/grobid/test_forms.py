from urllib.parse import quote_plus, unquote

import pytest
from grobid_tei_xml import parse_citation_list_xml
from hypothesis import given
from hypothesis import strategies as st

from ecrf.service.grobid import forms

BOOK = "Müller, K. (1999). Mills & tides. Ely: Fen Press."
FORM = {"Content-Type": "application/x-www-form-urlencoded"}


@pytest.mark.parametrize(
    ("accept", "is_bibtex"),
    [
        ("*/*", False),
        ("text/plain", False),
        ("Application/X-BibTeX; charset=UTF-8", True),
        ("application/x-bibtex, */*", True),
        ("application/xml, application/x-bibtex", False),
        ("application/xml;q=0.5, application/x-bibtex;q=0.9", True),
        ("application/x-bibtex; q=0.1, application/*", False),
        ("application/x-bibtex;q=0", False),
        ("application/x-bibtex;q=high", True),
    ],
)
def test_accept_chooses_the_format(client, accept, is_bibtex):
    text = client.post("/api/processCitation", data={"citations": BOOK}, headers={"Accept": accept}).text
    assert text.startswith("@book" if is_bibtex else "<biblStruct")


@pytest.mark.parametrize(
    "request_",
    [
        {"content": f"includeRawCitations=1&citations={quote_plus(BOOK)}", "headers": FORM},
        {"content": f"citations={quote_plus(BOOK, encoding='cp1252')}&&includeRawCitations=TRUE&", "headers": FORM},
        {"content": f"citations={BOOK.replace('&', '%26')}&includeRawCitations=1".encode(), "headers": FORM},
        {"files": {"citations": (None, BOOK), "includeRawCitations": (None, "1")}},
    ],
)
def test_each_way_to_send_a_form(client, request_):
    [entry] = parse_citation_list_xml(client.post("/api/processCitationList", **request_).text)
    assert entry.unstructured == BOOK


@given(st.text("a +=&%\\é王😀\n\0"), st.text(st.sampled_from(r"%\xu05Nné{")))
def test_percent_signs_are_read_as_the_standard_library_reads_them(text, bare):
    body = f"a={quote_plus(text)}&b={bare}".encode()
    assert forms._split_fields(body) == [("a", text), ("b", unquote(bare))]


@pytest.mark.parametrize("count", [3, 4])
def test_the_number_of_citations_is_limited(client, monkeypatch, count):
    monkeypatch.setattr(forms, "MAX_REQUEST_FIELDS", 3)
    response = client.post("/api/processCitationList", data={"citations": [""] * count})
    assert response.status_code == (200 if count == 3 else 413)
