"""The arguments that several `ecrf db` commands take."""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import nullcontext
from typing import TypeVar

import click

from ecrf.api.database import Database
from ecrf.api.subsets import ORIGINS
from ecrf.cli.arguments import as_usage
from ecrf.cli.messages import report
from ecrf.formats.writers.table import check_format

_Command = TypeVar("_Command", bound=Callable[..., object])

path_argument = click.argument("path", metavar="DB")
kind_option = click.option(
    "--kind",
    metavar="KIND",
    help="The kind of object: paper, person, product, or your own, by its name or .toml file. "
    "Default: paper, or product if DB holds nothing else.",
)
view_option = click.option(
    "-f",
    "--format",
    type=click.Choice(["text", "jsonl"], case_sensitive=False),
    help="Default: text on a terminal, and jsonl in a pipe.",
)


def check_kind(database: Database, kind: str | None, format: str | None = None) -> None:
    """Refuse a kind that the database lacks, or that the format cannot hold.

    A name that is no kind's is wrong usage, while a faulty .toml file is bad input.
    """
    with nullcontext() if kind and os.path.isfile(kind) else as_usage():
        shape = database.shape(kind=kind)
    if shape.is_csl and not len(database) and (others := database.own_kinds()):
        report("warning", f"the database holds no papers; for its other objects, give --kind {others[0]}")
    if format:
        with as_usage():
            check_format(format, shape, objects=True)


def _parse_where(context: click.Context, option: click.Parameter, where: tuple[str, ...]) -> dict[str, str]:
    conditions: dict[str, str] = {}
    for name, equals, value in (condition.partition("=") for condition in where):
        if not equals:
            raise click.UsageError(f"--where takes a name and words, as in author=Knuth, but got {name!r}")
        conditions[name] = f"{conditions.get(name, '')} {value}"
    return conditions


def _take_one_range(context: click.Context, option: click.Parameter, ranges: tuple[str, ...]) -> str | None:
    if len(ranges) > 1:
        raise click.UsageError("give --years once, as a range such as 1990-1999")
    return ranges[0] if ranges else None


def filter_options(command: _Command) -> _Command:
    """Add the options that choose a subset. They arrive as the library's filters of the same names."""
    confidence = click.FloatRange(0, 1)
    options = [
        click.option(
            "-w",
            "--where",
            metavar="NAME=WORDS",
            multiple=True,
            callback=_parse_where,
            help="An attribute has these words. May be repeated.",
        ),
        click.option(
            "--source",
            metavar="PATH",
            multiple=True,
            callback=lambda context, option, paths: paths or None,
            help="It came from this file or folder. May be repeated.",
        ),
        click.option(
            "--years",
            metavar="RANGE",
            multiple=True,
            callback=_take_one_range,
            help="Its year is in a range such as 1990-1999, 1990- or 1999.",
        ),
        click.option("--min-confidence", type=confidence, metavar="P", help="Its surest mention has at least this."),
        click.option("--max-confidence", type=confidence, metavar="P", help="Its surest mention has at most this."),
        click.option(
            "--only",
            type=click.Choice(list(ORIGINS), case_sensitive=False),
            multiple=True,
            help="It is one of your saved documents, a work cited in a reference, or an imported entry.",
        ),
    ]
    for option in reversed(options):
        command = option(command)
    return command
