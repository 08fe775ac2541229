"""`ecrf extract`: text, PDFs, manuscripts and saved pages in, records out."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, Any, TextIO

import click

from ecrf.api.folders import file_type_by_name, is_plain_text, is_report
from ecrf.api.writing import write_results
from ecrf.atomic import check_writable
from ecrf.cli.arguments import (
    as_usage,
    choose_executor,
    choose_output,
    database_option,
    encoding_option,
    format_option,
    jobs_option,
    open_database,
    open_model,
    output_option,
    refuse_overwriting,
    refuse_overwriting_database,
    scheduler_option,
)
from ecrf.cli.inputs import STANDARD_INPUT, Inputs
from ecrf.cli.messages import is_watched, say, status_line
from ecrf.cli.output import write_output
from ecrf.errors import EcrfError
from ecrf.formats.writers.table import WRITERS, check_format
from ecrf.text.plurals import pluralise

if TYPE_CHECKING:
    from collections.abc import Generator

    from ecrf.api.extractor import Extractor
    from ecrf.datatypes import Result

_INPUT_EXTENSIONS = (
    *(".txt", ".text", ".md", ".pdf", ".html", ".htm", ".doc", ".docx", ".odt", ".rtf", ".tex", ".bbl", ".bib"),
    *(".ris", ".csv"),
)


class _EveryInputFailed(Exception):
    """Abandons the output file, so that an earlier one survives."""


@click.command(short_help="Read references, papers' headers, homepages or offers into records.")
@click.argument("model", metavar="KIND|MODEL")
@click.argument("paths", metavar="[FILE|DIR|-]...", nargs=-1)
@click.option("--text", "texts", metavar="STRING", multiple=True, help="Read this text. May be repeated.")
@click.option("--one-per-line", is_flag=True, help="Take each line as one reference, instead of finding them.")
@encoding_option
@database_option
@click.option("--save", is_flag=True, help="Also add the results to --db, which is made if it is absent.")
@format_option
@click.option("--runs", is_flag=True, help="In JSON Lines, keep the look of a document's text, to train on.")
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
    """Find objects in PDFs, manuscripts, saved pages, text, folders or standard input, and write a record for each.

    KIND is "citation" (each reference of a list, paper or page), "header" (a paper's title, authors and abstract),
    "homepage" (the name, post and contact details of a page's owner) or "product" (the name, brand, codes, price and
    availability on a shop's page).
    MODEL is a file made by "ecrf train", of one of these kinds or of your own.
    A FILE of XML or JSON Lines that this command wrote, and that you have corrected, keeps its labels.

    \b
    Examples:
      ecrf extract citation --text "D. Knuth. Literate programming. Comput. J., 27(2), 1984."
      ecrf extract citation references.txt -o references.bib
      ecrf extract citation paper.pdf -o report.html
      ecrf extract header papers/ -j 0 -o papers.csv
      ecrf extract homepage page.html -o owner.vcf
      ecrf extract product pages/ -o offers.csv
      ecrf extract citation references.txt --db library.db --save
    """
    if save and db is None:
        raise click.UsageError("--save needs a database to save to, as in --db library.db --save")
    executor_context = choose_executor(jobs, scheduler)
    destination, format = choose_output(output, format)
    if runs and format not in ("jsonl", "xml"):
        raise click.UsageError(f"{format} cannot hold runs; give -f jsonl or -f xml, or leave --runs out")
    extractor = _open_first_argument(model)
    with as_usage():
        check_format(format, extractor.shape)
    inputs = Inputs(extractor, texts, paths if paths or texts else [STANDARD_INPUT], _own_files(destination, db))
    refuse_overwriting(destination, [model, *(sys.stdin if file == STANDARD_INPUT else file for file in inputs.files)])

    if db is not None:
        refuse_overwriting_database(destination, db)
    if isinstance(destination, str):
        check_writable(destination)

    read: Callable[..., Any] = extractor.extract_files
    if db is not None and (inputs.any_exists or not save):  # Mistyped inputs make no database.
        database = open_database(db, create=save)
        read = partial(database.iter_ingest, extractor) if save else open_model(model, database).extract_files

    scrolls = not isinstance(destination, str) and sys.stdout.isatty()  # Results that scroll by show progress.
    with executor_context as executor:
        # Even with one job, documents are read in a process apart, so that a crash or a hang costs one file.
        read = partial(read, one_per_line=one_per_line, encoding=encoding, executor=executor, isolate=True)
        with closing(_read_inputs(read, inputs, shows_progress=not scrolls)) as results:
            counted = _count_repeats(results) if WRITERS[format].folds_repeats and is_watched() else results
            write = partial(write_results, format=format, runs=runs, extractor=extractor)
            _write_unless_all_failed(counted, destination, write, inputs)
    return 1 if inputs.has_errors else 0


def _open_first_argument(model: str) -> Extractor:
    """Load the model. A path that is no model's is most likely an input, with the kind forgotten."""
    try:
        return open_model(model)
    except (EcrfError, click.UsageError):
        if model == STANDARD_INPUT or os.path.isdir(model) or os.path.splitext(model)[1].lower() in _INPUT_EXTENSIONS:
            raise click.UsageError(f"the kind comes first, as in `ecrf extract citation {model}`") from None
        raise


def _own_files(destination: str | TextIO, db: str | None) -> list[str]:
    """List what this run writes, to be skipped in a folder. An output that may be an input is not listed."""
    files = [destination] if isinstance(destination, str) and not _may_be_input(destination) else []
    if db is not None:
        from ecrf.database.connection import database_files

        files += database_files(db)
    return files


def _may_be_input(path: str) -> bool:
    """Whether a file is named as plain text or a document, and is not the report of an earlier run."""
    return is_plain_text(path) or (file_type_by_name(path) is not None and not is_report(path))


def _read_inputs(read: Callable[..., Generator[Result]], inputs: Inputs, *, shows_progress: bool) -> Generator[Result]:
    """Yield the results of `read`, while `inputs` and the status line follow its errors and its progress."""
    count, total = 0, len(inputs)

    def note_progress(done: int, failed: int) -> None:
        inputs.done, inputs.failed = done, failed
        show(done, total, count)

    results = read(inputs.open(), on_error=inputs.report_error, progress=note_progress)
    with status_line(shows_progress) as show, closing(results):
        for count, result in enumerate(results, 1):
            show(inputs.done, total, count)
            yield result


def _count_repeats(results: Iterator[Result]) -> Iterator[Result]:
    """Yield the results, and then say how many of them a bibliography has no entry for."""
    count = 0
    for result in results:
        count += bool(result.repeats)
        yield result
    if count:
        say(f"Folded {pluralise(count, 'short form')} into the full citations.")


def _write_unless_all_failed(
    results: Iterator[Result], destination: str | TextIO, write: Callable[..., int], inputs: Inputs
) -> None:
    """Write the results, unless every input fails: an earlier output file then survives, and a pipe gets nothing."""

    def abandon_if_all_failed(results: Iterator[Result]) -> Iterator[Result]:
        yield from results
        if isinstance(destination, str) and not inputs.any_succeeded:
            raise _EveryInputFailed

    if (first := next(results, None)) or inputs.any_succeeded:
        results = abandon_if_all_failed(chain([first] if first else [], results))
        with suppress(_EveryInputFailed):
            write_output(results, destination, write, lambda result: bool(result.spans and result.record), "record")
