"""`ecrf catalogue`: a crawl in, products out."""

import os
from functools import partial

import click

from ecrf.api.writing import write_products
from ecrf.atomic import check_writable
from ecrf.cli.arguments import (
    choose_executor,
    choose_output,
    jobs_option,
    lexicon_option,
    make_format_option,
    open_database,
    output_option,
    refuse_overwriting,
    refuse_overwriting_database,
    scheduler_option,
)
from ecrf.cli.messages import stage_line
from ecrf.cli.output import write_output
from ecrf.datatypes import Shape
from ecrf.formats.writers.table import formats_for


@click.command(short_help="Sort a crawl of shops' pages into products.")
@click.argument("pages", metavar="PAGE|DIR|WARC...", nargs=-1, required=True)
@click.option("--db", metavar="DB", help="Add the pages to the catalogue in this database, which is made if it is new.")
@lexicon_option
@make_format_option(formats_for(Shape.PRODUCTS))
@output_option
@jobs_option
@scheduler_option
def catalogue(
    pages: tuple[str, ...],
    db: str | None,
    lexicon: str | None,
    format: str | None,
    output: str | None,
    jobs: int,
    scheduler: str | None,
) -> int:
    """Sort shops' pages into products, and give each product's offers and features.

    \b
    Examples:
      ecrf catalogue crawl/ -o catalogue.html
      ecrf catalogue crawl.warc.gz -j 0 -o products.csv
      ecrf catalogue this-week/ --db shops.db
    """
    from ecrf.api.catalogue import catalogue  # `ecrf --help` imports this file, and should not wait for lxml.
    from ecrf.api.crawl import iter_crawl
    from ecrf.database.connection import database_files

    executor_context = choose_executor(jobs, scheduler)
    destination, format = choose_output(output, format, Shape.PRODUCTS)
    own_files = [*([destination] if isinstance(destination, str) else []), *(database_files(db) if db else [])]
    items = list(iter_crawl(pages, own_files))
    files = [item for item in items if isinstance(item, str)]
    refuse_overwriting(destination, [*files, *([lexicon] if lexicon else [])])
    if isinstance(destination, str):
        check_writable(destination)
    if db is not None:
        refuse_overwriting_database(destination, db)
    # A mistyped path should not leave an empty database behind.
    database = open_database(db, create=True) if db is not None and any(map(os.path.exists, files)) else None
    with executor_context as executor, stage_line() as progress:
        found = catalogue(items, database=database, lexicon=lexicon, executor=executor, isolate=True, progress=progress)
    if found or not found.failures:
        write_output(found, destination, partial(write_products, format=format), bool, "product")
    return 1 if found.failures else 0
