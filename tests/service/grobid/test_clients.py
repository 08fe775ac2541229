"""GROBID's clients, unchanged, against the real command. What they end up with must be what `-f jsonl` writes."""

import hashlib
import io
import json
import shutil
from pathlib import Path

import httpx
import pytest
from grobid_client.grobid_client import GrobidClient
from grobid_tei_xml import parse_citation_list_xml, parse_citation_xml, parse_document_xml
from pybtex.database import parse_string

import ecrf
from ecrf.formats.items import name_parts, year_of
from ecrf.formats.readers.latex import decode_latex
from tests.formats.writers.tei.checks import compare

PAPER = Path(__file__).resolve().parents[3] / "examples/paper.pdf"
TOKEN = "an-invented-token"
LINES = [
    "Okonjo RT, van der Berg M. Salt & sugar on ferries. Scand J Work Environ Health 2009;35(2):140-7.",
    "",
    "World Health Organization. (2004). Peat smoke: 100% of the facts. Geneva: Fen Press. https://example.org/a?b=1&c",
    "Müller, K. (1999). Mills. In D. Reed (Ed.), Fuels of the north (pp. 3–12). Ely: Fen Press. doi:10.1000/182",
]
EVERY_OPTION = dict.fromkeys(
    (
        *("generate_ids", "consolidate_header", "consolidate_citations", "include_raw_citations"),
        *("include_raw_affiliations", "tei_coordinates", "segment_sentences"),
    ),
    True,
)


def read_rows(results):
    ecrf.write(results, stream := io.StringIO(), format="jsonl")
    return [json.loads(line) for line in stream.getvalue().splitlines()]


@pytest.fixture(scope="module")
def header():
    return read_rows(ecrf.load("header").extract_file(PAPER))[0]["record"]


@pytest.fixture(scope="module")
def references():
    return read_rows(ecrf.load("citation").extract_file(PAPER))


@pytest.fixture(scope="module")
def url(start_server):
    """The address of a server that needs a token, which is all that these clients can be given."""
    return start_server("--token", TOKEN).url.replace("//", f"//anyone:{TOKEN}@")


@pytest.fixture
def grobid(url, monkeypatch):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    return GrobidClient(grobid_server=url)


@pytest.fixture
def process(grobid, tmp_path):
    """Runs the client over the files in `tmp_path`, and returns what it wrote, by name."""

    def process(service, **options):
        grobid.process(service, str(tmp_path), output=str(tmp_path / "out"), n=2, **options)
        return {path.name: path.read_text("utf-8") for path in (tmp_path / "out").iterdir()}

    return process


def list_names(record):
    """List the authors as the client's converters print them, with one given name."""
    return [" ".join([*given.split()[:1], family]) for family, given, _ in map(name_parts, record["author"])]


def check_converted(written, stem, records):
    """Compare the references in the client's JSON and Markdown with their records."""
    items = json.loads(written[f"{stem}.json"])["references"]
    lines = [line for line in written[f"{stem}.md"].splitlines() if "(" in line and line.startswith("**[")]
    for item, line, record in zip(items, lines, records, strict=True):
        names, year = list_names(record), year_of(record["issued"])
        assert (item["title"], item["year"], item["authors"]) == (
            record["title"],
            int(year),
            names if len(names) > 1 else names[0],
        )
        assert [item.get(key.lower()) for key in ("volume", "issue", "publisher", "DOI", "URL")] == [
            record.get(key) for key in ("volume", "issue", "publisher", "DOI", "URL")
        ]
        assert all(text in line for text in (record["title"], names[0], f"({year})"))
        assert ("pp. " in line) == ("page" in record)


def test_only_the_right_password_opens_the_server(grobid, url):
    assert grobid.ping() == (True, 200)
    assert GrobidClient(grobid_server=url.replace(TOKEN, "wrong"), check_server=False).ping() == (False, 401)


def test_a_header(grobid, header):
    _, status, text = grobid.process_pdf("processHeaderDocument", str(PAPER))
    document = parse_document_xml(text)
    compare(document.header, header)
    assert (status, document.abstract, document.citations) == (200, header["abstract"], [])
    assert document.pdf_md5 == hashlib.md5(PAPER.read_bytes()).hexdigest().upper()


def test_references(grobid, references):
    [(_, _, text)] = grobid.process_documents("processReferences", [PAPER.read_bytes()], include_raw_citations=True)
    for biblio, row in zip(parse_citation_list_xml(text), references, strict=True):
        compare(biblio, row["record"])
        assert biblio.unstructured == row["text"]


def test_a_folder_of_papers_with_every_option(process, tmp_path, header, references):
    shutil.copy(PAPER, tmp_path)
    (tmp_path / "cut.pdf").write_bytes(PAPER.read_bytes()[:300])
    options = {"flavor": "article/light", "json_output": True, "markdown_output": True}
    written = process("processFulltextDocument", **EVERY_OPTION, **options)
    assert "truncated or damaged" in written["cut_400.txt"]
    document = parse_document_xml(written["paper.grobid.tei.xml"])
    compare(document.header, header)
    for biblio, row in zip(document.citations, references, strict=True):
        compare(biblio, row["record"])
    converted = json.loads(written["paper.json"])
    assert (document.body, converted["body_text"]) == (None, [])
    assert (converted["biblio"]["title"], converted["biblio"]["authors"]) == (header["title"], list_names(header))
    assert [paragraph["text"] for paragraph in converted["biblio"]["abstract"]] == [header["abstract"]]
    assert all(text in written["paper.md"] for text in (f"# {header['title']}", *header["affiliation"]))
    assert "Published on" not in written["paper.md"]  # The paper states no date, though its references do.
    check_converted(written, "paper", [row["record"] for row in references])


def test_a_text_file_of_citations(process, tmp_path):
    (tmp_path / "list.txt").write_text("\n".join(LINES), "utf-8-sig", newline="\r\n")
    written = process("processCitationList", json_output=True, markdown_output=True)
    records = [row["record"] for row in read_rows(ecrf.load("citation").extract_many(filter(None, LINES)))]
    first, blank, *rest = parse_citation_list_xml(written["list.grobid.tei.xml"])
    assert blank.is_empty()
    for biblio, record in zip([first, *rest], records, strict=True):
        compare(biblio, record)
    check_converted(written, "list", records)


def test_a_citation(url):
    response = httpx.post(f"{url}/api/processCitation", data={"citations": LINES[3]}, trust_env=False)
    compare(parse_citation_xml(response.content), read_rows(ecrf.load("citation").extract(LINES[3]))[0]["record"])


def ask_as_jabref(url, service, **request):
    """Send a request as JabRef does, and return the entries by their keys."""
    headers = {"Accept": "application/x-bibtex"}
    response = httpx.post(f"{url}/api/{service}", headers=headers, timeout=20, trust_env=False, **request)
    assert (response.status_code, response.headers["content-type"]) == (200, "application/x-bibtex; charset=UTF-8")
    return parse_string(response.text, "bibtex").entries


def compare_bibtex(entry, record):
    fields = {name: decode_latex(value) for name, value in entry.fields.items()}
    assert (fields["title"], fields.get("year", "")) == (record["title"], year_of(record.get("issued")))
    assert fields.get("journal", fields.get("booktitle")) == record.get("container-title")
    assert [fields.get(name) for name in ("volume", "number", "publisher", "doi", "abstract")] == [
        record.get(key) for key in ("volume", "issue", "publisher", "DOI", "abstract")
    ]
    assert entry.fields.get("pages", "").replace("--", "-") == record.get("page", "")
    families = [decode_latex(" ".join(name.prelast_names + name.last_names)) for name in entry.persons["author"]]
    assert families == [name_parts(name)[0] for name in record["author"]]


@pytest.mark.parametrize("line", [line for line in LINES if line])
def test_jabrefs_citation(url, line):
    entries = ask_as_jabref(url, "processCitation", data={"citations": line, "consolidateCitations": "1"})
    compare_bibtex(entries["-1"], read_rows(ecrf.load("citation").extract(line))[0]["record"])


def test_jabrefs_paper(url, header, references):
    files = {"input": (r"C:\Users\ann\paper.pdf", PAPER.read_bytes(), "application/octet-stream")}
    [entry] = ask_as_jabref(url, "processHeaderDocument", files=files).values()
    compare_bibtex(entry, header)
    assert "file" not in entry.fields
    entries = ask_as_jabref(url, "processReferences", files=files, data={"consolidateCitations": "WITH_METADATA"})
    assert list(entries) == list(map(str, range(len(references))))
    for entry, row in zip(entries.values(), references, strict=True):
        compare_bibtex(entry, row["record"])
