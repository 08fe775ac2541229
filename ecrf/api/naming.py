"""Files that come as streams with names. They lack their folders, and so may have the same name."""

from collections.abc import Iterator, Sequence
from itertools import count

from ecrf.text.patterns import lazy

_EXTENSION = lazy(r"(?i)(?:\.\w{1,10})?(?:\.(?:gz|xz|bz2))?\Z")


def is_named_file(given: object) -> bool:
    """Whether this is a pair of a stream and its name. Two paths are two files."""
    return isinstance(given, tuple) and len(given) == 2 and hasattr(given[0], "read") and not hasattr(given[1], "read")


def name_apart(names: Sequence[str]) -> list[str]:
    """Number each repeat of a name as a browser would, as in "export (2).ris". The extension may tell the format."""
    taken, distinct = set(names), []
    numbers: dict[str, Iterator[int]] = {}  # the next to try, for each name that has been met
    for name in names:
        if name in numbers:
            end = match.start() if (match := _EXTENSION.search(name)) else len(name)
            choices = (f"{name[:end]} ({number}){name[end:]}" for number in numbers[name])
            taken.add(name := next(choice for choice in choices if choice not in taken))
        numbers[name] = count(2)
        distinct.append(name)
    return distinct
