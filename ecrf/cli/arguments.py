"""Arguments that several commands take."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from stat import S_ISREG
from typing import TYPE_CHECKING, Any, TextIO

import click

from ecrf.datatypes import Shape
from ecrf.document.decoding import check_encoding
from ecrf.errors import EcrfError, StoreError
from ecrf.formats.writers.table import WRITERS, check_format, choose_format
from ecrf.limits import MAX_JOBS

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from ecrf.api.database import Database
    from ecrf.api.extractor import Extractor


@contextmanager
def as_usage() -> Iterator[None]:
    """Report the library's error as wrong usage, where it can only be about an argument."""
    try:
        yield
    except StoreError:
        raise
    except EcrfError as error:
        raise click.UsageError(str(error)) from None


def _check_encoding(context: click.Context, option: click.Parameter, encoding: str | None) -> str | None:
    if encoding is not None:
        with as_usage():
            check_encoding(encoding)
    return encoding


encoding_option = click.option(
    "--encoding",
    metavar="NAME",
    callback=_check_encoding,
    help="The files' encoding. Default: detected.",
)
jobs_option = click.option(
    "-j",
    "--jobs",
    type=click.IntRange(0, MAX_JOBS),
    default=1,
    metavar="N",
    callback=lambda context, option, jobs: jobs or os.cpu_count() or 1,
    help="Use N cores; 0 uses all. Default: 1.",
)
scheduler_option = click.option(
    "--scheduler", metavar="ADDRESS", help="Work on the Dask cluster of this scheduler, as in tcp://10.0.0.5:8786."
)
lexicon_option = click.option(
    "--lexicon",
    metavar="NAME|FILE|WORD,WORD",
    help="A few words that name features, or one of the lists appliance, camera, clothing, general, laptop and phone.",
)
output_option = click.option(
    "-o", "--output", metavar="FILE", help="Write to FILE, which is replaced only once it is complete."
)
database_option = click.option("--db", metavar="DB", help="Let what this database knows guide the labels.")


def make_format_option(formats: Iterable[str]) -> Callable[[Any], Any]:
    """Return the option -f, with these choices."""
    return click.option(
        "-f",
        "--format",
        type=click.Choice(list(formats), case_sensitive=False),
        help="Default: by the extension of -o; else text on a terminal, and jsonl in a pipe.",
    )


format_option = make_format_option(WRITERS)


def choose_output(output: str | None, format: str | None, shape: Shape | None = None) -> tuple[str | TextIO, str]:
    """Return where to write, and in which format. It must be one that holds `shape`, if that is given."""
    destination = sys.stdout if output is None or output == "-" else output
    with as_usage():
        format = choose_format(destination, format, shape)
        if shape:
            check_format(format, shape)
    return destination, format


def choose_executor(jobs: int, scheduler: str | None) -> AbstractContextManager[Executor | int | None]:
    """Check -j and --scheduler now, and return a context that gives the library's `executor` argument."""
    if scheduler is not None:
        from ecrf.parallel.dask import check_address, connect_scheduler

        if click.get_current_context().get_parameter_source("jobs") is not click.core.ParameterSource.DEFAULT:
            raise click.UsageError("-j counts this machine's cores, and --scheduler uses a cluster's; give only one")
        with as_usage():
            check_address(scheduler)
        return connect_scheduler(scheduler)
    if jobs == 1:
        return nullcontext()
    return _use_processes(jobs)


@contextmanager
def _use_processes(count: int) -> Iterator[int]:
    # A worker waits until its thread here has drained its pipe and sent the next task, which needs the GIL.
    usual = sys.getswitchinterval()
    sys.setswitchinterval(0.0003)
    try:
        yield count
    finally:
        sys.setswitchinterval(usual)


def open_database(path: str, *, create: bool = False, **options: float) -> Database:
    """Open a database, which is closed when the command ends."""
    from ecrf.api.database import Database

    return click.get_current_context().with_resource(Database(path, create=create, **options))


def open_model(name: str, database: Database | None = None) -> Extractor:
    """Load a model. A name that is neither a kind nor a file is wrong usage; a damaged file is bad input."""
    from ecrf.api.models import load
    from ecrf.kinds.registry import KINDS

    try:
        return load(name, database=database)
    except EcrfError as error:
        if name in KINDS or os.path.lexists(name):
            raise
        raise click.UsageError(str(error)) from None


def _file_identity(file: str | TextIO | None) -> tuple[int, int] | None:
    """Return what tells a regular file from all others, under any name or link, and None for anything else."""
    if file is not None:
        with suppress(OSError, ValueError):
            status = os.stat(file if isinstance(file, str) else file.fileno())
            return (status.st_dev, status.st_ino) if S_ISREG(status.st_mode) else None
    return None


def refuse_overwriting(output: str | TextIO, inputs: Iterable[str | TextIO]) -> None:
    """Stop if the output is one of the inputs."""
    target = _file_identity(output)
    for file in inputs if target else ():
        if _file_identity(file) == target:
            name = file if isinstance(file, str) else "standard input"
            raise click.UsageError(f"{name} is both an input and the output; write to another file")


def refuse_overwriting_database(destination: str | TextIO, db: str) -> None:
    """Stop if the output is the database."""
    from ecrf.database.connection import database_files

    # The paths are compared too, since the database may be yet to be made.
    if isinstance(destination, str) and os.path.realpath(destination) in database_files(db):
        raise click.UsageError(f"{db} is both the database and the output; write to another file")
    refuse_overwriting(destination, [db])
