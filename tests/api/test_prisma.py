import json
import random
from pathlib import Path

import pytest

import ecrf
from tests.database.invented import CONFERENCE, JOURNAL, TWO_WORKS_AND_A_VAGUE_ONE, author, cited, header, paper

SEARCHES = sorted(map(str, (Path(__file__).parents[2] / "examples" / "search").iterdir()))


@pytest.fixture
def db(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return ecrf.Database(":memory:")


def write(name, records):
    Path(name).write_text(json.dumps(records))
    return name


def assert_counts_as_dedupe(db, files):
    counts, result = db.prisma_counts(), ecrf.dedupe(files)
    assert list(counts.sources) == [each[:3] for each in result.sources]
    expected = result.records, result.duplicates, 0, len(result.works), len(result.doubts), len(result.versions)
    assert counts[1:7] == expected


def test_the_example_search_counts_as_in_dedupe(db):
    for path in SEARCHES:
        db.import_file(path)
    assert_counts_as_dedupe(db, SEARCHES)
    assert db.prisma_counts()[1:] == (10, 3, 0, 7, 2, 0, 0)


@pytest.mark.parametrize("seed", range(5))
def test_repeated_entries_count_once_however_often_the_file_is_imported(db, seed):
    rng = random.Random(seed)
    pool = [record | {"id": f"k{at}"} for at, record in enumerate([JOURNAL, CONFERENCE, *map(paper, range(2, 9))])]
    files = [write(f"{name}.json", rng.choices(pool, k=8)) for name in "abc"]
    for path in [*files, *files]:
        db.import_file(path)
    assert_counts_as_dedupe(db, files)
    write("a.json", [*json.loads(Path("a.json").read_text()), *rng.choices(pool, k=4)])
    db.import_file("a.json")
    assert_counts_as_dedupe(db, files)
    db.remove(source="b.json")
    assert_counts_as_dedupe(db, files[::2])


def test_parsed_references_and_their_doubts_are_no_records(db):
    first, second, vague = TWO_WORKS_AND_A_VAGUE_ONE.values()
    db.import_file(write("a.json", [first, second, paper(2), paper(2, note="Again")]))
    before = db.prisma_counts()
    reference = ecrf.Result(kind="citation", text="Vague", spans=(), record=vague, confidence=0.9, source="a.json")
    db.add_many([cited(2), cited(3, 2), reference], listed_by=header(4, [author("Ann Reed")]))
    assert db.review()
    db.merge(db.get(3).id, db.search(paper(3)["title"])[0].id)
    assert db.prisma_counts() == before._replace(parsed=4)


def test_a_persons_duplicates_are_told_from_those_of_matching(db):
    def count():
        return db.prisma_counts()[2:5]

    db.import_file(write("a.json", [paper(1), paper(2), paper(3), paper(1, note="Again")]))
    db.merge(1, 1)
    assert count() == (1, 0, 3)
    db.merge(1, 2)
    db.import_file(write("b.json", [paper(2)]))
    assert count() == (3, 1, 2)
    db.merge(1, 3)
    assert count() == (4, 2, 1)
    db.split(1, [3])
    assert count() == (3, 1, 2)
    db.undo()
    db.undo()
    assert count() == (3, 1, 2)
    db.remove(source="a.json")
    assert count() == (0, 0, 1)


def test_an_empty_library_and_one_of_format_1_are_counted(db):
    assert db.prisma_counts() == ((), 0, 0, 0, 0, 0, 0, 0)
    Path("old.db").write_bytes((Path(__file__).parents[1] / "database" / "version1.db").read_bytes())
    with ecrf.Database("old.db") as old:
        assert (old.prisma_counts()[1:6], old.decisions()) == ((4, 1, 0, 3, 1), [])
