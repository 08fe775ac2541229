"""Each job runs in a new process, so that neither its crash nor its memory and caches reach the next."""

import multiprocessing
import os
import pkgutil
import time
import traceback
import warnings
from dataclasses import dataclass
from multiprocessing.connection import Connection

from benchmarks.suite.setting import Missing, Setting
from benchmarks.suite.tables import Table, joined


@dataclass(frozen=True)
class Job:
    name: str  # PART.NAME
    function: str  # MODULE:NAME, of a function from a Setting to tables. Only the job's own process imports it.
    summary: str


@dataclass(frozen=True)
class Outcome:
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


def run(job: Job, setting: Setting) -> Outcome:
    """The tables that a job gave before it failed are kept."""
    context, start, before = multiprocessing.get_context("spawn"), time.perf_counter(), _childrens_seconds()
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=_work, args=(job, setting, sender))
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
    return Outcome(job.name, seconds, cpu_seconds, joined(tables), skipped, failure)


def _childrens_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system


def _work(job: Job, setting: Setting, sender: Connection) -> None:
    failure = None
    try:
        warnings.simplefilter("ignore", pkgutil.resolve_name("ecrf:EcrfWarning"))  # about the corpora's own files
        for table in pkgutil.resolve_name(job.function)(setting):
            sender.send(table)
    except Missing as reason:
        setting.skipped.append(str(reason))
    except KeyboardInterrupt:
        failure = "it was interrupted"
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        failure = f"{type(error).__name__}: {error} ({place.filename}, line {place.lineno})"
    sender.send((setting.skipped, failure))
