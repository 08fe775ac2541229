"""Arguments that several commands take."""

from __future__ import annotations

import os
from collections.abc import Iterable
from contextlib import suppress
from stat import S_ISREG
from typing import TYPE_CHECKING, TextIO

import click

from ecrf.document.text import check_encoding
from ecrf.errors import EcrfError

if TYPE_CHECKING:
    from ecrf.extraction.extractor import Extractor

_MAX_JOBS = 256


def _known_encoding(context: click.Context, option: click.Parameter, encoding: str | None) -> str | None:
    try:
        if encoding is not None:
            check_encoding(encoding)
    except EcrfError as error:
        raise click.UsageError(str(error)) from None
    return encoding


encoding_option = click.option(
    "--encoding",
    metavar="NAME",
    callback=_known_encoding,
    help="The files' encoding, if not UTF-8, UTF-16 or Windows-1252.",
)
jobs_option = click.option(
    "-j",
    "--jobs",
    type=click.IntRange(0, _MAX_JOBS),
    default=1,
    metavar="N",
    callback=lambda context, option, jobs: jobs or os.cpu_count() or 1,
    help="Use N cores; 0 uses all. The result is the same. Default: 1.",
)


def open_model(name: str) -> Extractor:
    """A name that is neither a kind nor a file is wrong usage; a damaged file is bad input."""
    from ecrf.api import KINDS, load

    try:
        return load(name)
    except EcrfError as error:
        if name in KINDS or os.path.lexists(name):
            raise
        raise click.UsageError(str(error)) from None


def identity(file: str | TextIO | None) -> tuple[int, int] | None:
    """What tells a regular file from all others, under any name or link. None for anything else."""
    if file is not None:
        with suppress(OSError, ValueError):
            status = os.stat(file if isinstance(file, str) else file.fileno())
            return (status.st_dev, status.st_ino) if S_ISREG(status.st_mode) else None
    return None


def refuse_overwriting(output: str | TextIO, inputs: Iterable[str | TextIO]) -> None:
    target = identity(output)
    for file in inputs if target else ():
        if identity(file) == target:
            name = file if isinstance(file, str) else "standard input"
            raise click.UsageError(f"{name} is both an input and the output; write to another file")
