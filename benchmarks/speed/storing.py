"""The database's one writer: beside another release of ecrf, and on millions of records. Skipped on Windows."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

import ecrf
from benchmarks.generated.library import iter_library
from benchmarks.speed import inputs
from benchmarks.speed.commands import Cost, measure_program
from benchmarks.speed.timing import GENERATED, command_cost, ratio, require_posix
from benchmarks.suite.setting import Setting, SkipJob
from benchmarks.suite.tables import Table

IMPORT_TARGET, SAVE_TARGET = 1.5, 2.0  # times as fast as release 0.1.0
MAX_TIME_RATIO, MAX_MEGABYTES = 12, 1000  # of an import of `_LARGE` records, beside a tenth of them
_LARGE = 3_000_000
_LONG = 40  # seconds; once the two sides have taken as long, they get no further turn


def time_beside_baseline(setting: Setting) -> Iterator[Table]:
    """Time `db import` and `--save` into a new database. The two programs take turns, and each keeps its best."""
    if (baseline := setting.baseline) is None:
        raise SkipJob("it needs another ecrf to compare with: give its program as `--baseline`")
    require_posix()
    path = setting.scratch / "stored.db"

    def race(name: str, data: str, target: float, arguments: Sequence[object]) -> Table:
        ours: list[Cost] = []
        theirs: list[Cost] = []
        while len(ours) < 3 and sum(cost.seconds for cost in ours + theirs) < _LONG:
            theirs.append(measure_program(baseline, *arguments))
            path.unlink()
            ours.append(command_cost("-m", "ecrf", *arguments))
            path.unlink()
        best, other = (min(costs, key=lambda cost: cost.seconds) for costs in (ours, theirs))
        row = {
            **{"times as fast": ratio(other.seconds, best.seconds), "target": target},
            **{"s": best.seconds, "MB": best.megabytes, "baseline s": other.seconds, "baseline MB": other.megabytes},
        }
        note = "CPU seconds and peak memory of whole commands. The targets are for release 0.1.0 on the corpora."
        return Table("Storing beside another release", {name: row | {"data": data}}, note)

    data, texts = inputs.load_references(setting)
    file = inputs.write_lines(setting.scratch / "references.txt", texts)
    yield race("--save", data, SAVE_TARGET, ("extract", "citation", file, "--one-per-line", "--db", path, "--save"))
    data, records = inputs.load_records(setting, 30_000)
    file = _write_records(setting.scratch / "records.jsonl", records)
    yield race("db import", f"{data}, {len(records):,} records", IMPORT_TARGET, ("db", "import", path, file))


def measure_large_import(setting: Setting) -> Iterator[Table]:
    """Import a tenth of a large invented library, and then all of it into another database. Each is run once."""
    tenth, rows = setting.size(_LARGE // 10, 10), {}
    file, path = setting.scratch / "library.jsonl", setting.scratch / "library.db"
    for size in tenth, 10 * tenth:
        _write_records(file, islice(iter_library(min(setting.size(200_000, 500), 200_000)), size))
        cost = command_cost("-m", "ecrf", "db", "import", path, file)
        with ecrf.Database(path, create=False) as database:
            stored = {"objects": len(database), "MB on disk": path.stat().st_size / 2**20}
        rows[f"{size:,} records"] = {"s": cost.seconds, "MB": cost.megabytes, **stored, "data": GENERATED}
        path.unlink()
    file.unlink()
    small, large = rows.values()
    large |= {"time ratio": ratio(large["s"], small["s"]), "target ratio": MAX_TIME_RATIO, "target MB": MAX_MEGABYTES}
    yield Table("A large import", rows, "CPU seconds and peak memory of the whole command. The targets are limits.")


def _write_records(path: Path, records: Iterable[dict]) -> Path:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(f"{json.dumps(record)}\n" for record in records)
    return path
