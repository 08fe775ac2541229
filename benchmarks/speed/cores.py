"""What a second core gives, and the rates that bound a larger cluster.

Rates leave out start-up, by taking the difference between a run on all the references and one on a fifth of them.
"""

import logging
import os
import pickle
import subprocess
import sys
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import ecrf
from benchmarks.speed import inputs
from benchmarks.speed.timing import best, call, kernels_to_measure, need_posix, race, ratio, using
from benchmarks.suite.setting import Missing, Setting
from benchmarks.suite.tables import Cells, Table

# The command, which on its way out tells its own CPU time and that of its workers.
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


def _extracting(file: Path, *options: str) -> Times:
    command = [sys.executable, "-c", _TIMED_COMMAND, "extract", "citation", str(file), *options]
    start = time.perf_counter()
    done = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True)
    return Times(time.perf_counter() - start, *map(float, done.stderr.split()[-2:]))


def two_cores(setting: Setting) -> Iterator[Table]:
    if (os.cpu_count() or 1) < 2:
        raise Missing("this machine has one core: use one that has two")
    data, train, _ = inputs.chunks(setting)
    fits = {jobs: partial(ecrf.CRF(max_iterations=100, n_jobs=int(jobs)).fit, *train) for jobs in "12"}
    times = race({jobs: call(fit, time.perf_counter) for jobs, fit in fits.items()}, None)
    for kernels in kernels_to_measure():
        yield _by_the_clock(f"training: {kernels}", times["1"][kernels], times["2"][kernels], data, {})
    need_posix()
    data, references = inputs.references(setting)
    file = inputs.write_lines(setting.folder("cores") / "all.txt", references)
    for kernels in kernels_to_measure():
        with using(kernels):
            runs = [[_extracting(file, "-j", jobs) for jobs in "12"] for _ in range(3)]
        one, two = (Times(*map(min, zip(*taken, strict=True))) for taken in zip(*runs, strict=True))
        shares = {
            "ratio that the CPU times allow": one.caller / max(two.caller, (two.caller + two.workers) / 2),
            "the caller's share, %": round(100 * two.caller / (two.caller + two.workers)),
        }
        yield _by_the_clock(f"extract citation: {kernels}", one.wall, two.wall, data, shares)


def _by_the_clock(name: str, one: float, two: float, data: str, more: Cells) -> Table:
    row = {"ratio": ratio(one, two), "target": 1.6, "one core, s": one, "two cores, s": two}
    return Table("Two cores", {name: row | more | {"data": data}}, "Wall time, so both cores must be idle.")


def rates(setting: Setting) -> Iterator[Table]:
    need_posix()
    data, references = inputs.references(setting)
    folder = setting.folder("rates")
    files, count = _few_and_all(folder, references)
    less, more = (_extracting(file, "-j", "2", "--one-per-line") for file in files)
    less_split, more_split = (_extracting(file, "-j", "2") for file in files)
    rows = {
        "a worker": _rate(count, more.workers - less.workers),
        "the caller with -j, splitting the list": _rate(count, more_split.caller - less_split.caller),
        "the caller with -j and --one-per-line": _rate(count, more.caller - less.caller),
    }
    shipped = ecrf.load("citation")
    results = list(shipped.extract_many(references))
    with ecrf.Database(folder / "library.db") as database:
        seconds = call(lambda: database.add_many(results))()
    size = (folder / "library.db").stat().st_size // len(results)
    rows["adding to a new database"] = _rate(len(results), seconds) | {"bytes a reference": size}
    yield _rates_table(rows, data)
    shipped.save(folder / "copy.ecrf")
    models = {"the shipped model": shipped, "a model from a file": ecrf.load(folder / "copy.ecrf")}
    yield Table("The cost of a pickle", {name: _pickling(model) for name, model in models.items()})


def cluster(setting: Setting) -> Iterator[Table]:
    """With two Dask workers on this machine's loopback."""
    need_posix()
    if not setting.has_peer("distributed", 'install it with `pip install ".[dask]"`'):
        return
    from distributed import LocalCluster

    data, references = inputs.references(setting)
    (few, whole), count = _few_and_all(setting.folder("cluster"), references)
    loopback, times = "127.0.0.1", []
    pinned = {"host": loopback, "dashboard_address": f"{loopback}:0", "worker_dashboard_address": f"{loopback}:0"}
    with LocalCluster(
        n_workers=2, threads_per_worker=1, protocol="tcp://", silence_logs=logging.ERROR, **pinned
    ) as local:
        idling = call(lambda: time.sleep(2))() / 2  # its own monitoring, which goes by the clock and not by tasks
        for file in few, few, whole:  # The first run warms the workers up.
            start = time.process_time()
            run = _extracting(file, "--one-per-line", "--scheduler", local.scheduler_address)
            times.append((run.caller, time.process_time() - start - idling * run.wall))
    names = "the caller with --scheduler and --one-per-line", "the Dask scheduler, less its idling"
    rows = {name: _rate(count, more - less) for name, less, more in zip(names, *times[1:], strict=True)}
    yield _rates_table(rows, data)


def _few_and_all(folder: Path, references: list[str]) -> tuple[list[Path], int]:
    """A file of a fifth of the references and one of them all, and how many more the second has."""
    few = references[: len(references) // 5]
    files = [inputs.write_lines(folder / "few.txt", few), inputs.write_lines(folder / "all.txt", references)]
    return files, len(references) - len(few)


def _rate(count: int, seconds: float) -> Cells:
    measurable = seconds >= 1 / os.sysconf("SC_CLK_TCK")
    return {"references a CPU second": count / seconds if measurable else "too few to time"}


def _rates_table(rows: dict[str, Cells], data: str) -> Table:
    return Table("Rates for scale", rows, f"On {data}, with JSON Lines as output.")


def _pickling(model: object) -> Cells:
    data = pickle.dumps(model)
    dumping, loading = best(call(lambda: pickle.dumps(model))), best(call(lambda: pickle.loads(data)))
    return {"bytes": len(data), "making it, ms": 1000 * dumping, "opening it, ms": 1000 * loading}
