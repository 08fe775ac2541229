"""`ecrf db import`."""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import cache, partial
from typing import TYPE_CHECKING

import click

from ecrf.api.database import Database
from ecrf.api.folders import list_libraries
from ecrf.cli.arguments import (
    as_usage,
    choose_executor,
    encoding_option,
    jobs_option,
    open_database,
    refuse_overwriting,
    scheduler_option,
)
from ecrf.cli.db.options import path_argument
from ecrf.cli.messages import is_watched, progress_bar, report, say
from ecrf.errors import InputError, LimitError
from ecrf.formats.writers.table import format_of
from ecrf.text.plurals import pluralise

if TYPE_CHECKING:
    from concurrent.futures import Executor


@click.command("import", short_help="Add the entries of libraries.")
@path_argument
@click.argument("files", metavar="FILE|DIR...", nargs=-1, required=True)
@click.option("--kind", default="paper", metavar="KIND", help="The kind of object. Only paper can be imported.")
@click.option("--from", "format", metavar="FORMAT", help="A format such as bibtex, ris or csv. Default: by content.")
@encoding_option
@jobs_option
@scheduler_option
def import_(
    path: str,
    files: tuple[str, ...],
    kind: str,
    format: str | None,
    encoding: str | None,
    jobs: int,
    scheduler: str | None,
) -> int:
    """Add libraries to DB, which is made if it is absent.

    It reads BibTeX, RIS, CSL-JSON, JSON Lines, tables and workbooks, and the exports of PubMed, EndNote, Web of Science
    and DBLP. Entries that are there already are passed over, and edited ones replace their earlier selves.

    \b
    Example:
      ecrf db import library.db papers.bib strings.bib zotero.csv
    """
    from ecrf.api.importing import check_import_options  # The other commands need no reader of libraries.

    format = format and format.lower()
    with as_usage():
        check_import_options(kind, format)
    workers = choose_executor(jobs, scheduler)
    if format_of(path) and not os.path.exists(path):
        raise click.UsageError(f"the database comes first, as in `ecrf db import library.db {path}`")
    if "-" in files:
        raise click.UsageError("standard input cannot be imported; save the library as a file, and name that")
    faults: list[object] = []
    files = tuple(list_libraries(files, encoding, faults.append))
    refuse_overwriting(path, files)
    missing = [file for file in files if not os.path.exists(file)]
    faults += (f"{file}: no such file; check the path" for file in missing)
    for fault in faults:
        report("error", fault)
    if not (present := [file for file in files if file not in missing]):
        return 1
    database = cache(partial(open_database, path, create=True))
    if os.path.exists(path):
        database()  # A file that is no database is refused before any library is read.
    with workers as executor:
        sound = [_import_file(database, file, present, format, encoding, executor) for file in present]
    return 0 if all(sound) and not faults else 1


def _import_file(
    database: Callable[[], Database],
    file: str,
    files: list[str],
    format: str | None,
    encoding: str | None,
    executor: Executor | int | None,
) -> bool:
    """Import one library, and return whether all of it came in. For a file that is none, no database is made."""
    from ecrf.api.importing import open_library

    companions = (other for other in files if other != file and os.path.isfile(other))
    try:
        library = open_library(file, format=format, encoding=encoding, companions=companions)
        with progress_bar() as bar:
            done = database().import_file(
                library,
                on_error=partial(report, "error"),
                progress=bar and (lambda count: bar("entries", count, None)),
                executor=executor,
            )
    except (InputError, LimitError) as error:  # After any other, such as a full disk, the next file would fail too.
        report("error", error)
        return False
    if is_watched():
        joined, known = done.new_mentions - done.new_objects, done.entries - done.new_mentions - done.updated
        updated = f"{done.updated:,} updated, " if done.updated else ""
        say(
            f"{file}: {pluralise(done.entries, 'entry')}: "
            f"{done.new_objects:,} new, {joined:,} joined, {updated}{known:,} already there."
        )
    return not done.damaged
