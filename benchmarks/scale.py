"""What more cores and machines give, and what stays with the one process that reads and writes. POSIX only.

    python -m benchmarks.scale FILE

FILE holds a reference on each line. Each function takes such references and returns its figures by name.
"""

import argparse
import logging
import os
import pickle
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import ecrf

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


@contextmanager
def _as_file(references: Sequence[str]) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "references.txt")
        file.write_text("\n".join(references), encoding="utf-8")
        yield file


def two_cores(references: Sequence[str], *, rounds: int = 2) -> dict[str, float]:
    """The whole command on one list, with `-j 1` and `-j 2`. The ratio of wall times needs two idle cores.

    `cpu_bound` is the ratio that the CPU times allow: what two cores would give if neither ever waited.
    """
    with _as_file(references) as file:
        runs = [[_extracting(file, "-j", jobs) for jobs in "12"] for _ in range(rounds)]
    one, two = (Times(*map(min, zip(*times, strict=True))) for times in zip(*runs, strict=True))
    return {
        "one_core_seconds": one.wall,
        "two_cores_seconds": two.wall,
        "wall_ratio": one.wall / two.wall,
        "cpu_bound": one.caller / max(two.caller, (two.caller + two.workers) / 2),
        "caller_share": two.caller / (two.caller + two.workers),
    }


def rates(references: Sequence[str]) -> dict[str, float]:
    """References a CPU second: in a worker, and in the caller that reads them and writes JSON Lines.

    Start-up is left out, by taking the difference between a run on all the references and one on a fifth of them.
    """
    few, figures = references[: len(references) // 5], {}
    for name, options in ("caller", ["--one-per-line"]), ("caller_splitting", []):
        with _as_file(few) as short, _as_file(references) as long:
            less, more = (_extracting(file, "-j", "2", *options) for file in (short, long))
        figures.setdefault("worker", _rate(len(references) - len(few), more.workers - less.workers))
        figures[name] = _rate(len(references) - len(few), more.caller - less.caller)
    return figures


def on_cluster(references: Sequence[str]) -> dict[str, float]:
    """The same rates for the caller and for the scheduler, with two Dask workers on this machine's loopback."""
    from distributed import LocalCluster

    few, loopback = references[: len(references) // 5], "127.0.0.1"
    pinned = {"host": loopback, "dashboard_address": f"{loopback}:0", "worker_dashboard_address": f"{loopback}:0"}
    times = []
    with LocalCluster(
        n_workers=2, threads_per_worker=1, protocol="tcp://", silence_logs=logging.ERROR, **pinned
    ) as cluster:
        start = time.process_time()
        time.sleep(2)
        idling = (time.process_time() - start) / 2  # its own monitoring, which goes by the clock and not by tasks
        for texts in few[:1000], few, references:  # The first run warms the workers up.
            with _as_file(texts) as file:
                start = time.process_time()
                run = _extracting(file, "--one-per-line", "--scheduler", cluster.scheduler_address)
                times.append((run.caller, time.process_time() - start - idling * run.wall))
    return {
        name: _rate(len(references) - len(few), more - less)
        for name, less, more in zip(("caller", "scheduler"), *times[1:], strict=True)
    }


def _rate(count: int, seconds: float) -> float:
    return count / max(seconds, 1 / os.sysconf("SC_CLK_TCK"))


def saving(references: Sequence[str]) -> dict[str, float]:
    """Results added to a new database a CPU second, and the file's bytes for each."""
    results = list(ecrf.load("citation").extract_many(references))
    with tempfile.TemporaryDirectory() as folder:
        with ecrf.Database(Path(folder, "library.db")) as database:
            start = time.process_time()
            database.add_many(results)
            seconds = time.process_time() - start
        size = Path(folder, "library.db").stat().st_size
    return {"added_per_second": len(results) / seconds, "bytes_each": size / len(results)}


def pickling(thing: object) -> dict[str, float]:
    """The size of a pickle, and the least CPU time to make it and to open it."""
    times = []
    for _ in range(3):
        start = time.process_time()
        data = pickle.dumps(thing)
        middle = time.process_time()
        pickle.loads(data)
        times.append((middle - start, time.process_time() - middle))
    dumping, loading = map(min, zip(*times, strict=True))
    return {"bytes": len(data), "dump_ms": 1000 * dumping, "load_ms": 1000 * loading}


def _show(name: str, figures: dict[str, float]) -> None:
    print(name, *(f"  {key:24}{value:14,.2f}" for key, value in figures.items()), sep="\n", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file", type=Path)
    references = parser.parse_args().file.read_text(encoding="utf-8").splitlines()
    for job in two_cores, rates, saving, *([on_cluster] if find_spec("distributed") else []):
        _show(job.__name__, job(references))
    _show("pickling the shipped model", pickling(ecrf.load("citation")))
    with tempfile.TemporaryDirectory() as folder:
        ecrf.load("citation").save(Path(folder, "copy.ecrf"))
        _show("pickling a model from a file", pickling(ecrf.load(Path(folder, "copy.ecrf"))))


if __name__ == "__main__":
    main()
