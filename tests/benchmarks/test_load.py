import sys
from dataclasses import replace

import pytest

import ecrf
from benchmarks.speed import load


@pytest.mark.skipif(sys.platform != "linux", reason="the workers are found in /proc")
def test_under_load_every_request_is_answered_and_every_write_kept(tiny, monkeypatch):
    monkeypatch.setattr(load, "_CLIENTS", 8)
    answers, writes, _ = load.measure_load(replace(tiny, scale=0.07))
    statuses = {column for row in answers.rows.values() for column in row} - {"median ms"}
    assert statuses <= {"status 200", "status 204", "status 400", "status 503"}
    counts = writes.rows["the library"]
    assert min(counts["books acknowledged"], counts["workers killed"]) > 0
    assert counts["missing or stale"] == counts["tracebacks logged"] == 0


def test_a_lost_write_is_counted(tmp_path):
    ecrf.Database(tmp_path / "library.db").close()
    client = load.Client("http://127.0.0.1:1", 0, load.Material([], []))
    client.notes["10.5555/1"] = None
    assert load._check_writes(tmp_path / "library.db", [client])["missing or stale"] == 1
