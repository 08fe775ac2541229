"""The `ecrf db` commands that only read: export, search, show, stats, links and cited."""

from __future__ import annotations

import json
import sys
from collections.abc import Callable, Iterable
from functools import partial
from itertools import chain, islice
from typing import Any, TextIO, Unpack

import click

from ecrf.api.database import Database
from ecrf.api.subsets import Filters
from ecrf.api.writing import write_rendered
from ecrf.cli.arguments import as_usage, choose_output, format_option, output_option, refuse_overwriting
from ecrf.cli.db.options import check_kind, filter_options, kind_option, path_argument, view_option
from ecrf.cli.messages import is_watched, report, say
from ecrf.cli.output import write_output
from ecrf.datatypes import Shape
from ecrf.errors import EcrfError
from ecrf.formats.writers.citations import TABLE_FORMATS, render_citations, render_most_cited, render_versions
from ecrf.formats.writers.explanations import render_explanations
from ecrf.formats.writers.options import Options
from ecrf.formats.writers.table import choose_format
from ecrf.object_types import Object
from ecrf.text.printable import make_printable

_FOUND_OBJECTS, _CITED_WORKS = 10, 20  # the defaults of -n
_table_option = click.option(
    "-f",
    "--format",
    type=click.Choice(TABLE_FORMATS, case_sensitive=False),
    help="Default: by the extension of -o; else text on a terminal, and jsonl in a pipe.",
)
_sources_option = click.option("--sources", is_flag=True, help="Name the files that each record came from.")


@click.command(short_help="Write every object, or a subset.")
@path_argument
@filter_options
@kind_option
@format_option
@output_option
@_sources_option
def export(
    path: str, kind: str | None, format: str | None, output: str | None, sources: bool, **filters: Unpack[Filters]
) -> None:
    """Write one record for each object that passes the filters.

    \b
    Examples:
      ecrf db export library.db -o library.bib
      ecrf db export library.db --only cited --years 2010-2019 -o recent.ris
      ecrf db export library.db --kind person -o people.vcf
      ecrf db export shop.db --kind product -o catalogue.html
    """
    destination, format = choose_output(output, format)
    refuse_overwriting(destination, filter(None, (path, kind)))
    with Database(path, create=False) as database:
        check_kind(database, kind, format)
        with as_usage():
            chosen = database.objects(kind=kind, **filters)
        _write_objects(database, chosen, destination, format, kind, sources)


@click.command(short_help="Find objects by text or by attribute.")
@path_argument
@click.argument("words", metavar="[TEXT]...", nargs=-1)
@filter_options
@click.option("-n", "--limit", type=click.IntRange(1), metavar="N", help="At most N objects. Default: 10.")
@kind_option
@format_option
@output_option
@_sources_option
def search(
    path: str,
    words: tuple[str, ...],
    limit: int | None,
    kind: str | None,
    format: str | None,
    output: str | None,
    sources: bool,
    **filters: Unpack[Filters],
) -> None:
    """Find the objects whose title or name resembles TEXT, or whose record has all of its words.

    A product is also found by a model code, GTIN or SKU, with or without its hyphens and spaces.

    \b
    Examples:
      ecrf db search library.db literate programing
      ecrf db search library.db --where author=Knuth --years 1980-1989 -f bibtex
      ecrf db search library.db --kind person --where affiliation=Columbia
      ecrf db search shop.db --kind product DMC-FH20
    """
    destination, format = choose_output(output, format)
    refuse_overwriting(destination, filter(None, (path, kind)))
    with Database(path, create=False) as database:
        check_kind(database, kind, format)
        with as_usage():
            found = database.search(" ".join(words), limit=limit or _FOUND_OBJECTS + 1, kind=kind, **filters)
        found = found if limit else _keep_first(found, _FOUND_OBJECTS, destination)
        _write_objects(database, found, destination, format, kind, sources)
    if not found and is_watched():
        say("Nothing was found.")


def _keep_first(rows: list[Any], count: int, destination: str | TextIO) -> list[Any]:
    """Apply a default limit, and say so if a file or a reader might take the rows for all that there are."""
    if rows[count:] and (isinstance(destination, str) or is_watched()):
        report("warning", f"these are only the first {count}; give -n with a larger number for more")
    return rows[:count]


def _write_objects(
    database: Database,
    objects: Iterable[Object],
    destination: str | TextIO,
    format: str,
    kind: str | None,
    sources: bool,
) -> None:
    def export_to(chosen: Iterable[Object], file: str | TextIO) -> int:
        return database.export(file, format=format, kind=kind, objects=chosen, sources=sources)

    noun = "product" if database.shape(kind=kind) is Shape.PRODUCTS else "record"
    write_output(objects, destination, export_to, bool, noun)


@click.command(short_help="Show objects, with the origin of each value and the reasons for each merge.")
@path_argument
@click.argument("ids", metavar="ID...", type=int, nargs=-1, required=True)
@view_option
def show(path: str, ids: tuple[int, ...], format: str | None) -> int:
    """Show each object's record, its numbered mentions, which of them give each value, and its links.

    It also says why each mention is in the object, and lists the object's versions and doubts.

    \b
    Example:
      ecrf db show library.db 12
    """
    found = []
    with Database(path, create=False) as database:
        for id_ in ids:
            try:
                found.append(database.explain(id_))
            except EcrfError as error:
                report("error", error)
    format = choose_format(sys.stdout, format)
    render = partial(render_explanations, format=format, options=Options(stream=sys.stdout, details=True))
    write_rendered(found, render, sys.stdout, format)
    return 0 if len(found) == len(ids) else 1


@click.command(short_help="Count objects, mentions and doubts.")
@path_argument
@kind_option
@view_option
def stats(path: str, kind: str | None, format: str | None) -> None:
    """Count the objects, their mentions by source, and the doubtful pairs.

    \b
    Example:
      ecrf db stats library.db
    """
    with Database(path, create=False) as database:
        check_kind(database, kind)
        totals = database.stats(kind=kind)
    if choose_format(sys.stdout, format) == "jsonl":
        print(json.dumps(totals))
        return
    for name, value in totals.items():
        if isinstance(value, int):
            print(f"{value:>9,}  {name.replace('_', ' ')}")
    for source in totals["sources"]:
        print(f"{source['mentions']:>9,}  from {make_printable(source['source'] or 'texts')}")


@click.command(short_help="Write the citation graph, or the versions of works.")
@path_argument
@click.option("--versions", is_flag=True, help="Instead, write each pair of versions of one work.")
@_table_option
@output_option
def links(path: str, versions: bool, format: str | None, output: str | None) -> None:
    """Write a row for each saved paper and each work that it cites.

    \b
    Example:
      ecrf db links library.db -o graph.csv
    """
    destination, format = _choose_table(path, output, format)
    with Database(path, create=False) as database:
        if versions:
            _write_table(database.versions(), render_versions, destination, format, "link")
            return
        found = database.citations()
        first = list(islice(found, 1))
        _write_table(chain(first, found), render_citations, destination, format, "link")
    if not first:
        report("warning", "no saved paper cites a work; save PDFs with 'ecrf extract citation --db DB --save'")


@click.command(short_help="List works by how often they are cited.")
@path_argument
@click.option("-n", "--limit", type=click.IntRange(1), metavar="N", help="At most N works. Default: 20.")
@_table_option
@output_option
def cited(path: str, limit: int | None, format: str | None, output: str | None) -> None:
    """List the works that the most saved papers and lists of references cite.

    \b
    Example:
      ecrf db cited library.db -n 50 -o most-cited.csv
    """
    destination, format = _choose_table(path, output, format)
    with Database(path, create=False) as database:
        ranking = database.most_cited(limit=limit or _CITED_WORKS + 1)
    ranking = ranking if limit else _keep_first(ranking, _CITED_WORKS, destination)
    _write_table(ranking, render_most_cited, destination, format, "work")
    if not ranking and is_watched():
        say("No work is cited.")


def _choose_table(path: str, output: str | None, format: str | None) -> tuple[str | TextIO, str]:
    destination, format = choose_output(output, format)
    if format not in TABLE_FORMATS:
        raise click.UsageError(f"a table of citations cannot be written as {format}: use {', '.join(TABLE_FORMATS)}")
    refuse_overwriting(destination, [path])
    return destination, format


def _write_table(
    rows: Iterable[Any], render: Callable[..., Iterable[str]], destination: str | TextIO, format: str, noun: str
) -> None:
    render_rows = partial(render, format=format)
    write_output(rows, destination, lambda items, file: write_rendered(items, render_rows, file, format), bool, noun)
