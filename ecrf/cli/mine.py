"""`ecrf mine`: shops' pages in, features out."""

import os
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import TextIO

import click

from ecrf.atomic import check_writable
from ecrf.cli.arguments import (
    as_usage,
    jobs_option,
    output_option,
    output_to,
    refuse_overwriting,
    scheduler_option,
    workers,
)
from ecrf.cli.messages import is_watched, report, say
from ecrf.datatypes import Mined
from ecrf.document.detect import PAGE_EXTENSIONS, folders_beside, is_hidden
from ecrf.errors import EcrfError
from ecrf.formats.writers.objects import counted
from ecrf.formats.writers.table import MINED_FORMATS, check_mined_format, emit, write


@click.command(short_help="Find a product's features on shops' pages.")
@click.argument("pages", metavar="PAGE|DIR...", nargs=-1, required=True)
@click.option("--products", is_flag=True, help="Take each subfolder of DIR as one product.")
@click.option("--lexicon", metavar="NAME|FILE|WORD,WORD", help="A few words that name features.")
@click.option(
    "--background",
    metavar="PAGE|DIR",
    multiple=True,
    help="Another product's page from one of the shops. May be repeated.",
)
@click.option(
    "-f",
    "--format",
    type=click.Choice(MINED_FORMATS, case_sensitive=False),
    help="Default: by the extension of -o; else text on a terminal, and jsonl in a pipe.",
)
@output_option
@jobs_option
@scheduler_option
def mine(
    pages: tuple[str, ...],
    products: bool,
    lexicon: str | None,
    background: tuple[str, ...],
    format: str | None,
    output: str | None,
    jobs: int,
    scheduler: str | None,
) -> int:
    """Find the features on saved pages of one product, line them up across shops, and say which matter.

    \b
    Examples:
      ecrf mine shop1.html shop2.html --lexicon zoom,sensor,battery
      ecrf mine pages/ -o comparison.html
      ecrf mine catalogue/ --products -j 0 -o features.csv
    """
    from ecrf.api.mining import mine_files, mine_products, page_files

    working = workers(jobs, scheduler)
    destination, format = output_to(output, format)
    with as_usage():
        check_mined_format(format)
    if products and format == "html":
        raise click.UsageError("html compares the pages of one product; with --products use jsonl, csv or text")
    paths, others = list(_subfolders(pages)) if products else page_files(pages), page_files(background)
    refuse_overwriting(destination, [*paths, *others, *([lexicon] if lexicon else [])])
    if isinstance(destination, str):
        check_writable(destination)
    with working as executor:
        if products:
            each = mine_products(paths, lexicon, others, executor, isolate=True)
            count, failed = _write_products(zip(paths, each, strict=True), destination, format)
        else:
            mined = mine_files(paths, lexicon, others, executor, isolate=True)
            count, failed = write(mined, destination, format=format) if mined.tuples else None, bool(mined.failures)
    # If no page could be read, nothing was written, and an earlier output survives.
    if count is not None and isinstance(destination, str) and is_watched():
        say(f"Wrote {counted(count, 'tuple')} to {destination}.")
    return 1 if failed else 0


def _subfolders(folders: Iterable[str]) -> Iterator[str]:
    for folder in folders:
        try:
            names = sorted(name for name in os.listdir(folder) if not is_hidden(name))
        except OSError as error:
            raise EcrfError(f"cannot read {folder}: {error.strerror}; give a folder of products' folders") from error
        beside = folders_beside(names)
        found = [path for name in names if name not in beside and os.path.isdir(path := os.path.join(folder, name))]
        if not found:
            raise EcrfError(f"{folder}: it has no subfolder; make one for each product, or leave --products out")
        if any(name.lower().endswith(PAGE_EXTENSIONS) for name in names):
            report("warning", f"{folder}: the pages directly in it are left out; move each to its product's folder")
        yield from found


def _write_products(
    products: Iterable[tuple[str, Mined]], destination: str | TextIO, format: str
) -> tuple[int | None, bool]:
    """As they come. Return the number of tuples, or None if nothing was written, and whether anything failed."""
    from ecrf.formats.writers.mined import render_products

    count, failed = 0, False

    def readable() -> Iterator[tuple[str, Mined]]:
        nonlocal count, failed
        for name, mined in products:
            count, failed = count + sum(map(len, mined.tuples.values())), failed or bool(mined.failures)
            if mined.tuples:
                yield name, mined

    rest = readable()
    if not (first := list(islice(rest, 1))):
        return None, failed
    stream = None if isinstance(destination, str) else destination
    emit(render_products(chain(first, rest), format, stream), destination, format)
    return count, failed
