"""The cost of importing titles that differ in one word, which is the worst case for the search for candidates."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

import ecrf
from benchmarks.speed import inputs
from benchmarks.speed.timing import best_time, call_timer, ratio
from benchmarks.suite.setting import Setting
from benchmarks.suite.tables import Table
from ecrf.datatypes import Record

_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]


def invent_lookalikes(count: int) -> list[Record]:
    """Invent one author's reports of one year, whose titles differ only in the name of a place."""
    random = Random(0)
    return [
        {
            "type": "report",
            "title": f"A survey of the breeding birds of {''.join(random.choices(_SYLLABLES, k=4)).title()} county",
            "author": [{"family": "Reed", "given": "Ann"}],
            "issued": {"date-parts": [[2004]]},
        }
        for _ in range(count)
    ]


def _time_import(path: Path, records: Sequence[Record]) -> tuple[float, int]:
    """Return the CPU time of importing records into a new database, and the number of objects that they make."""
    inputs.write_lines(path, list(map(json.dumps, records)))
    counts = []

    def run() -> None:
        with ecrf.Database(":memory:") as database:
            counts.append(database.import_file(path).new_objects)

    return best_time(call_timer(run)), counts[0]


def time_lookalikes(setting: Setting) -> Iterator[Table]:
    count = setting.size(3000, 30)
    name, ordinary = inputs.load_records(setting, 3000)
    sets = {name: ordinary[:count], "titles that differ in one word": invent_lookalikes(count)}
    times = {name: _time_import(setting.scratch / "records.jsonl", records) for name, records in sets.items()}
    rows = {
        each: {"objects": objects, "seconds": seconds, "ratio": ratio(seconds, times[name][0])}
        for each, (seconds, objects) in times.items()
    }
    yield Table(f"Importing {count:,} records", rows)
