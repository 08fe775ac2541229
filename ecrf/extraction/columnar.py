"""Makes a batch of blocks or results field by field, which is several times as fast as calling their constructor."""

from collections.abc import Iterable
from dataclasses import MISSING, fields
from functools import cache
from itertools import repeat
from typing import Any, TypeVar, cast

from ecrf.datatypes import Block, Result
from ecrf.extraction._columnar import set_each

_T = TypeVar("_T", Block, Result)


def make_many(item_type: type[_T], count: int, **columns: Iterable[Any]) -> list[_T]:
    """Make `count` items from the values of each field. A field that is left out has its default."""
    items: list[_T] = list(map(object.__new__, repeat(item_type, count)))
    for name, default in _list_defaults(cast(type, item_type)):
        values = repeat(default) if name not in columns and default is not MISSING else columns[name]
        set_each(items, name, values)
    return items


def set_fields(items: list[_T], **columns: Iterable[Any]) -> None:
    """Set some fields of items in place. They are frozen, so this is only for those that no user has seen yet."""
    for name, values in columns.items():
        set_each(items, name, values)


@cache
def _list_defaults(item_type: Any) -> list[tuple[str, Any]]:
    return [(field.name, field.default) for field in fields(item_type)]
