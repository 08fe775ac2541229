"""The one function of sklearn-crfsuite's `utils`."""

from collections.abc import Iterable
from typing import TypeVar

_Item = TypeVar("_Item")


def flatten(y: Iterable[Iterable[_Item]]) -> list[_Item]:
    """Return the items of all the sequences as one list."""
    return [item for sequence in y for item in sequence]
