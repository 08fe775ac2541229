"""Counts of things, as messages and reports print them."""


def pluralise(number: int, noun: str) -> str:
    """Return a number with its noun, as in "1 entry" or "1,200 entries"."""
    plural = f"{noun[:-1]}ies" if noun.endswith("y") else f"{noun}s"
    return f"{number:,} {noun if number == 1 else plural}"
