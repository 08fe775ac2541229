"""The declared types are true of what the library gives. `make lint` has mypy check examples/typed_records.py."""

import json
import lzma
import subprocess
import sys
from itertools import islice
from pathlib import Path

import pytest
from pydantic import TypeAdapter

import ecrf
from ecrf import dict_types
from ecrf import record_types as types
from ecrf.formats import items
from ecrf.formats.readers import Entry, read_library

ROOT = Path(__file__).resolve().parents[1]
EXAMPLES = ROOT / "examples"
pytestmark = pytest.mark.filterwarnings("ignore::ecrf.EcrfWarning")


def check(declared, values):
    """Assert that there are values, that they are plain JSON data, and that they have only declared keys and types."""
    values = list(values)
    assert values
    assert repr(json.loads(json.dumps(values))) == repr(values)
    TypeAdapter(list[declared]).validate_python(values, strict=True, extra="forbid")


def read_records(paths):
    return (entry.record for path in paths for entry in read_library(path) if isinstance(entry, Entry))


def test_the_keys_are_those_that_readers_and_writers_know():
    assert set(types.CslItem.__annotations__) == {*items.CSL_KEYS, "type", "locator", "custom"}
    assert set(types.Author.__annotations__) == {*types.Name.__annotations__, *items.DETAIL_KEYS}
    assert tuple(types.PersonRecord.__annotations__) == items.PERSON_KEYS
    assert tuple(types.OfferRecord.__annotations__) == items.OFFER_KEYS


@pytest.mark.parametrize(
    ("kind", "declared", "names"),
    [
        ("citation", types.CslItem, ["references.txt", "paper.pdf", "manuscript.docx", "homepage.html"]),
        ("header", types.HeaderRecord, ["paper.pdf", "paper.html", "manuscript.docx"]),
        ("homepage", types.PersonRecord, ["homepage.html"]),
        ("product", types.OfferRecord, ["crawl"]),
    ],
)
def test_results(kind, declared, names):
    extractor = ecrf.load(kind, database=ecrf.Database(":memory:") if kind == "citation" else None)
    results = extractor.extract_files(EXAMPLES / name for name in names)
    check(dict_types.ResultDict[declared], (result.to_dict(runs=True) for result in results))


def test_imported_records():
    check(types.CslItem, read_records([*ROOT.glob("tests/fuzz/samples/library.*"), *EXAMPLES.glob("search/*")]))


def test_real_exports(data):
    notes = ("README.md", "expected.jsonl", "sources.tsv")
    check(types.CslItem, read_records(path for path in (data / "exports").iterdir() if path.name not in notes))


def test_real_citations_and_headers(data):
    with lzma.open(data / "citations/citations.jsonl.xz") as lines:
        texts = [json.loads(line)["text"] for line in islice(lines, 0, None, 5)]
    check(types.CslItem, (result.record for result in ecrf.load("citation").extract_many(texts)))
    headers = ecrf.load("header").extract_files(sorted((data / "articles/pdf").iterdir())[::5])
    check(types.HeaderRecord, (result.record for result in headers))


def test_what_a_database_returns():
    with ecrf.Database(":memory:") as database:
        check(dict_types.ImportedDict, [database.import_file(EXAMPLES / "library.bib").to_dict()])
        database.ingest(ecrf.load("citation"), [EXAMPLES / "paper.pdf"])
        database.merge(1, 2)
        database.set(1, year=1990)
        check(dict_types.ObjectDict, (stored.to_dict() for stored in database))
        check(dict_types.ExplanationDict, (database.explain(stored.id).to_dict() for stored in database))
        check(dict_types.DoubtDict, [database.compare(1, 3).to_dict()])
        check(dict_types.CitationDict, (link.to_dict() for link in database.citations()))
        check(dict_types.CitedDict, (cited.to_dict() for cited in database.most_cited()))
        check(dict_types.RematchDict, [database.rematch().to_dict()])


def test_what_the_other_functions_return():
    check(dict_types.DeduplicatedDict, [ecrf.dedupe(sorted(EXAMPLES.glob("search/*"))).to_dict(details=True)])
    check(dict_types.MinedDict, [ecrf.mine(EXAMPLES / "shops").to_dict()])
    check(dict_types.CatalogueDict, [ecrf.catalogue(EXAMPLES / "crawl").to_dict()])
    evaluation = ecrf.evaluate("citation", [ecrf.Example("A. Oake. Moths. 1999.", (ecrf.Span("note", 0, 7),))])
    check(dict_types.EvaluationDict, [evaluation.to_dict()])
    assert (len(evaluation.to_dict()["errors"]), evaluation.to_dict(errors=0)["errors"]) == (1, [])


def test_the_types_need_no_other_package():
    program = "import sys; sys.modules['typing_extensions'] = None; from ecrf.dict_types import *; ResultDict[dict]"
    subprocess.run([sys.executable, "-c", program], cwd=ROOT, check=True)
