from collections.abc import Iterable
from typing import Any

def set_each(items: list[Any], name: str, values: Iterable[Any]) -> None: ...
