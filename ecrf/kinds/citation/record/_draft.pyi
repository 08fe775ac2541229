from collections.abc import Sequence

from ecrf.datatypes import Record, Span

class Draft:
    text: str
    spans: Sequence[Span]
    fields: Sequence[Span]
    n_read: int
    unclaimed: str
    record: Record
    confidence: float
    notes: list[str]
    surplus: tuple[str, ...]
    cut_roles: tuple[str, ...]
    institutions: tuple[str, ...]
    codes: tuple[str, ...]
    date_text: str
    has_in_cue: bool
    has_patent_roles: bool
    has_twins: bool
    may_be_online: bool
    def __init__(self, text: str, spans: Sequence[Span], /) -> None: ...
    @property
    def labels(self) -> set[str]: ...
