"""What workers add to `ecrf db import` and `ecrf dedupe`, and the share of the work that stays with the one writer."""

import json
import lzma
import marshal
import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from hashlib import blake2b
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from benchmarks.generated import papers
from benchmarks.speed import inputs
from benchmarks.speed.cores import INSTALL_DASK, SCORING_JOBS, Times, open_cluster, time_command
from benchmarks.speed.timing import GENERATED, ratio, require_posix
from benchmarks.suite.setting import DBLP, Setting
from benchmarks.suite.tables import Cells, Table

if TYPE_CHECKING:
    from distributed import Client

TARGET = 1.5  # times as fast by the wall clock, with -j 2 on two cores
_SEARCH = "linking/digital_work/records_pre_merged.csv.xz"
_RECORDS = 60_000
_ROUNDS = 3
# An index's segments have random stamps, but its pages can be compared.
_LIST_TABLES = "SELECT name FROM sqlite_master WHERE type = 'table' AND name != 'segments' ORDER BY name"

_Run = Callable[..., tuple[Times, bytes]]  # is given options, and returns the times and a digest of the result


def time_integration(setting: Setting) -> Iterator[Table]:
    require_posix()
    folder = setting.folder("integration")
    name, library = _write_library(setting, folder)
    runs = {f"db import, {name}": partial(_import, library), f"dedupe, {name}": partial(_dedupe, library)}
    if setting.has(_SEARCH):
        (search := folder / "search.csv").write_bytes(lzma.decompress((setting.data / _SEARCH).read_bytes()))
        runs["dedupe, digital_work"] = partial(_dedupe, search)
    rows, serial = {}, {}
    for title, run in runs.items():
        rounds = [[run("-j", str(jobs)) for jobs in (1, 2)] for _ in range(setting.size(_ROUNDS))]
        serial[title], shared = zip(*rounds, strict=True)
        rows[f"{title}: -j 2"] = _compare(serial[title], shared) | {"target": TARGET}
        rows[f"{title}: -j {SCORING_JOBS}"] = _compare(serial[title], [run("-j", str(SCORING_JOBS))])
    if setting.has_peer("distributed", INSTALL_DASK):
        from distributed import Client

        with open_cluster(2) as cluster, Client(cluster.scheduler_address, set_as_default=False) as client:
            for title, run in runs.items():  # The first round warms the workers up.
                rows[f"{title}: Dask"] = _compare(serial[title], [_run_on_cluster(run, client) for _ in range(2)])
    note = (
        f"The ratio is by the wall clock, on {os.cpu_count()} cores, which must be idle. The writer's share is of the "
        "CPU time of all processes, a Dask scheduler included. The limit is the serial time over the writer's, which "
        "no number of workers could pass."
    )
    yield Table("Integration with workers", dict(sorted(rows.items())), note, 2)


def _write_library(setting: Setting, folder: Path) -> tuple[str, Path]:
    """Write the start of DBLP's file, or else invented records. Return a description and the path."""
    count = setting.size(_RECORDS, 100)
    if setting.has(DBLP):
        with lzma.open(setting.data / DBLP, "rt", encoding="utf-8") as file:
            name, lines = "DBLP", list(map(str.strip, islice(file, count)))
    else:
        name, lines = GENERATED, list(map(json.dumps, papers.invent_records(count)))
    return f"{len(lines):,} records of {name}", inputs.write_lines(folder / "library.jsonl", lines)


def _import(library: Path, *options: str) -> tuple[Times, bytes]:
    times = time_command("db", "import", database := library.with_suffix(".db"), library, *options)
    digest = blake2b()
    with closing(sqlite3.connect(database)) as connection:
        for (table,) in connection.execute(_LIST_TABLES).fetchall():
            columns = "data" if table == "pages" else "*"
            digest.update(marshal.dumps(connection.execute(f"SELECT {columns} FROM {table}").fetchall(), 2))
    database.unlink()
    return times, digest.digest()


def _dedupe(library: Path, *options: str) -> tuple[Times, bytes]:
    times = time_command("dedupe", library, "-o", works := library.with_name("works.jsonl"), *options)
    return times, blake2b(works.read_bytes()).digest()


def _run_on_cluster(run: _Run, client: "Client") -> tuple[Times, bytes]:
    def read_clocks() -> float:
        return sum(sum(times[:2]) for times in (os.times(), *client.run(os.times).values()))

    # The digest is made in this process too, so the scheduler's time is somewhat overstated.
    start = read_clocks()
    times, digest = run("--scheduler", client.scheduler.address)
    return times._replace(workers=read_clocks() - start), digest


def _compare(serial: list[tuple[Times, bytes]], shared: list[tuple[Times, bytes]]) -> Cells:
    """Compare the least times of each side. Every run must have given the same result."""
    if len({digest for _, digest in (*serial, *shared)}) > 1:
        raise RuntimeError("a run with workers gave another result than a serial run")
    one, many = (Times(*map(min, zip(*(times for times, _ in runs), strict=True))) for runs in (serial, shared))
    return {
        "ratio": ratio(one.wall, many.wall),
        "serial, s": one.wall,
        "with workers, s": many.wall,
        "the writer's CPU, s": many.caller,
        "the writer's share, %": round(100 * ratio(many.caller, many.caller + many.workers)),
        "limit": ratio(one.caller, many.caller),
    }
