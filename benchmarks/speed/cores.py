"""The speed-up from a second core, and the rates that limit a larger cluster.

Rates leave out start-up, by taking the difference between a run on all the references and one on a fifth of them.
"""

import logging
import os
import pickle
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import ecrf
from benchmarks.speed import inputs
from benchmarks.speed.timing import best_time, call_timer, kernels_to_measure, race, ratio, require_posix, use_kernels
from benchmarks.suite.setting import Setting, SkipJob
from benchmarks.suite.tables import Cells, Table

if TYPE_CHECKING:
    from distributed import LocalCluster

INSTALL_DASK = 'install it with `pip install ".[dask]"`'
SCORING_JOBS = 4  # the fewest workers of which some also score the pairs that the writer finds in its database
_SCALE = 100_000_000  # references
# Runs the ecrf command, and prints at exit its own CPU time and that of its workers.
_TIMED_COMMAND = """
import atexit, os, sys
from ecrf.cli import main
atexit.register(lambda: print(sum(os.times()[:2]), sum(os.times()[2:4]), file=sys.stderr))
main()
"""


class Times(NamedTuple):
    wall: float
    caller: float  # CPU seconds
    workers: float


def time_command(*arguments: str | Path) -> Times:
    """Run the ecrf command with these arguments."""
    command = [sys.executable, "-c", _TIMED_COMMAND, *map(str, arguments)]
    start = time.perf_counter()
    done = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True)
    return Times(time.perf_counter() - start, *map(float, done.stderr.split()[-2:]))


def _time_extraction(file: Path, *options: str) -> Times:
    return time_command("extract", "citation", file, *options)


@contextmanager
def open_cluster(workers: int) -> Iterator["LocalCluster"]:
    """Start Dask workers of one thread each on the loopback. Their scheduler runs in this process."""
    from distributed import LocalCluster

    loopback = "127.0.0.1"
    pinned = {"host": loopback, "dashboard_address": f"{loopback}:0", "worker_dashboard_address": f"{loopback}:0"}
    options = {"threads_per_worker": 1, "protocol": "tcp://", "silence_logs": logging.ERROR}
    with LocalCluster(n_workers=workers, **options, **pinned) as cluster:
        yield cluster


def time_two_cores(setting: Setting) -> Iterator[Table]:
    if (os.cpu_count() or 1) < 2:
        raise SkipJob("this machine has one core: use one that has two")
    data, train, _ = inputs.load_chunks(setting)
    fits = {jobs: partial(ecrf.CRF(max_iterations=100, n_jobs=int(jobs)).fit, *train) for jobs in "12"}
    times = race({jobs: call_timer(fit, time.perf_counter) for jobs, fit in fits.items()}, None)
    for kernels in kernels_to_measure():
        yield _speed_up_table(f"training: {kernels}", times["1"][kernels], times["2"][kernels], data, {})
    require_posix()
    data, references = inputs.load_references(setting)
    file = inputs.write_lines(setting.folder("cores") / "all.txt", references)
    for kernels in kernels_to_measure():
        with use_kernels(kernels):
            runs = [[_time_extraction(file, "-j", jobs) for jobs in "12"] for _ in range(3)]
        one, two = (Times(*map(min, zip(*taken, strict=True))) for taken in zip(*runs, strict=True))
        shares = {
            "ratio that the CPU times allow": one.caller / max(two.caller, (two.caller + two.workers) / 2),
            "the caller's share, %": round(100 * two.caller / (two.caller + two.workers)),
        }
        yield _speed_up_table(f"extract citation: {kernels}", one.wall, two.wall, data, shares)


def _speed_up_table(name: str, one: float, two: float, data: str, more: Cells) -> Table:
    row = {"ratio": ratio(one, two), "target": 1.6, "one core, s": one, "two cores, s": two}
    return Table("Two cores", {name: row | more | {"data": data}}, "Wall time, so both cores must be idle.")


def measure_rates(setting: Setting) -> Iterator[Table]:
    """Measure how many references a worker, the calling process and the database each handle in a CPU second."""
    require_posix()
    data, references = inputs.load_references(setting)
    folder = setting.folder("rates")
    files, count = _write_two_sizes(folder, references)
    less, more = (_time_extraction(file, "-j", "2", "--one-per-line") for file in files)
    less_split, more_split = (_time_extraction(file, "-j", "2") for file in files)
    rows = {
        "a worker": _rate(count, more.workers - less.workers),
        "the caller with -j, splitting the list": _rate(count, more_split.caller - less_split.caller),
        "the caller with -j and --one-per-line": _rate(count, more.caller - less.caller),
    }
    shipped = ecrf.load("citation")
    results = list(shipped.extract_many(references))
    with ecrf.Database(folder / "library.db") as database:
        seconds = call_timer(lambda: database.add_many(results))()
    size = (folder / "library.db").stat().st_size // len(results)
    rows["adding to a new database"] = _rate(len(results), seconds) | {"bytes a reference": size}
    yield _rates_table(rows | _measure_importing(folder, results), data)
    shipped.save(folder / "copy.ecrf")
    models = {"the shipped model": shipped, "a model from a file": ecrf.load(folder / "copy.ecrf")}
    yield Table("The cost of a pickle", {name: _time_pickling(model) for name, model in models.items()})


def _measure_importing(folder: Path, results: list[ecrf.Result]) -> dict[str, Cells]:
    """Measure the way to integrate at scale: workers label the references, and others prepare them for one writer."""
    runs: dict[int, list[Times]] = {1: [], SCORING_JOBS: []}
    whole = [result for result in results if "title" in result.record]  # An empty record would fail the command.
    few = whole[: len(whole) * 2 // 5]
    count = len(whole) - len(few)
    for name, some in ("few", few), ("all", whole):
        ecrf.write(some, parsed := folder / f"{name}.jsonl")
        for jobs, times in runs.items():
            times.append(time_command("db", "import", folder / f"{name}{jobs}.db", parsed, "-j", str(jobs)))
    (less_alone, more_alone), (less, more) = runs.values()
    return {
        "db import, alone": _rate(count, more_alone.caller - less_alone.caller),
        f"the writer of db import with -j {SCORING_JOBS}": _rate(count, more.caller - less.caller),
        "a worker of db import": _rate(count, more.workers - less.workers),
    }


def measure_cluster(setting: Setting) -> Iterator[Table]:
    """Measure the rates of the calling process and the scheduler, with two Dask workers on the loopback."""
    require_posix()
    if not setting.has_peer("distributed", INSTALL_DASK):
        return
    data, references = inputs.load_references(setting)
    (few, whole), count = _write_two_sizes(setting.folder("cluster"), references)
    times = []
    with open_cluster(2) as local:
        idling = call_timer(lambda: time.sleep(2))() / 2  # its own monitoring, which goes by the clock and not by tasks
        for file in few, few, whole:  # The first run warms the workers up.
            start = time.process_time()
            run = _time_extraction(file, "--one-per-line", "--scheduler", local.scheduler_address)
            times.append((run.caller, time.process_time() - start - idling * run.wall))
    names = "the caller with --scheduler and --one-per-line", "the Dask scheduler, less its idling"
    rows = {name: _rate(count, more - less) for name, less, more in zip(names, *times[1:], strict=True)}
    yield _rates_table(rows, data)


def _write_two_sizes(folder: Path, references: list[str]) -> tuple[list[Path], int]:
    """Write a file of a fifth of the references and one of them all. Return both, and the difference in count."""
    few = references[: len(references) // 5]
    files = [inputs.write_lines(folder / "few.txt", few), inputs.write_lines(folder / "all.txt", references)]
    return files, len(references) - len(few)


def _rate(count: int, seconds: float) -> Cells:
    if seconds < 1 / os.sysconf("SC_CLK_TCK"):
        return {"references a CPU second": "too few to time"}
    return {"references a CPU second": count / seconds, "100 million take, h": _SCALE / count * seconds / 3600}


def _rates_table(rows: dict[str, Cells], data: str) -> Table:
    return Table("Rates for scale", rows, f"On {data}, with JSON Lines as output.")


def _time_pickling(model: object) -> Cells:
    data = pickle.dumps(model)
    dumping, loading = (
        best_time(call_timer(lambda: pickle.dumps(model))),
        best_time(call_timer(lambda: pickle.loads(data))),
    )
    return {"bytes": len(data), "making it, ms": 1000 * dumping, "opening it, ms": 1000 * loading}
