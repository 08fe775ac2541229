from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any

class Slot:
    def __init__(
        self,
        describe: Callable[[Any], Iterable[str]],
        rows: dict[str, str],
        classes: list[str],
        max_words: int = 0,
        start: int = 0,
        end: int = 0,
    ) -> None: ...

def find_best_class(slots: Mapping[str, Slot], values: Iterable[tuple[str, Hashable]], n_classes: int) -> int: ...
