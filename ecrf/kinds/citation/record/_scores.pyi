from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any

class Slot:
    def __init__(
        self, describe: Callable[[Any], Iterable[str]], rows: dict[str, str], columns: dict[str, int]
    ) -> None: ...

def find_best_class(
    slots: Mapping[str, Slot], items_by_slot: Iterable[tuple[str, Iterable[Hashable]]], n_classes: int, /
) -> int: ...
