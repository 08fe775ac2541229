import io
import json
from pathlib import Path

import pytest

import ecrf
from tests.database.invented import paper, write_library

ROOT = Path(__file__).resolve().parents[2]
LIBRARY = ROOT / "examples" / "library.bib"
SHANNON = "Shannon, C. E. (1948). A mathematical theory of communication. Bell Syst. Tech. J., 27(3), 379-423."


@pytest.fixture
def database(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with ecrf.Database("a.db") as database:
        assert database.import_file(LIBRARY) == (11, 11, 11, 0)
        yield database


def test_importing_again_adds_nothing(database):
    before = list(database)
    assert database.import_file(LIBRARY) == (11, 0, 0, 0)
    assert list(database) == before


def test_equal_entries_at_other_positions_are_new_mentions(database):
    Path("twice.jsonl").write_text(f"{json.dumps(paper(1))}\n" * 2)
    assert database.import_file("twice.jsonl") == (2, 2, 1, 0)


def test_a_citation_joins_its_library_entry(database):
    result = ecrf.load("citation", database=database).extract(f"[7] {SHANNON}")
    assert result.object == database.add(result) == database.add(result) == 1
    known = database.get(1)
    assert [(mention.id, mention.parsed) for mention in known.mentions] == [("shannon1948", False), (1, True)]
    assert known.record["container-title"] == "Bell System Technical Journal"
    assert (known.provenance["DOI"], known.provenance["volume"]) == ((1,), (1, 2))
    assert "citation-number" not in known.record


def test_a_damaged_entry_is_a_warning_with_its_line(database):
    lines = Path(write_library("b.jsonl", range(3))).read_text().splitlines()
    Path("b.jsonl").write_text("\n".join([lines[0], lines[1][:40], lines[2]]))
    with pytest.warns(ecrf.EcrfWarning, match=r"b\.jsonl\W+(line )?2"):
        assert database.import_file("b.jsonl") == (2, 2, 2, 1)


@pytest.mark.parametrize("name", ["out.bib", "out.ris", "out.csv", "out.json", "out.jsonl"])
def test_an_export_imported_again_joins_object_for_object(database, name):
    assert database.export(name) == 11
    assert database.import_file(name) == (11, 11, 0, 0)
    assert [len(each.mentions) for each in database] == [2] * 11
    for old, new in (each.mentions for each in database):
        assert all(old.record.get(key) == new.record.get(key) for key in ("title", "author", "page", "DOI"))


def test_search_takes_the_usual_names_of_attributes(database):
    found = database.search(where={"Authors": "Tversky", "year": 1979, "journal": "econometrica"})
    assert [each.mentions[0].id for each in found] == ["kahneman1979"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda db: ecrf.Database(None), "expected the path"),
        (lambda db: db.import_file(io.StringIO()), "expected the path"),
        (lambda db: db.import_file("absent.bib"), "absent.bib: no such file"),
        (lambda db: db.stats(kind="planet"), "no kind of object 'planet'"),
        (lambda db: db.add(SHANNON), "expected a result"),
        (lambda db: db.get("1"), "no object '1'"),
        (lambda db: db.search(" ?"), "nothing to search for"),
        (lambda db: db.search(where="Knuth"), "give a dict"),
        (lambda db: db.search(where={"colour": "red"}), "no attribute 'colour'"),
        (lambda db: db.review(limit=0), "limit is 0"),
        (lambda db: db.export("./a.db", format="csv"), "the database itself"),
        (lambda db: (db.close(), len(db)), "has been closed"),
    ],
)
def test_wrong_calls(database, call, message):
    with pytest.raises(ecrf.EcrfError, match=message):
        call(database)


@pytest.mark.parametrize(
    ("name", "entries"),
    [
        *(("plume/compiler.bib", 90), ("zotero_vision.csv", 217), ("zotero_vision.bib", 232)),
        *(("zotero_law.csl.json", 1018), ("asreview_medical.ris", 8), ("pubmed_gambling.ris", 46)),
    ],
)
def test_real_libraries_come_in_whole(data, name, entries):
    path, database = data / "references" / "exports" / name, ecrf.Database(":memory:")
    done = database.import_file(path, companions=[other for other in path.parent.glob("*.bib") if "plume" in name])
    assert (done.entries, done.damaged, sum(len(each.mentions) for each in database)) == (entries, 0, entries)
