import shutil
from pathlib import Path

import pytest

import ecrf
from ecrf.database.store import Store
from tests.database.invented import add_variants, script_model


def same_start(a, b):
    return a[:4] == b[:4]


def test_the_report_names_every_merge_and_split(tmp_path, monkeypatch):
    script_model(monkeypatch, ab=9, ef=9)
    add_variants(Store(tmp_path / "a.db"), *"abcdef")
    script_model(monkeypatch, ab=-9, bc=9, ef=9)
    with ecrf.Database(tmp_path / "a.db") as db:
        assert db.rematch() == ({2: (1, 2)}, {1: (1, 2)}, [])
        assert [len(each.mentions) for each in db] == [1, 2, 1, 2]
        assert db.rematch(kind="paper") == ({}, {}, [])


def test_a_file_of_the_first_format_is_explained_as_it_is(tmp_path):
    path = Path(shutil.copy(Path(__file__).parents[1] / "database" / "merged_by_release.db", tmp_path))
    before = path.read_bytes()
    with ecrf.Database(path) as db:
        assert [(each.mention, each.by_user) for each in db.explain(3).memberships] == [(2, False)]
        assert db.compare(5, 6).verdict == "kept apart"
    assert path.read_bytes() == before


def test_a_kind_whose_function_is_not_at_hand_is_read_but_not_rematched(tmp_path):
    kind = ecrf.Kind(name="tool", attributes={"name": {"role": "key", "matcher": same_start}})
    with ecrf.Database(tmp_path / "a.db") as db:
        db.add_many(
            ecrf.Result(kind="tool", text=name, spans=(), record={"name": [name]}, confidence=1.0, definition=kind)
            for name in ("Garden rake", "Garden rakes")
        )
        assert db.rematch() == ({}, {}, [])
        assert db.explain(1).memberships[0].reasons
    with ecrf.Database(tmp_path / "a.db") as db:
        stored, memberships, _ = db.explain(1)
        assert (len(stored.mentions), memberships) == (2, ())
        with pytest.warns(ecrf.EcrfWarning, match="the kind tool was left as it was"):
            assert db.rematch() == ({}, {}, [])
        with pytest.raises(ecrf.EcrfError, match="function"):
            db.rematch(kind="tool")
        assert len(db.search("rake", kind="tool")) == 1
