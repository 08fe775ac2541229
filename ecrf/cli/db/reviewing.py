"""The `ecrf db` commands that check what matching decided: review, settle and rematch."""

from __future__ import annotations

import sys
from functools import partial

import click

from ecrf.api.database import Database
from ecrf.api.writing import write_rendered
from ecrf.cli.arguments import choose_output, output_option, refuse_overwriting
from ecrf.cli.db.options import check_kind, kind_option, path_argument, view_option
from ecrf.cli.messages import is_watched, say
from ecrf.formats.writers.explanations import render_doubts
from ecrf.formats.writers.options import Options
from ecrf.formats.writers.rematched import render_rematch
from ecrf.formats.writers.table import choose_format
from ecrf.text.plurals import pluralise

_FORMATS = ("csv", "jsonl", "text")
_SHOWN_PAIRS = 20


@click.command(short_help="List the pairs that may be one object, and why.")
@path_argument
@click.argument("ids", metavar="[ID ID]", type=int, nargs=-1)
@click.option(
    "-n",
    "--limit",
    type=click.IntRange(1),
    metavar="N",
    help="At most N pairs. Default: 20; all with -o or as CSV.",
)
@kind_option
@click.option(
    "-f",
    "--format",
    type=click.Choice(_FORMATS, case_sensitive=False),
    help="Default: by the extension of -o; else text on a terminal, and jsonl in a pipe.",
)
@output_option
def review(
    path: str, ids: tuple[int, ...], limit: int | None, kind: str | None, format: str | None, output: str | None
) -> None:
    """List the pairs that were nearly joined, likeliest first, with what speaks for and against each.

    Settle a pair with merge, or with split --apart-from. Or write the pairs as CSV, fill that in, and give it to
    settle. Given two ids, it says why those objects were not joined.

    \b
    Examples:
      ecrf db review library.db
      ecrf db review library.db -o pairs.csv
      ecrf db review library.db 12 40
    """
    if len(ids) not in (0, 2):
        raise click.UsageError("give two ids, or none; 'ecrf db show' lists the doubts of one object")
    if output and output.lower().endswith(".xlsx"):
        raise click.UsageError("the table of pairs is written as CSV; give a name that ends in .csv")
    destination, format = choose_output(output, format)
    if format not in _FORMATS:
        raise click.UsageError(f"pairs cannot be written as {format}: use {', '.join(_FORMATS)}")
    refuse_overwriting(destination, filter(None, (path, kind)))
    is_file = isinstance(destination, str)
    with Database(path, create=False) as database:
        if ids:
            doubts = [database.compare(*ids)]
        else:
            check_kind(database, kind)
            doubts = database.review(limit=limit or (None if is_file or format == "csv" else _SHOWN_PAIRS), kind=kind)
        if format == "csv":
            database.export_doubts(destination, doubts=doubts)
        else:
            options = Options(stream=None if isinstance(destination, str) else destination)
            write_rendered(doubts, partial(render_doubts, format=format, options=options), destination, format)
    if not doubts and is_watched():
        say("No pair is in doubt.")
    elif is_file and is_watched():
        say(f"Wrote {pluralise(len(doubts), 'pair')} to {destination}.")


@click.command(short_help="Apply the answers in a table of pairs.")
@path_argument
@click.argument("tables", metavar="TABLE...", nargs=-1, required=True)
def settle(path: str, tables: tuple[str, ...]) -> int:
    """Merge the pairs that a table answers with yes, and keep apart those that it answers with no.

    The table is one that review or 'ecrf dedupe' wrote, saved as CSV or as a workbook. If an answer is not understood
    or contradicts another, nothing changes.

    \b
    Example:
      ecrf db settle library.db pairs.csv
    """
    with Database(path, create=False) as database:
        done = database.settle(*tables)
    counts = {
        **{"merged": done.merged, "kept apart": done.kept_apart, "split": done.split},
        **{"already so": done.unchanged, "left blank": done.blank, "not used": done.unused},
    }
    listed = ", ".join(f"{count:,} {name}" for name, count in counts.items() if count)
    print(f"{pluralise(sum(done), 'pair')}{listed and ': '}{listed}.")
    return 1 if done.unused else 0


@click.command(short_help="Decide afresh which mentions are one object.")
@path_argument
@click.option("--kind", metavar="KIND", help="Only this kind of object. Default: every kind in DB.")
@view_option
def rematch(path: str, kind: str | None, format: str | None) -> None:
    """Match all the stored mentions again, and print the objects that were merged or split.

    Ids, and your own merges, splits and edits, are kept. Run it after upgrading ecrf.

    \b
    Example:
      ecrf db rematch library.db
    """
    with Database(path, create=False) as database:
        if kind is not None:
            check_kind(database, kind)
        done = database.rematch(kind=kind)
        format = choose_format(sys.stdout, format)
        write_rendered([done], lambda _: render_rematch(done, format, database.get), sys.stdout, format)
