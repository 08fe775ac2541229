"""`ecrf extract`: text, PDFs and saved pages in, records out."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import cache, partial
from itertools import chain
from typing import TYPE_CHECKING

import click

from ecrf.atomic import check_writable
from ecrf.cli.arguments import (
    as_usage,
    database_option,
    encoding_option,
    format_option,
    jobs_option,
    open_database,
    open_model,
    output_option,
    output_to,
    refuse_overwriting,
    scheduler_option,
    workers,
)
from ecrf.cli.inputs import STANDARD_INPUT, Reading
from ecrf.cli.messages import is_watched, say
from ecrf.errors import EcrfError
from ecrf.formats.writers.table import check_format, write_results

if TYPE_CHECKING:
    from ecrf.api.database import Database
    from ecrf.api.extractor import Extractor
    from ecrf.api.ingest import Saving
    from ecrf.datatypes import Result

_INPUT_EXTENSIONS = (
    *(".txt", ".text", ".md", ".pdf", ".html", ".htm", ".doc", ".docx", ".odt", ".rtf", ".tex", ".bbl", ".bib"),
    *(".ris", ".csv"),
)


class _EveryInputFailed(Exception):
    """Abandons the output file, so that an earlier one survives."""


@click.command(short_help="Read references, papers' headers or homepages into records.")
@click.argument("model", metavar="KIND|MODEL")
@click.argument("paths", metavar="[FILE|DIR|-]...", nargs=-1)
@click.option("--text", "texts", metavar="STRING", multiple=True, help="Read this text. May be repeated.")
@click.option("--one-per-line", is_flag=True, help="Take each line as one reference, instead of finding them.")
@encoding_option
@database_option
@click.option("--save", is_flag=True, help="Also add the results to --db, which is made if it is absent.")
@format_option
@click.option("--runs", is_flag=True, help="In JSON Lines, keep the look of a PDF's or page's text, to train on.")
@output_option
@jobs_option
@scheduler_option
def extract(
    model: str,
    paths: tuple[str, ...],
    texts: tuple[str, ...],
    one_per_line: bool,
    encoding: str | None,
    db: str | None,
    save: bool,
    format: str | None,
    runs: bool,
    output: str | None,
    jobs: int,
    scheduler: str | None,
) -> int:
    """Find objects in PDFs, saved pages, text files, folders or standard input, and write a record for each.

    KIND is "citation" (each reference of a list, paper or page), "header" (a paper's title, authors and abstract)
    or "homepage" (the name, post and contact details of a page's owner).
    MODEL is a file made by "ecrf train", of one of these kinds or of your own.

    \b
    Examples:
      ecrf extract citation --text "D. Knuth. Literate programming. Comput. J., 27(2), 1984."
      ecrf extract citation references.txt -o references.bib
      ecrf extract citation paper.pdf -o report.html
      ecrf extract header papers/ -j 0 -o papers.csv
      ecrf extract homepage page.html -o owner.vcf
      ecrf extract citation references.txt --db library.db --save
    """
    if save and db is None:
        raise click.UsageError("--save needs a database to save to, as in --db library.db --save")
    working = workers(jobs, scheduler)
    destination, format = output_to(output, format)
    if runs and format not in ("jsonl", "xml"):
        raise click.UsageError(f"{format} cannot hold runs; give -f jsonl or -f xml, or leave --runs out")
    output = destination if isinstance(destination, str) else None
    extractor = _open_first_argument(model)
    kind = extractor._model.kind
    with as_usage():
        check_format(format, kind.name)
    write = partial(write_results, format=format, kind=kind.name, labels=kind.labels, runs=runs)
    scrolls = output is None and sys.stdout.isatty()  # Results that scroll by show progress themselves.
    reading = Reading(one_per_line=one_per_line, encoding=encoding, shows_progress=not scrolls)
    files = list(reading.files(paths if paths or texts else [STANDARD_INPUT], kind.documents, output, db))
    refuse_overwriting(destination, [model, *(sys.stdin if file == STANDARD_INPUT else file for file in files)])
    if db is not None:
        if output is not None:
            check_writable(output)
            if os.path.realpath(output) == os.path.realpath(db):  # even if it is yet to be made
                raise click.UsageError(f"{db} is both the database and the output; write to another file")
        refuse_overwriting(destination, [db])
        has_input = texts or any(file == STANDARD_INPUT or os.path.exists(file) for file in files)
        if has_input or not save:  # Mistyped inputs make no database.
            database = open_database(db, create=save)
            if save and database:
                reading.saving_to, reading.saving = database, _saving(extractor, database)
            else:
                extractor = open_model(model, database)

    with working as executor, closing(reading.results(extractor, texts, files, executor)) as results:
        if output is not None:
            _write_file(results, output, write, reading)
        elif (first := next(results, None)) or reading.done:
            write(chain([first] if first else [], results), sys.stdout)
    return 1 if reading.failed else 0


def _saving(extractor: Extractor, database: Database) -> Saving:
    """A paper's references are saved with its header, and a page's publications with its owner."""
    from ecrf.api.ingest import Saving
    from ecrf.api.models import find_kind, load
    from ecrf.schemas.storage import STORAGE_RULES

    listings = STORAGE_RULES[extractor.kind].listings if extractor.kind in STORAGE_RULES else {}
    own_kinds = {listing.sort: kind for kind, listing in listings.items()}
    return Saving(load(extractor, database=database), own_kinds, find_kind, cache(partial(load, database=database)))


def _open_first_argument(model: str) -> Extractor:
    """A path that is no model's is most likely an input, with the kind forgotten."""
    try:
        return open_model(model)
    except (EcrfError, click.UsageError):
        if model == STANDARD_INPUT or os.path.isdir(model) or os.path.splitext(model)[1].lower() in _INPUT_EXTENSIONS:
            raise click.UsageError(f"the kind comes first, as in `ecrf extract citation {model}`") from None
        raise


def _write_file(
    results: Iterator[Result], path: str, write: Callable[[Iterator[Result], str], int], reading: Reading
) -> None:
    def checked() -> Iterator[Result]:
        yield from results
        if not reading.done:
            raise _EveryInputFailed

    try:
        count = write(checked(), path)
    except _EveryInputFailed:
        return
    if is_watched():
        say(f"Wrote {count:,} record{'' if count == 1 else 's'} to {path}.")
