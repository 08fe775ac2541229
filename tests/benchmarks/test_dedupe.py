import lzma
import sys
from dataclasses import replace

import pytest

from benchmarks.speed import dedupe
from benchmarks.suite.setting import Setting


def test_removals_are_counted_within_groups():
    counts = dedupe.count_removals([["a", "b", "c"], ["d"]], {"a": "a", "b": "a", "c": "c", "d": "c", "e": "c"})
    assert (counts.right, counts.found, counts.wanted) == (1, 2, 3)


@pytest.mark.skipif(sys.platform == "win32", reason="commands are timed on POSIX only")
def test_with_no_peer_ecrf_is_measured_alone(tiny, tmp_path, monkeypatch):
    folder = tmp_path / "linking" / "fens"
    folder.mkdir(parents=True)
    rows = "ID,title,author,year\n" + "".join(f"{id_},Tides of the northern fens,Ida Voss,1999\n" for id_ in "ab")
    (folder / "records.csv.xz").write_bytes(lzma.compress(rows.encode()))
    (folder / "merged_record_ids.csv").write_text("merged_ids\na;b\n")
    monkeypatch.setattr(dedupe, "SEARCHES", ["fens"])
    monkeypatch.setattr(Setting, "has_peer", lambda *_: False)
    [table] = dedupe.time_dedupe(replace(tiny, data=tmp_path))
    assert table.rows["fens"] == table.rows["fens"] | {"records": 2, "ecrf F1": 100, "ecrf false merges": 0}
    assert "times as fast" not in table.columns
