"""From a header's labelled spans to its record."""

from collections.abc import Sequence

from ecrf.document.block import Block
from ecrf.mending import mend
from ecrf.names import split_names
from ecrf.results import Record, Span


def build_record(block: Block, spans: Sequence[Span]) -> Record:
    def values(label: str) -> list[str]:
        return [mend(block.text[span.start : span.end]) for span in spans if span.label == label]

    record = {
        "type": "article",
        "title": " ".join(values("title")),
        "author": [name for value in values("author") for name in split_names(value)],
        "abstract": mend(" ".join(values("abstract"))),
        "affiliation": values("affiliation"),
        "email": values("email"),
    }
    return {key: value for key, value in record.items() if value}
