from pathlib import Path

import pytest
from grobid_tei_xml import parse_citation_list_xml, parse_citation_xml, parse_document_xml

import ecrf
from ecrf.limits import MAX_BLOCK_CHARACTERS
from ecrf.service.grobid import routes
from tests.document.pdf.writer import PICTURE, lines, pdf

PAPER = (Path(__file__).resolve().parents[3] / "examples/paper.pdf").read_bytes()
BOOK = "Alma Oake, The Cutting of Peat (London: Fen Press, 1963), 12."
TWO_WORKS = "H. Osei, Harbour tides, Coastal Res. 14, 201 (1996); L. Varga, Silt in docks, Mar. Eng. 8, 77 (2007)."
BIBTEX = {"Accept": "application/x-bibtex"}
PDF_ROUTES = ("processHeaderDocument", "processReferences", "processFulltextDocument")


@pytest.fixture
def send(make_client):
    client = make_client()

    def send(name, file=None, *, method="POST", headers=None, **fields):
        files = None if file is None else {"input": ("paper", file)}
        return client.request(method, f"/api/{name}", data=fields, files=files, headers=headers)

    return send


def test_the_state_of_the_server(client):
    assert client.get("/api/isalive").text == "true"
    assert client.get("/api/version").json()["version"] == ecrf.__version__
    assert client.get("/api/health").json() == {"ready": True, "pool": {"maxActive": 16}}


@pytest.mark.parametrize("method", ["POST", "PUT"])
def test_a_citation_is_a_bare_entry(send, method):
    response = send("processCitation", method=method, citations=BOOK)
    assert response.headers["content-type"] == "application/xml; charset=UTF-8"
    assert response.text.startswith("<biblStruct")
    assert (parse_citation_xml(response.text).title, "raw_reference" in response.text) == ("The Cutting of Peat", False)


def test_a_library_changes_no_field(send, client):
    assert (
        client.post("/api/processCitation", data={"citations": BOOK}).text
        == send("processCitation", citations=BOOK).text
    )


def test_of_several_works_the_first_is_read_and_the_raw_text_has_all(send):
    biblio = parse_citation_xml(send("processCitation", citations=TWO_WORKS, includeRawCitations="true").text)
    assert (biblio.title, biblio.unstructured) == ("Harbour tides", TWO_WORKS)
    text = send("processCitation", headers=BIBTEX, citations=TWO_WORKS, includeRawCitations="1").text
    assert f"  raw = {{{TWO_WORKS}}},\n" in text


@pytest.mark.parametrize("text", ["Ibid., 45.", "???"])
def test_a_text_that_names_no_work(send, text):
    assert send("processCitation", citations=text).status_code == 204
    assert send("processCitation", headers=BIBTEX, citations=text).text == "@misc{-1,\n  author = {}\n}\n"


@pytest.mark.parametrize("headers", [None, BIBTEX])
def test_a_blank_text(send, headers):
    response = send("processCitation", headers=headers, citations=" \n")
    assert (response.status_code, response.content) == (204, b"")


def test_a_second_citation_is_not_dropped_in_silence(send):
    assert "processCitationList" in send("processCitation", citations=[BOOK, BOOK]).json()["error"]


def test_a_text_past_the_limit(send):
    assert send("processCitation", citations="a" * (MAX_BLOCK_CHARACTERS + 1)).status_code == 413


@pytest.mark.parametrize("thread_limit", [10**9, 0])
def test_a_list_has_an_entry_for_each_text(send, monkeypatch, thread_limit):
    monkeypatch.setattr(routes, "_IN_THREAD_CHARACTERS", thread_limit)
    texts = ["Ibid.", BOOK, "", "Ibid., 45.", "a" * (MAX_BLOCK_CHARACTERS + 1), TWO_WORKS, "\x00<&", BOOK]
    entries = parse_citation_list_xml(send("processCitationList", citations=texts, includeRawCitations="1").text)
    peat = "The Cutting of Peat"
    assert [entry.title for entry in entries] == [None, peat, None, peat, None, "Harbour tides", None, peat]
    assert [entry.id for entry in entries] == [f"b{index}" for index in range(len(texts))]
    assert [entry.unstructured or "" for entry in entries] == [text.replace("\0", "\ufffd") for text in texts]
    starts = [line for line in send("processCitationList", headers=BIBTEX, citations=texts).text.split() if "@" in line]
    assert [start.partition("{")[2] for start in starts] == [f"{index}," for index in range(len(texts))]


def test_a_list_may_have_over_a_thousand_texts(send):
    assert send("processCitationList", citations=[""] * 1500).text.count("<biblStruct") == 1500


@pytest.mark.parametrize("name", ["processCitation", "processCitationList", *PDF_ROUTES])
def test_a_missing_field_is_named(send, name):
    response = send(name, citation=BOOK)
    assert response.status_code == 400
    assert ("input" if name in PDF_ROUTES else "citations") in response.json()["error"]


@pytest.mark.parametrize("name", PDF_ROUTES)
@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (PAPER[:500], "truncated or damaged"),
        (pdf(PICTURE), "needs OCR"),
        (b"", "empty"),
        (b"<html><title>Please log in</title>", "a web page, not a PDF"),
        (BOOK.encode(), "not a PDF"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read(send, name, file, cause):
    response = send(name, file)
    assert (response.status_code, cause in response.json()["error"]) == (400, True)


@pytest.mark.parametrize("name", PDF_ROUTES)
def test_a_pdf_that_holds_nothing(send, name):
    assert send(name, pdf(lines(72, 300, ["12.5 13.1 14.9 15.2 16.8 17.3"] * 12)), method="PUT").status_code == 204


def test_only_the_pages_asked_for_are_read(send):
    whole = parse_document_xml(send("processFulltextDocument", PAPER, start="-1", end="99").text)
    first = parse_document_xml(send("processFulltextDocument", PAPER, end="1").text)
    rest = parse_document_xml(send("processFulltextDocument", PAPER, start="2").text)
    assert (first.header, first.citations) == (whole.header, [])
    assert rest.citations == whole.citations != []
    assert rest.header.title != whole.header.title
    assert "within 1 to 2" in send("processHeaderDocument", PAPER, start="3").json()["error"]
    assert send("processReferences", PAPER, end="1").text.count("<biblStruct") == len(
        whole.citations
    )  # It has no `end`.


def test_a_paper_that_cites_nothing_has_no_references(send):
    page = pdf(lines(72, 100, ["Counting Moths by Torchlight"], 18) + lines(72, 140, ["Ann Oake and Maria Lind"]))
    assert send("processReferences", page).status_code == 204
    assert parse_document_xml(send("processFulltextDocument", page).text).header.title == "Counting Moths by Torchlight"


def test_raw_affiliations_come_only_when_asked_for(send):
    texts = (send("processHeaderDocument", PAPER, includeRawAffiliations=flag).text for flag in "01")
    assert [text.count('type="raw_affiliation"') for text in texts] == [0, 4]


def test_a_full_text_in_bibtex_starts_with_the_paper(send):
    header, references, both = (send(name, PAPER, headers=BIBTEX).text for name in PDF_ROUTES)
    assert both == f"{header}\n{references}"
