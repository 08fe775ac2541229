"""`ecrf dedupe` beside bib-dedupe on three literature searches: the time and the accuracy of the same runs."""

import csv
import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from benchmarks.accuracy.counts import Counts
from benchmarks.accuracy.searches import COLUMNS, SEARCHES, count_removals, read_search
from benchmarks.speed import peer_dedupe
from benchmarks.speed.timing import best_time, command_timer, ratio
from benchmarks.suite.setting import Setting
from benchmarks.suite.tables import Cells, Table

TARGET = 25  # times as fast
# Both programs get the same file, with only these columns. Some of the others give the answer away.
_COLUMNS = ("ID", "ENTRYTYPE", *COLUMNS, "booktitle", "abstract")


def time_dedupe(setting: Setting) -> Iterator[Table]:
    data = setting.need(*(f"linking/{name}" for name in SEARCHES))
    has_peer, folder = setting.has_peer("bib_dedupe"), setting.folder("dedupe")
    records, ours, theirs = folder / "records.csv", folder / "ours.jsonl", folder / "theirs.json"
    if has_peer:
        command_timer("-c", "import bib_dedupe.bib_dedupe")()  # so that no timed run compiles it
    rows = {}
    for name in SEARCHES:
        search, gold = read_search(data, name)
        _write_rows(search, records)
        seconds = best_time(command_timer("-m", "ecrf", "dedupe", records, "-o", ours))
        with ours.open(encoding="utf-8") as lines:
            groups = [[mention["id"] for mention in json.loads(line)["mentions"]] for line in lines]
        rows[name] = {"records": len(gold)} | _make_cells("ecrf", seconds, count_removals(groups, gold))
        if has_peer:
            peer_seconds = command_timer(peer_dedupe.__file__, records, folder / "theirs.csv", theirs)()
            counts = count_removals(json.loads(theirs.read_text("utf-8")), gold)
            rows[name] |= _make_cells("peer", peer_seconds, counts)
            rows[name] |= {"times as fast": ratio(peer_seconds, seconds), "target": TARGET}
    note = (
        "The peer is bib-dedupe. Seconds are the CPU time of a whole process on one core, from reading to the merged "
        "file: the best of three runs for ecrf, and one run for the peer. F1 is over the duplicates removed."
    )
    yield Table("Removing the duplicates of a search", rows, note, 2)


def _make_cells(side: str, seconds: float, counts: Counts) -> Cells:
    return {f"{side} s": seconds, f"{side} F1": counts.f1, f"{side} false merges": counts.found - counts.right}


def _write_rows(rows: Sequence[Mapping[str, str]], path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, [name for name in _COLUMNS if name in rows[0]], extrasaction="ignore")
        writer.writeheader()
        writer.writerows(rows)
