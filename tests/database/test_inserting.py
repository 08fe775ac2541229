import json
import sqlite3
from contextlib import closing

import pytest

import ecrf
from ecrf.database import inserting, store


@pytest.mark.parametrize("count", [0, 1, 64, 200])
def test_every_row_is_inserted_once_and_the_changes_are_counted(count):
    rows = [(number, f"row {number}") for number in range(count)]
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.execute("CREATE TABLE t (id INTEGER PRIMARY KEY, text)")
        assert inserting.insert_rows(connection, "INSERT INTO t VALUES {}", rows[::3]) == len(rows[::3])
        assert inserting.insert_rows(connection, "INSERT OR IGNORE INTO t VALUES {}", rows) == count - len(rows[::3])
        assert connection.execute("SELECT * FROM t").fetchall() == rows


def fill(folder):
    """Import, edit and remove entries that only their DOIs can link, and return all that came of it."""

    def import_items(name, numbers, note=""):
        items = [{"id": f"k{number}", "DOI": f"10.5555/{number}", "note": note} for number in numbers]
        (folder / name).write_text(json.dumps(items))
        counts = database.import_file(folder / name)
        return *counts, counts.updated

    folder.mkdir()
    with ecrf.Database(folder / "a.db") as database:
        steps = [import_items("a.json", range(30)), import_items("a.json", range(30))]
        steps += import_items("b.json", range(15, 37)), import_items("b.json", range(15, 37), "edited")
        steps += database.remove(source=folder / "b.json"), import_items("b.json", range(15, 37))
        steps += database.remove(29, 30), import_items("a.json", range(30))
        steps.append([(each.id, each.record, len(each.mentions)) for each in database])
    with closing(sqlite3.connect(folder / "a.db")) as connection:
        parts = inserting.list_parts(connection, "keys")
        rows = [set(connection.execute(f"SELECT * FROM {part}")) for part in parts]
    return steps, rows


@pytest.mark.parametrize("most", [10, 1000])
def test_tables_of_recent_rows_change_no_outcome(tmp_path, monkeypatch, most):
    monkeypatch.setattr(store, "BATCH_MENTIONS", 4)
    plain_steps, [plain_rows] = fill(tmp_path / "plain")
    for name, value in ("_MIN_MENTIONS", 10), ("_MIN_BATCH_ROWS", 2), ("_MAX_RECENT_ROWS", most):
        monkeypatch.setattr(inserting, name, value)
    steps, [rows, recent] = fill(tmp_path / "large")
    assert (steps, rows | recent) == (plain_steps, plain_rows)
    assert 0 < len(recent) <= most
