"""`ecrf db`: fill, read and correct a database."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Callable
from contextlib import nullcontext
from functools import cache, partial

import click

from ecrf.api.database import Database
from ecrf.api.writing import write
from ecrf.cli.arguments import (
    as_usage,
    choose_output,
    encoding_option,
    format_option,
    open_database,
    output_option,
    refuse_overwriting,
)
from ecrf.cli.messages import is_watched, progress_bar, report, say
from ecrf.errors import EcrfError, StoreError
from ecrf.formats.items import shape_of_columns
from ecrf.formats.writers.objects import summarise_object
from ecrf.formats.writers.table import check_format, choose_format, format_of
from ecrf.text.plurals import pluralise
from ecrf.text.printable import make_printable

_path_argument = click.argument("path", metavar="DB")
_kind_option = click.option(
    "--kind",
    default="paper",
    metavar="KIND",
    help="The kind of object: paper, person, or your own, by its name or .toml file. Default: paper.",
)
_view_option = click.option(
    "-f",
    "--format",
    type=click.Choice(["text", "jsonl"], case_sensitive=False),
    help="Default: text on a terminal, and jsonl in a pipe.",
)


def _check_kind(database: Database, kind: str, format: str | None = None) -> None:
    """Refuse a kind that the database lacks, or that the format cannot hold.

    A name that is no kind's is wrong usage, while a faulty .toml file is bad input.
    """
    with nullcontext() if os.path.isfile(kind) else as_usage():
        columns = database.columns(kind=kind)
    if not columns and not len(database) and (others := database.own_kinds()):
        report("warning", f"the database holds no papers; for its other objects, give --kind {others[0]}")
    if format:
        with as_usage():
            check_format(format, shape_of_columns(columns), objects=True)


@click.group(short_help="Keep one clean record for each work.")
def db() -> None:
    """Fill, read and correct a database: one file that joins the mentions of each work.

    \b
    Examples:
      ecrf db import library.db zotero.bib
      ecrf extract citation references.txt --db library.db --save
      ecrf db export library.db -o library.bib
    """


@db.command("import", short_help="Add the entries of libraries.")
@_path_argument
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option("--kind", default="paper", metavar="KIND", help="The kind of object. Only paper can be imported.")
@click.option("--from", "format", metavar="FORMAT", help="bibtex, ris, csl, csv, jsonl or dblp. Default: by content.")
@encoding_option
def import_(path: str, files: tuple[str, ...], kind: str, format: str | None, encoding: str | None) -> int:
    """Add BibTeX, RIS, CSL-JSON, CSV, JSON Lines or DBLP's XML to DB, which is made if it is absent.

    Entries that are there already are passed over, so an interrupted import can be run again.

    \b
    Example:
      ecrf db import library.db papers.bib strings.bib zotero.csv
    """
    from ecrf.api.importing import check_import_options  # The other commands need no reader of libraries.

    format = format and format.lower()
    with as_usage():
        check_import_options(kind, format)
    if format_of(path) and not os.path.exists(path):
        raise click.UsageError(f"the database comes first, as in `ecrf db import library.db {path}`")
    if "-" in files:
        raise click.UsageError("standard input cannot be imported; save the library as a file, and name that")
    refuse_overwriting(path, files)
    missing = [file for file in files if not os.path.exists(file)]
    for file in missing:
        report("error", f"{file}: no such file; check the path")
    if not (present := [file for file in files if file not in missing]):
        return 1
    database = cache(partial(open_database, path, create=True))
    if os.path.exists(path):
        database()  # A file that is no database is refused before any library is read.
    sound = [_import_file(database, file, present, format, encoding) for file in present]
    return 0 if all(sound) and not missing else 1


def _import_file(
    database: Callable[[], Database], file: str, files: list[str], format: str | None, encoding: str | None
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
            )
    except StoreError:  # The next file would fare no better.
        raise
    except EcrfError as error:
        report("error", error)
        return False
    if is_watched():
        joined, known = done.new_mentions - done.new_objects, done.entries - done.new_mentions
        say(
            f"{file}: {pluralise(done.entries, 'entry')}: "
            f"{done.new_objects:,} new, {joined:,} joined, {known:,} already there."
        )
    return not done.damaged


@db.command(short_help="Write every object.")
@_path_argument
@_kind_option
@format_option
@output_option
def export(path: str, kind: str, format: str | None, output: str | None) -> None:
    """Write one record for each object.

    \b
    Examples:
      ecrf db export library.db -o library.bib
      ecrf db export library.db --kind person -o people.csv
      ecrf db export library.db --kind person -o people.vcf
    """
    destination, format = choose_output(output, format)
    refuse_overwriting(destination, [path])
    with Database(path, create=False) as database:
        _check_kind(database, kind, format)
        count = database.export(destination, format=format, kind=kind)
    if isinstance(destination, str) and is_watched():
        say(f"Wrote {pluralise(count, 'record')} to {destination}.")


@db.command(short_help="Find objects by text or by attribute.")
@_path_argument
@click.argument("words", metavar="[TEXT]...", nargs=-1)
@click.option(
    "-w", "--where", metavar="NAME=WORDS", multiple=True, help="An attribute has these words. May be repeated."
)
@click.option("-n", "--limit", type=click.IntRange(1), default=10, metavar="N", help="At most N objects. Default: 10.")
@_kind_option
@format_option
@output_option
def search(
    path: str,
    words: tuple[str, ...],
    where: tuple[str, ...],
    limit: int,
    kind: str,
    format: str | None,
    output: str | None,
) -> None:
    """Find the objects whose title or name resembles TEXT, or whose record has all of its words.

    \b
    Examples:
      ecrf db search library.db literate programing
      ecrf db search library.db --where author=Knuth --where year=1984 -f bibtex
      ecrf db search library.db --kind person --where affiliation=Columbia
    """
    conditions: dict[str, str] = {}
    for name, equals, value in (condition.partition("=") for condition in where):
        if not equals:
            raise click.UsageError(f"--where takes a name and words, as in author=Knuth, but got {name!r}")
        conditions[name] = f"{conditions.get(name, '')} {value}"
    destination, format = choose_output(output, format)
    refuse_overwriting(destination, [path])
    with Database(path, create=False) as database:
        _check_kind(database, kind, format)
        with as_usage():
            found = database.search(" ".join(words), where=conditions, limit=limit, kind=kind)
        database.export(destination, format=format, kind=kind, objects=found)
    if not found and is_watched():
        say("Nothing was found.")


@db.command(short_help="Show objects, their links, and where each value came from.")
@_path_argument
@click.argument("ids", metavar="ID...", type=int, nargs=-1, required=True)
@_view_option
def show(path: str, ids: tuple[int, ...], format: str | None) -> int:
    """Show each object's record, its numbered mentions, which of them give each value, and its links.

    \b
    Example:
      ecrf db show library.db 12
    """
    found = []
    with Database(path, create=False) as database:
        for id_ in ids:
            try:
                found.append(database.get(id_))
            except EcrfError as error:
                report("error", error)
    write(found, sys.stdout, format=format, details=True)
    return 0 if len(found) == len(ids) else 1


@db.command(short_help="Count objects, mentions and doubts.")
@_path_argument
@_kind_option
@_view_option
def stats(path: str, kind: str, format: str | None) -> None:
    """Count the objects, their mentions by source, and the doubtful pairs.

    \b
    Example:
      ecrf db stats library.db
    """
    with Database(path, create=False) as database:
        _check_kind(database, kind)
        totals = database.stats(kind=kind)
    if choose_format(sys.stdout, format) == "jsonl":
        print(json.dumps(totals))
        return
    for name, value in totals.items():
        if isinstance(value, int):
            print(f"{value:>9,}  {name.replace('_', ' ')}")
    for source in totals["sources"]:
        print(f"{source['mentions']:>9,}  from {make_printable(source['source'] or 'texts')}")


@db.command(short_help="List the pairs that may be one object.")
@_path_argument
@click.option("-n", "--limit", type=click.IntRange(1), default=20, metavar="N", help="At most N pairs. Default: 20.")
@_kind_option
@_view_option
def review(path: str, limit: int, kind: str, format: str | None) -> None:
    """List the pairs that were nearly joined, likeliest first. Settle each with merge, or with split --apart-from.

    \b
    Example:
      ecrf db review library.db
    """
    with Database(path, create=False) as database:
        _check_kind(database, kind)
        doubts = database.review(limit=limit, kind=kind)
    as_text = choose_format(sys.stdout, format) == "text"
    for doubt in doubts:
        pair = doubt.first, doubt.second
        if as_text:
            lines = "".join(f"{each.id:>9}  {summarise_object(each).text}\n" for each in pair)
            print(f"{doubt.probability:.0%} likely the same\n{lines}")
        else:
            ids, records = [each.id for each in pair], [each.record for each in pair]
            print(json.dumps({"objects": ids, "probability": doubt.probability, "records": records}))
    if not doubts and is_watched():
        say("No pair is in doubt.")


@db.command(short_help="Make one object of several.")
@_path_argument
@click.argument("ids", metavar="ID ID...", type=int, nargs=-1, required=True)
def merge(path: str, ids: tuple[int, ...]) -> None:
    """Make one object of several, and print its id: the lowest. The other ids go on leading to it.

    \b
    Example:
      ecrf db merge library.db 12 40
    """
    if len(ids) < 2:
        raise click.UsageError("give the ids of two objects or more")
    with Database(path, create=False) as database:
        print(database.merge(*ids))


@db.command(short_help="Part mentions that describe different objects.")
@_path_argument
@click.argument("id_", metavar="ID", type=int)
@click.argument("mentions", metavar="[MENTION]...", type=int, nargs=-1)
@click.option("--apart-from", type=int, metavar="ID", help="Instead, keep the whole object apart from this other one.")
def split(path: str, id_: int, mentions: tuple[int, ...], apart_from: int | None) -> None:
    """Part mentions, numbered as by show, from the rest of an object, and print the id of the object that they form.

    The two are never joined again, unless by merge.

    \b
    Examples:
      ecrf db split library.db 12 3 4
      ecrf db split library.db 12 --apart-from 40
    """
    if bool(mentions) == (apart_from is not None):
        raise click.UsageError("give either the numbers of mentions, as 'ecrf db show' lists them, or --apart-from")
    with Database(path, create=False) as database:
        if apart_from is None:
            print(database.split(id_, mentions))
        else:
            database.keep_apart(id_, apart_from)
