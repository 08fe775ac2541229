"""Writing what a command finds, without losing an earlier file to a run that finds nothing."""

import os
from collections.abc import Callable, Iterable, Iterator
from typing import TextIO, TypeVar

from ecrf.cli.messages import is_watched, report, say
from ecrf.text.plurals import pluralise

_T = TypeVar("_T")


class _NothingFound(Exception):
    """Abandons the output file, so that the earlier one survives."""


def write_output(
    items: Iterable[_T],
    destination: str | TextIO,
    write: Callable[[Iterable[_T], str | TextIO], int],
    has_content: Callable[[_T], bool],
    noun: str,
) -> None:
    """Write the items, unless none has content and they would replace a file. `noun` names what `write` counts."""
    if not isinstance(destination, str):
        write(items, destination)
        return

    def abandon_if_empty() -> Iterator[_T]:
        is_found = False
        for item in items:
            is_found = is_found or has_content(item)
            yield item
        if not is_found and os.path.isfile(destination) and os.path.getsize(destination):
            raise _NothingFound

    try:
        count = write(abandon_if_empty(), destination)
    except _NothingFound:
        report("warning", f"nothing was found, so {destination} was left as it was")
        return
    if is_watched():
        say(f"Wrote {pluralise(count, noun)} to {destination}.")
