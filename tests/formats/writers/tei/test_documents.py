import io
import json
import lzma
from itertools import islice
from pathlib import Path

import pytest
from grobid_tei_xml import parse_citation_list_xml, parse_document_xml

import ecrf
from ecrf.formats.items import record_or_text
from ecrf.formats.writers.table import format_of
from tests.formats.writers.tei.checks import compare, list_missing, parse

EXAMPLES = Path(__file__).resolve().parents[4] / "examples"


def write(items, **options):
    ecrf.write(items, stream := io.StringIO(), format="tei", **options)
    return stream.getvalue()


def check_list(text, records):
    entries = parse(text).findall("text/back/div/listBibl/biblStruct")
    for entry, biblio, record in zip(entries, parse_citation_list_xml(text), records, strict=True):
        assert list_missing(entry, record) == []
        compare(biblio, record)


@pytest.fixture(scope="module")
def header():
    return next(ecrf.load("header").extract_file(EXAMPLES / "paper.pdf"))


@pytest.mark.parametrize(
    ("name", "format"),
    [("a.tei", "tei"), ("a.b.TEI.xml", "tei"), ("a.xml", "xml"), ("tei.xml", "xml"), ("a.tei.txt", "text")],
)
def test_extensions(name, format):
    assert format_of(Path(name)) == format


def test_references_are_a_list_with_their_texts():
    results = list(ecrf.load("citation").extract_file(EXAMPLES / "references.txt"))
    check_list(text := write(results), [result.record for result in results])
    assert [biblio.unstructured for biblio in parse_citation_list_xml(text)] == [result.text for result in results]


def test_a_short_form_is_folded_into_its_work():
    notes = ["Alma Oake, The Cutting of Peat (London: Fen Press, 1963), 12.", "Ibid., 45."]
    assert len(parse_citation_list_xml(write(ecrf.load("citation").extract_many(notes)))) == 1


def test_a_header_is_a_document(header):
    document = parse_document_xml(text := write(header))
    compare(document.header, header.record)
    assert (document.abstract, document.citations, document.body) == (header.record["abstract"], [], None)
    assert [term.text for term in parse(text).iter("term")] == header.record["keyword"].split(", ")
    assert list_missing(parse(text), header.record) == []


def test_several_headers_are_a_corpus(header):
    corpus = parse(write([header] * 3))
    assert [each.findtext(".//title") for each in corpus.findall("TEI")] == [header.record["title"]] * 3


@pytest.mark.parametrize("kind", ["citation", "header"])
def test_no_results_give_a_document_with_no_entry(kind):
    assert parse(write([], extractor=ecrf.load(kind))).find(".//biblStruct") is None


def test_it_is_written_as_the_results_come(header):
    stream, lengths = io.StringIO(), []

    def watch(result):
        for _ in range(4):
            lengths.append(stream.tell())
            yield result

    for result in (header, ecrf.load("citation").extract("Oake, A. Peat. Ely: Fen Press, 1963.")):
        ecrf.write(watch(result), stream, format="tei")
        assert lengths[-3] < lengths[-2] < lengths[-1]


def test_stored_papers_have_their_keys_and_sources(header):
    with ecrf.Database(":memory:") as database:
        database.import_file(EXAMPLES / "library.bib")
        database.add(header)
        papers = list(database.objects())
    check_list(text := write(papers, sources=True), [paper.record for paper in papers])
    first = parse(text).find(".//biblStruct")
    assert first.findtext(".//idno[@type='citation-key']") == papers[0].mentions[0].id
    assert first.findtext("note[@type='source-files']") == "library.bib"


def test_real_references(data):
    with lzma.open(data / "lists/lists.jsonl.xz") as file:
        texts = [json.loads(line)["text"] for line in islice(file, 0, 20_000, 50)]
    results = [result for result in ecrf.load("citation").extract_many(texts) if result.repeats is None]
    check_list(write(results), map(record_or_text, results))
