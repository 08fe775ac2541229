from collections.abc import Iterable

from ecrf.datatypes import Span
from ecrf.kinds.citation.record.draft import Draft

def store_plain_fields(drafts: Iterable[Draft], /) -> dict[str, list[tuple[Draft, Span]]]: ...
