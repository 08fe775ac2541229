"""`Database.ingest` stores what `--save` does."""

import io
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest

import ecrf
from ecrf.api import finding
from ecrf.cli import run
from ecrf.kinds.registry import find_kind
from tests.document.pdf.writer import lines, pdf

EXAMPLES = Path(__file__).parents[2] / "examples"
PAPER = EXAMPLES / "paper.pdf"
KNUTH = "D. E. Knuth. Literate programming. The Computer Journal, 27(2):97-111, 1984."

pytestmark = pytest.mark.filterwarnings("ignore:.*set aside:ecrf.EcrfWarning")


@pytest.fixture
def database():
    with ecrf.Database(":memory:") as database:
        yield database


def everything(database):
    return [*database.objects(), *database.objects(kind="person")]


@pytest.mark.parametrize("executor", [None, 2])
@pytest.mark.parametrize(
    ("kind", "names"),
    [
        ("citation", ["paper.pdf", "references.txt", "homepage.html", "references.txt"]),
        ("header", ["paper.pdf"]),
        ("homepage", ["homepage.html"]),
    ],
)
def test_it_stores_what_the_command_does(tmp_path, database, kind, names, executor):
    paths = [str(EXAMPLES / name) for name in names]
    assert (
        run(["extract", kind, *paths, "--db", str(tmp_path / "a.db"), "--save", "-o", str(tmp_path / "a.jsonl")]) == 0
    )
    ecrf.write(database.ingest(ecrf.load(kind), paths, executor=executor), tmp_path / "b.jsonl")
    assert (tmp_path / "b.jsonl").read_bytes() == (tmp_path / "a.jsonl").read_bytes() != b""
    with ecrf.Database(tmp_path / "a.db") as saved:
        assert everything(database) == everything(saved)


@pytest.mark.parametrize("given", ["path", "list", "folder", "stream"])
def test_a_paper_is_stored_with_its_authors_and_linked_to_what_it_cites(tmp_path, database, given):
    shutil.copy(PAPER, tmp_path)
    files = {"path": PAPER, "list": [str(PAPER)], "folder": tmp_path, "stream": io.BytesIO(PAPER.read_bytes())}[given]
    results = database.ingest("citation", files)
    assert (len(database), database.stats(kind="person")["objects"]) == (6, 3)
    [paper] = database.search("Reading Harbour Tide Ledgers with Conditional Random Fields", limit=1)
    assert [link.id for link in paper.links["cites"]] == [result.object for result in results]


def test_a_users_kind(database):
    offers = ecrf.train(EXAMPLES / "offers/offer.toml", EXAMPLES / "offers/labelled.txt", max_iterations=10)
    results = database.ingest(offers, EXAMPLES / "offers/new.txt")
    assert database.own_kinds() == ["offer"]
    assert {stored.id for stored in database.objects(kind="offer")} == {result.object for result in results}


@pytest.mark.parametrize("pool", [lambda: None, lambda: ThreadPoolExecutor(2)])
def test_each_file_is_guided_by_all_those_before_it(database, pool):
    corrected = io.StringIO()  # Only a confirmed record guides the parser.
    ecrf.write([ecrf.load("citation").extract(KNUTH)], corrected, format="jsonl")
    files = [io.StringIO(corrected.getvalue()), io.StringIO(KNUTH)]
    first, second = database.ingest("citation", files, executor=pool())
    assert (first.evidence, first.object) == ((), second.object)
    assert "record" in second.evidence


def test_the_lazy_form_stores_results_as_they_are_asked_for(database):
    results = database.iter_ingest("citation", [io.StringIO(KNUTH), PAPER])
    assert len(database) == 0
    assert (next(results).object, len(database)) == (1, 1)


def test_a_bad_file_costs_only_itself(database):
    errors, counts = [], []
    files = ["absent.txt", (io.BytesIO(pdf(lines(72, 72, ["Minutes"]))), "minutes.pdf"), io.StringIO(KNUTH)]
    results = database.ingest("citation", files, on_error=errors.append, progress=lambda *both: counts.append(both))
    assert [str(error).partition(":")[0] for error in errors] == ["absent.txt", "minutes.pdf"]
    assert (len(results), len(database), counts[-1]) == (1, 1, (3, 2))


def refuse(content, source):
    raise ecrf.EcrfError("a scan")


@pytest.mark.parametrize(("finder", "message"), [(lambda *_: [], "it has no header"), (refuse, "a scan")])
def test_the_references_outlive_a_missing_header(database, monkeypatch, finder, message):
    monkeypatch.setattr(
        finding, "find_kind", lambda name: replace(find_kind(name), finders_by_file_type={"pdf": finder})
    )
    with pytest.warns(ecrf.EcrfWarning, match=f"{message}; .* not linked"):
        assert len(database.ingest("citation", PAPER)) == len(database) == 5


@pytest.mark.parametrize("name", ["pasted", Path("pasted")])
def test_one_stream_with_its_name(database, name):
    [result] = database.ingest("citation", (io.StringIO(KNUTH), name), on_error=pytest.fail)
    assert database.get(result.object).mentions[0].source == "pasted"


def test_a_folder_may_hold_the_database(tmp_path):
    (tmp_path / "refs.txt").write_text(KNUTH)
    with ecrf.Database(tmp_path / "library.db") as database:
        assert len(database.ingest("citation", tmp_path, executor=0, on_error=pytest.fail)) == 1
