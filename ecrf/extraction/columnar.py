"""Makes a batch of blocks or results field by field, which is four times as fast as calling their constructor."""

from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import MISSING, fields
from functools import cache
from itertools import repeat
from typing import Any, TypeVar, cast

from ecrf.datatypes import Block, Result

_T = TypeVar("_T", Block, Result)
_exhaust = deque[None](maxlen=0).extend


def make_many(item_type: type[_T], count: int, **columns: Iterable[Any]) -> list[_T]:
    """Make `count` items from the values of each field. A field that is left out has its default."""
    items: list[_T] = list(map(object.__new__, repeat(item_type, count)))
    for name, fill_slot, default in _list_slots(cast(type, item_type)):
        values = repeat(default) if name not in columns and default is not MISSING else columns[name]
        _exhaust(map(fill_slot, items, values))
    return items


def set_fields(items: list[_T], **columns: Iterable[Any]) -> None:
    """Set some fields of items in place. They are frozen, so this is only for those that no user has seen yet."""
    for name, values in columns.items():
        _exhaust(map(object.__setattr__, items, repeat(name), values))


@cache
def _list_slots(item_type: Any) -> list[tuple[str, Callable[[Any, Any], None], Any]]:
    """List each field's name, the function that sets it, and its default."""
    return [(field.name, getattr(item_type, field.name).__set__, field.default) for field in fields(item_type)]
