import pickle
import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest

from ecrf import EcrfError
from ecrf.database import queries
from ecrf.database.matching import IDENTIFIER, TEXT
from ecrf.database.matching.schema import Attribute, Schema
from ecrf.database.store import Store
from ecrf.schemas.paper import PAPER
from ecrf.text.folding import fold
from tests.database.invented import imported, paper, parsed, sources

PERSON = Schema(
    name="person",
    attributes=(
        Attribute(name="name", role="key", matcher=TEXT, label="name"),
        Attribute(name="email", role="important", matcher=IDENTIFIER),
    ),
)


def test_schemas_share_a_file_and_nothing_else():
    store, name = Store(":memory:"), paper(1)["title"]
    assert store.add(PAPER, [imported(paper(1))]) == [1]
    people = [imported({"name": name}), imported({"name": "Bo Lind"}), imported({"name": name, "email": "a@b.c"}, "b")]
    assert store.add(PERSON, people) == [2, 3, 2]
    assert sources(store, PERSON) == {2: ["a.bib", "b"], 3: ["a.bib"]}
    assert store.find_similar(PERSON, [fold(name)], 1) == [[(2, 1.0)]]
    assert (store.schema_name(2), queries.compute_stats(store, PAPER)["mentions"]) == ("person", 1)
    with pytest.raises(EcrfError, match="object 2 is a person, not a paper"):
        store.merge(PAPER, [1, 2])


def test_a_link_follows_its_mentions_through_merges_and_splits():
    store = Store(":memory:")
    store.add(PAPER, [imported(paper(1)), imported(paper(2))])
    store.add(PERSON, [imported({"name": "Bo Lind"})])
    with store.write_transaction() as connection:
        connection.execute("INSERT INTO links VALUES (3, 'author-of', 2, 1)")

    def links():
        query = """SELECT a.object, type, b.object FROM links
            JOIN mentions AS a ON a.id = mention JOIN mentions AS b ON b.id = other"""
        with store.read_transaction() as connection:
            return connection.execute(query).fetchall()

    store.merge(PAPER, [1, 2])
    assert links() == [(3, "author-of", 1)]
    store.split(PAPER, 1, [2])
    assert links() == [(3, "author-of", 2)]


def test_what_another_connection_adds_is_found_at_once(tmp_path):
    reader, writer = Store(tmp_path / "a.db"), Store(tmp_path / "a.db")
    for work in range(1, 6):
        assert reader.match_records(PAPER, [paper(work)]) == [None]
        writer.add(PAPER, [imported(paper(work))])
        assert reader.match_records(PAPER, [paper(work, page=None, issued=None)]) == [work]


def test_a_reader_keeps_one_view_and_holds_up_no_writer(tmp_path):
    reader, writer = Store(tmp_path / "a.db"), Store(tmp_path / "a.db")
    with reader.read_transaction():
        assert sources(reader) == {}
        writer.add(PAPER, [imported(paper(1))])
        assert sources(reader) == {}
    with writer.write_transaction():
        assert sources(reader) == {1: ["a.bib"]}


def test_an_interrupted_batch_leaves_no_trace(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    store = Store(":memory:")
    with monkeypatch.context() as patch:
        patch.setattr("ecrf.database.search.terms.make_term_keys", interrupt)  # after the texts have been indexed
        with pytest.raises(KeyboardInterrupt):
            store.add(PAPER, [imported(paper(1))])
    assert store.find_similar(PAPER, [fold(paper(1)["title"])], 5) == [[]]
    assert store.add(PAPER, [imported(paper(2)), imported(paper(1))]) == [1, 2]


def test_what_a_failing_source_gave_is_kept():
    def mentions():
        yield imported(paper(1))
        raise EcrfError("cut short")

    store = Store(":memory:")
    with pytest.raises(EcrfError, match="cut short"):
        store.add(PAPER, mentions())
    assert sources(store) == {1: ["a.bib"]}


def test_threads_share_a_store():
    store = Store(":memory:")
    with ThreadPoolExecutor(4) as threads:
        ids = list(threads.map(lambda n: store.add(PAPER, [parsed(paper(n % 3), number=n)])[0], range(18)))
    assert ids == ids[:3] * 6
    assert list(map(len, sources(store).values())) == [6, 6, 6]


@pytest.mark.parametrize("path", ["a.db", ":memory:"])
def test_a_pickled_store_opens_from_any_folder(path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    store = Store(path)
    store.add(PAPER, [imported(paper(1))])
    monkeypatch.chdir(tmp_path.parent)
    assert pickle.loads(pickle.dumps(store)).match_records(PAPER, [paper(1)]) == [1]


def test_any_text_is_stored_as_it_is():
    store, odd = Store(":memory:"), "'); DROP TABLE objects; -- \x00 \ud800 %_ 漢字"
    mention = imported({"title": odd, "DOI": odd, "author": [{"literal": odd}]}, odd, odd)
    assert queries.fetch_objects(store, PAPER, store.add(PAPER, [mention]))[0].mentions == (mention,)


def test_a_dropped_store_closes_its_connection():
    store = Store(":memory:")
    with store.read_transaction() as connection:
        pass
    del store
    with pytest.raises(sqlite3.ProgrammingError, match="closed"):
        connection.execute("SELECT 1")
