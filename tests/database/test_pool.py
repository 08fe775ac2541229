"""Threads that share one database."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import ecrf
from ecrf.database import pool, queries
from ecrf.errors import InputError, StoreBusyError, StoreError
from ecrf.schemas.paper import PAPER
from tests.database.invented import imported, paper


@pytest.fixture
def database(tmp_path):
    with ecrf.Database(tmp_path / "a.db", timeout=0.05) as opened:
        opened._store.add(PAPER, [imported(paper(0))])
        yield opened


def test_during_a_write_others_read_what_was_committed_and_cannot_write(database):
    with ThreadPoolExecutor(1) as other, database._store.write_transaction():
        database.set(1, volume="99")
        assert other.submit(database.get, 1).result(30).record["volume"] == "1"
        with pytest.raises(StoreBusyError, match="try again"):
            other.submit(database.set, 1, note="late").result(30)
    assert database.get(1).edits == {"volume": "99"}


def test_a_long_read_holds_up_no_writer_and_keeps_its_snapshot(database):
    with ThreadPoolExecutor(1) as other, database._store.read_transaction():
        assert len(database) == 1
        other.submit(database.remove, 1).result(30)
        assert len(database) == 1
    assert len(database) == 0


@pytest.mark.parametrize("name", ["a.db", ":memory:"])
def test_many_threads_lose_no_write_and_open_few_connections(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)

    def write_and_find(number):
        [id_] = database._store.add(PAPER, [imported(paper(number))])
        database.set(id_, note=f"n{number}")
        assert database.search(paper(number)["title"])[0].id == id_

    with ecrf.Database(name) as database:
        for start in (0, 24):
            with ThreadPoolExecutor(12) as threads:
                list(threads.map(write_and_find, range(start, start + 24)))
        assert {stored.record["note"] for stored in database} == {f"n{number}" for number in range(48)}
        assert len(database._store._pool._idle) <= pool.MAX_CONNECTIONS


def test_a_connection_that_is_in_use_is_closed_when_it_is_returned(database):
    with database._store.read_transaction():
        closer = threading.Thread(target=database.close)
        closer.start()
        closer.join(30)
        assert queries.count_objects(database._store, PAPER) == 1
    with pytest.raises(StoreError, match="closed"):
        len(database)


@pytest.mark.parametrize("timeout", [-1, float("nan"), float("inf"), "1"])
def test_a_timeout_must_be_a_number_of_seconds(timeout):
    with pytest.raises(InputError, match="number of seconds"):
        ecrf.Database(":memory:", timeout=timeout)
