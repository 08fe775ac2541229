import hashlib
import sqlite3
from contextlib import closing

import numpy as np
import pytest

from ecrf.database.search import segments
from ecrf.database.search.counts import Counts
from ecrf.database.search.index import TextIndex
from ecrf.errors import EcrfError

TITLES = [f"report {number * 7919} on the harbour" for number in range(2000)]


@pytest.fixture
def connections(tmp_path):
    with closing(sqlite3.connect(tmp_path / "a.db")) as first, closing(sqlite3.connect(tmp_path / "a.db")) as second:
        first.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF")
        segments.create_tables(first)
        yield first, second


def add(connection, start, end):
    with connection:
        TextIndex(connection, "titles").add(range(start, end), TITLES[start:end])


def has(index, number):
    return index.search([TITLES[number]], 1) == [[(number, 1)]]


def test_segments_stay_few_and_leave_no_pages_behind(connections):
    connection, _ = connections
    for number in range(200):
        add(connection, number, number + 1)
    items, sizes = np.array(connection.execute("SELECT items, size FROM segments ORDER BY id").fetchall()).T
    assert items.sum() == 200
    assert all(items[:-1] > 2 * items[1:])
    assert connection.execute("SELECT sum(length(data)) FROM pages").fetchone()[0] == sizes.sum()


def test_a_merge_is_bounded(connections, monkeypatch):
    monkeypatch.setattr(segments, "_MAX_MERGE_BYTES", 1000)
    add(connections[0], 0, 100)
    add(connections[0], 100, 200)
    assert connections[0].execute("SELECT items FROM segments").fetchall() == [(100,), (100,)]


def test_a_rolled_back_segment_is_not_taken_for_its_successor(connections):
    first, second = connections
    index = TextIndex(first, "titles")
    index.add([1000], [TITLES[1000]])
    first.rollback()
    add(second, 1001, 1002)  # It has the same number and size.
    index.refresh()
    assert (has(index, 1000), has(index, 1001)) == (False, True)


def test_a_rolled_back_merge_loses_nothing(connections):
    connection, _ = connections
    add(connection, 0, 10)
    index = TextIndex(connection, "titles")
    index.add(range(10, 20), TITLES[10:20])
    connection.rollback()
    index.add([20], [TITLES[20]])
    assert [number for number in range(21) if has(index, number)] == [*range(10), 20]


def test_another_connection_sees_only_what_is_committed(connections):
    first, second = connections
    writer, reader = TextIndex(first, "titles"), TextIndex(second, "titles")
    writer.add([0], TITLES[:1])
    assert not has(reader, 0)
    first.commit()
    reader.refresh()
    assert has(reader, 0)


def test_two_writers_keep_each_others_texts(connections):
    indexes = [TextIndex(connection, "titles") for connection in connections]
    for number in range(30):
        with connections[number % 2]:
            indexes[number % 2].add([number], [TITLES[number]])
    assert all(has(indexes[1], number) for number in range(30))


def test_a_reader_outlives_the_merging_of_its_segments(connections):
    first, second = connections
    add(first, 0, 1000)
    reader = TextIndex(second, "titles")
    reader.refresh()
    add(first, 1000, 2000)
    assert has(reader, 5)
    assert has(reader, 1500)


@pytest.mark.parametrize(
    "change",
    [
        "UPDATE pages SET data = zeroblob(length(data))",
        "UPDATE pages SET data = substr(data, 2)",
        "UPDATE pages SET data = 'text'",
        "UPDATE pages SET checksum = 0",
        "DELETE FROM pages",
        "DELETE FROM pages WHERE id % 1024 = 0",
        "UPDATE segments SET size = size - 1",
        "UPDATE segments SET size = 1 << 37",
        "UPDATE segments SET size = -1",
        "UPDATE segments SET items = 'many'",
        "UPDATE segments SET stamp = stamp + 1",
        "UPDATE segments SET id = id + (1 << 50)",
    ],
)
def test_damage_is_reported_by_readers_and_writers(connections, change):
    connection, _ = connections
    keys = np.arange(2000, dtype=np.uint64)
    add(connection, 0, 1000)
    Counts(connection, "terms").add(keys)
    connection.execute(change)
    for action in (
        lambda: TextIndex(connection, "titles").search(TITLES, 1),
        lambda: TextIndex(connection, "titles").add(range(2000), TITLES),
        lambda: Counts(connection, "terms").look_up(keys),
        lambda: Counts(connection, "terms").add(keys),
    ):
        with pytest.raises(EcrfError, match=r"a\.db: its search index is damaged"):
            action()


@pytest.mark.parametrize("change", ["items - 1", "items + 1"])
def test_a_wrong_number_of_items_is_not_merged(connections, change):
    connection, _ = connections
    keys = np.arange(100, dtype=np.uint64)
    add(connection, 0, 100)
    Counts(connection, "terms").add(keys)
    connection.execute(f"UPDATE segments SET items = {change}")
    for action in lambda: Counts(connection, "terms").add(keys), lambda: add(connection, 100, 200):
        with pytest.raises(EcrfError, match="damaged"):
            action()


def test_the_stored_layout_is_fixed(connections):
    """Files in users' hands depend on it: a change needs a new version of the database format."""
    connection, _ = connections
    TextIndex(connection, "titles").add(
        range(103), [*TITLES[:100], "tides", "мерзлые грунты", "城市雨水管网的优化设计"]
    )
    Counts(connection, "terms").add(np.arange(100, dtype=np.uint64))
    stored = b"".join(data for [data] in connection.execute("SELECT data FROM pages ORDER BY id"))
    assert hashlib.sha256(stored).hexdigest()[:16] == "9837a22262f79857"
