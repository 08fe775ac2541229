"""`ecrf mine`: shops' pages in, features out."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from typing import Any, TextIO

import click

from ecrf.api.writing import write
from ecrf.atomic import check_writable
from ecrf.cli.arguments import (
    choose_executor,
    choose_output,
    jobs_option,
    lexicon_option,
    make_format_option,
    output_option,
    refuse_overwriting,
    scheduler_option,
)
from ecrf.cli.messages import stage_line
from ecrf.cli.output import write_output
from ecrf.datatypes import Shape
from ecrf.errors import EcrfError
from ecrf.formats.writers.table import formats_for
from ecrf.product_types import Mined


@click.command(short_help="Find a product's features on shops' pages.")
@click.argument("pages", metavar="PAGE|DIR...", nargs=-1, required=True)
@click.option("--products", is_flag=True, help="Take each subfolder of DIR as one product.")
@lexicon_option
@click.option(
    "--background",
    metavar="PAGE|DIR",
    multiple=True,
    help="Another product's page from one of the shops. May be repeated.",
)
@make_format_option(formats_for(Shape.FEATURES))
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
    from ecrf.api import crawl, mining  # `ecrf --help` imports this file, and should not wait for lxml.

    executor_context = choose_executor(jobs, scheduler)
    destination, format = choose_output(output, format, Shape.FEATURES)
    if products and format == "html":
        raise click.UsageError("html compares the pages of one product; with --products use jsonl, csv or text")
    folders = [path for folder in pages for path in crawl.list_products(folder)] if products else []
    files = _list_products_pages(folders) if products else _list_files(pages)
    refuse_overwriting(destination, chain(files, _list_files(background), [lexicon] if lexicon else []))
    if isinstance(destination, str):
        check_writable(destination)
    with executor_context as executor, stage_line() as progress:
        options: dict[str, Any] = {"lexicon": lexicon, "background": background, "executor": executor, "isolate": True}
        if products:
            named = zip(folders, mining.mine_many(folders, progress=progress, **options), strict=True)
            failed = _write_products(named, destination, partial(write, format=format))
        else:
            mined = mining.mine(pages, progress=progress, **options)
            failed = _write_products([("", mined)], destination, partial(_write_one_product, format=format))
    return 1 if failed else 0


def _list_files(paths: Iterable[str]) -> list[str]:
    from ecrf.api.crawl import list_pages
    from ecrf.api.folders import is_report

    return [item for item in list_pages(paths) if isinstance(item, str) and not is_report(item)]


def _list_products_pages(folders: Iterable[str]) -> Iterator[str]:
    """Yield the pages of each product. A folder's fault is reported when it is mined."""
    for folder in folders:
        with suppress(EcrfError):
            yield from _list_files([folder])


def _write_one_product(products: Iterable[tuple[str, Mined]], destination: str | TextIO, format: str) -> int:
    [(_, mined)] = products
    return write(mined, destination, format=format)


def _write_products(
    products: Iterable[tuple[str, Mined]], destination: str | TextIO, write: Callable[..., int]
) -> bool:
    """Write products as they come, and return whether any page failed. If no page can be read, nothing is written."""
    failed = False

    def skip_unreadable() -> Iterator[tuple[str, Mined]]:
        nonlocal failed
        for name, mined in products:
            failed |= bool(mined.failures)
            if mined.tuples:
                yield name, mined

    readable = skip_unreadable()
    if first := list(islice(readable, 1)):
        write_output(chain(first, readable), destination, write, lambda pair: any(pair[1].tuples.values()), "tuple")
    return failed
