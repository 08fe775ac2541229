"""`ecrf extract`: text in, records out."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from itertools import chain
from typing import TYPE_CHECKING

import click

from ecrf.cli.arguments import encoding_option, jobs_option, open_model, refuse_overwriting
from ecrf.cli.inputs import STANDARD_INPUT, Reading
from ecrf.cli.messages import is_watched, say
from ecrf.cli.workers import workers
from ecrf.errors import EcrfError
from ecrf.formats.writing import FORMATS, choose_format, format_of, write

if TYPE_CHECKING:
    from ecrf.results import Result


class _EveryInputFailed(Exception):
    """Abandons the output file, so that an earlier one survives."""


@click.command(short_help="Read references and write their records.")
@click.argument("model", metavar="KIND|MODEL")
@click.argument("paths", metavar="[FILE|DIR|-]...", nargs=-1)
@click.option("--text", "texts", metavar="STRING", multiple=True, help="Read this text. May be repeated.")
@click.option("--one-per-line", is_flag=True, help="Take each line as one reference, instead of finding them.")
@encoding_option
@click.option(
    "-f",
    "--format",
    type=click.Choice(list(FORMATS), case_sensitive=False),
    help="Default: by the extension of -o; else text on a terminal, and jsonl in a pipe.",
)
@click.option("-o", "--output", metavar="FILE", help="Write to FILE, which is replaced only once it is complete.")
@jobs_option
def extract(
    model: str,
    paths: tuple[str, ...],
    texts: tuple[str, ...],
    one_per_line: bool,
    encoding: str | None,
    format: str | None,
    output: str | None,
    jobs: int,
) -> int:
    """Find the references in text files, folders or standard input, and write a record for each.

    KIND is "citation". MODEL is a file made by "ecrf train".

    \b
    Examples:
      ecrf extract citation --text "D. Knuth. Literate programming. Comput. J., 27(2), 1984."
      ecrf extract citation references.txt -o references.bib
      ecrf extract citation references.txt -o report.html
    """
    output = None if output == "-" else output
    destination = sys.stdout if output is None else output
    try:
        format = choose_format(destination, format)
    except EcrfError as error:
        raise click.UsageError(str(error)) from None
    try:
        extractor = open_model(model)
    except EcrfError:
        if os.path.isdir(model) or format_of(model) == "text":
            raise click.UsageError(f"the kind comes first, as in: ecrf extract citation {model}") from None
        raise
    reading = Reading(one_per_line=one_per_line, encoding=encoding)
    files = list(reading.files(paths if paths or texts else [STANDARD_INPUT], output))
    refuse_overwriting(destination, [model, *(sys.stdin if file == STANDARD_INPUT else file for file in files)])

    with workers(jobs) as executor:
        results = reading.results(extractor, texts, files, executor)
        if output is not None:
            _write_file(results, output, format, reading)
        elif (first := next(results, None)) or reading.done:
            write(chain([first] if first else [], results), sys.stdout, format=format)
    return 1 if reading.failed else 0


def _write_file(results: Iterator[Result], path: str, format: str, reading: Reading) -> None:
    def checked() -> Iterator[Result]:
        yield from results
        if not reading.done:
            raise _EveryInputFailed

    try:
        count = write(checked(), path, format=format)
    except _EveryInputFailed:
        return
    if is_watched():
        say(f"Wrote {count:,} record{'' if count == 1 else 's'} to {path}.")
