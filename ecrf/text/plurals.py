"""Counts of things, as messages and reports print them."""

from collections.abc import Sequence


def pluralise(number: int, noun: str) -> str:
    """Return a number with its noun, as in "1 entry" or "1,200 entries"."""
    plural = f"{noun[:-1]}ies" if noun.endswith("y") else f"{noun}s"
    return f"{number:,} {noun if number == 1 else plural}"


def name_first(names: Sequence[str], count: int = 1) -> str:
    """Name the first few and count the rest, as in "a.txt and 2 more"."""
    return ", ".join(names[:count]) + (f" and {len(names) - count:,} more" if names[count:] else "")
