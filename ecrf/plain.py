"""Copies values as the plain data that JSON holds."""

from collections.abc import Mapping
from typing import Any


def copy_plain(value: Any) -> Any:
    """Return a deep copy in which each mapping or named tuple is a dict, and any other tuple is a list."""
    if type(value) is dict:
        return {key: item if type(item) is str else copy_plain(item) for key, item in value.items()}
    if type(value) is list or type(value) is tuple:
        return [item if type(item) is int else copy_plain(item) for item in value]
    if isinstance(value, list | tuple):
        return copy_plain(value._asdict() if hasattr(value, "_asdict") else list(value))
    return copy_plain(dict(value)) if isinstance(value, Mapping) else value


def drop_empty(row: Mapping[str, Any]) -> Any:
    """Return a plain copy without None and without what has no length. Zero and false are values."""
    return copy_plain({key: value for key, value in row.items() if value or isinstance(value, int | float)})
