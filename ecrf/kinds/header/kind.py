"""The header kind, put together."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ecrf.datatypes import Shape
from ecrf.extraction.kind import KindSpec
from ecrf.kinds.header.blocks import header_of_pdf, header_of_text
from ecrf.kinds.header.features import FEATURES
from ecrf.kinds.header.record import build_record
from ecrf.kinds.header.words import cut_header

if TYPE_CHECKING:
    from ecrf.database.storage import StorageRule

LABELS = (
    *("title", "author", "marker", "affiliation", "address", "email", "phone", "fax", "url", "degree", "abstract"),
    *("keywords", "date", "identifier", "note"),
)
ALIASES = {"web": "url", "keyword": "keywords", "doi": "identifier", "authors": "author", "name": "author"}


def plausibility(labels: frozenset[str]) -> float:
    """Any page has a largest line, but only a paper's has authors under it."""
    return (0.1, 0.4, 1.0)[len(labels & {"title", "author"})]


def storage_rule() -> StorageRule:
    from ecrf.schemas.storage import PAPER_WITH_AUTHORS

    return PAPER_WITH_AUTHORS


HEADER = KindSpec(
    name="header",
    shape=Shape.TITLE_PAGE,
    labels=LABELS,
    features=FEATURES,
    cut=cut_header,
    find_blocks=header_of_text,
    documents={"pdf": header_of_pdf},
    build_record=build_record,
    plausibility=plausibility,
    single=("title",),
    required=("title", "author"),
    aliases=ALIASES,
    storage_rule=storage_rule,
)
