import sys
from dataclasses import replace

import pytest

from benchmarks.speed import storing
from benchmarks.speed.commands import Cost
from benchmarks.suite.setting import SkipJob
from benchmarks.suite.tables import merge_tables

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="commands are timed on POSIX only")


def test_the_baseline_is_asked_for(tiny):
    with pytest.raises(SkipJob, match="--baseline"):
        list(storing.time_beside_baseline(tiny))


def test_each_side_starts_without_a_database_and_keeps_its_best_time(tiny, monkeypatch):
    def pretend(*times):
        seconds = iter(2 * times)

        def run(*_):
            (tiny.scratch / "stored.db").touch(exist_ok=False)
            return Cost(next(seconds), 100)

        return run

    monkeypatch.setattr(storing, "measure_program", pretend(7, 6, 8))
    monkeypatch.setattr(storing, "command_cost", pretend(3, 4, 2))
    [table] = merge_tables(storing.time_beside_baseline(replace(tiny, baseline=tiny.scratch / "ecrf")))
    assert {name: row["times as fast"] for name, row in table.rows.items()} == {"--save": 3, "db import": 3}


def test_the_large_library_has_a_few_duplicates(tiny):
    [table] = storing.measure_large_import(replace(tiny, scale=1 / 3000))
    assert list(table.rows) == ["100 records", "1,000 records"]
    assert 950 < table.rows["1,000 records"]["objects"] < 995
