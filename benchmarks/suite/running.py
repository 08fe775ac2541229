"""Running one job. Each gets a new process, so that its crash, memory and caches cannot affect the next."""

import multiprocessing
import os
import pkgutil
import time
import traceback
import warnings
from dataclasses import dataclass
from multiprocessing.connection import Connection

from benchmarks.suite.setting import Setting, SkipJob
from benchmarks.suite.tables import Table, merge_tables


@dataclass(frozen=True)
class Job:
    """One entry of benchmarks/jobs.py."""

    name: str  # PART.NAME
    function: str  # MODULE:NAME, of a function from a Setting to tables. Only the job's own process imports it.
    summary: str
    is_long: bool = False  # whether it runs only when it is named


@dataclass(frozen=True)
class Outcome:
    """What running a job gave: its tables, what it skipped, and why it failed if it did."""

    job: str
    seconds: float  # by the clock
    cpu_seconds: float  # of all its processes; 0 on Windows
    tables: list[Table]
    skipped: list[str]
    failure: str | None

    @property
    def status(self) -> str:
        if self.failure:
            return "failed"
        if self.skipped:
            return "partly skipped" if self.tables else "skipped"
        return "done"


def run_job(job: Job, setting: Setting) -> Outcome:
    """Run a job in a new process. If it fails, the tables that it had already yielded are kept."""
    context, start, before = multiprocessing.get_context("spawn"), time.perf_counter(), _childrens_seconds()
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=_run_in_child, args=(job, setting, sender))
    process.start()
    sender.close()
    tables, skipped, failure = [], [], None
    try:
        while isinstance(message := receiver.recv(), Table):
            tables.append(message)
        skipped, failure = message
        process.join()
    except EOFError:
        process.join()
        failure = f"its process ended with status {process.exitcode}"
    finally:
        process.terminate()
        receiver.close()
    seconds, cpu_seconds = time.perf_counter() - start, _childrens_seconds() - before
    return Outcome(job.name, seconds, cpu_seconds, merge_tables(tables), skipped, failure)


def _childrens_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system


def _run_in_child(job: Job, setting: Setting, sender: Connection) -> None:
    """Send each of the job's tables, and then a pair of the reasons for skipping and the failure."""
    failure = None
    try:
        warnings.simplefilter("ignore", pkgutil.resolve_name("ecrf:EcrfWarning"))  # about the corpora's own files
        for table in pkgutil.resolve_name(job.function)(setting):
            sender.send(table)
    except SkipJob as reason:
        setting.skipped.append(str(reason))
    except KeyboardInterrupt:
        failure = "it was interrupted"
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        failure = f"{type(error).__name__}: {error} ({place.filename}, line {place.lineno})"
    sender.send((setting.skipped, failure))
