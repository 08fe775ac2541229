"""Makes a batch of blocks or results field by field, which is four times as fast as calling their constructor."""

from collections import deque
from collections.abc import Iterable
from dataclasses import MISSING, fields
from itertools import repeat
from typing import Any, TypeVar

from ecrf.datatypes import Block, Result

_T = TypeVar("_T", Block, Result)


def make_many(item_type: type[_T], count: int, **columns: Iterable[Any]) -> list[_T]:
    """Make `count` items from the values of each field. A field that is left out has its default."""
    items: list[_T] = list(map(object.__new__, repeat(item_type, count)))
    for field in fields(item_type):
        is_default = field.name not in columns and field.default is not MISSING
        values = repeat(field.default) if is_default else columns[field.name]
        deque(map(getattr(item_type, field.name).__set__, items, values), maxlen=0)  # fills the slot of each item
    return items
