"""The header kind: its labels, and the `KindSpec` that hands its parts to the pipeline."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ecrf.datatypes import Shape
from ecrf.document.detect import MANUSCRIPT_KEYS
from ecrf.extraction.kind import KindSpec
from ecrf.kinds.header.blocks import find_header_in_pdf, find_header_in_text
from ecrf.kinds.header.failures import explain_missing_header
from ecrf.kinds.header.features import FEATURES
from ecrf.kinds.header.in_manuscript import find_header_in_manuscript
from ecrf.kinds.header.record import build_record
from ecrf.kinds.header.record.publication import MASTHEAD_KEYS
from ecrf.kinds.header.words import tokenise_header

if TYPE_CHECKING:
    from ecrf.database.storage import StorageRule

LABELS = (
    *("title", "author", "marker", "affiliation", "address", "email", "phone", "fax", "url", "degree", "abstract"),
    *("keywords", "date", "identifier", "note", "translation"),
)
# Our label for the tags of other corpora.
ALIASES = {"web": "url", "keyword": "keywords", "doi": "identifier", "authors": "author", "name": "author"}


def _rate_plausibility(labels: frozenset[str]) -> float:
    """Return how far a block looks like a header, from 0 to 1. Any page has a largest line, but few have authors."""
    return (0.1, 0.4, 1.0)[len(labels & {"title", "author"})]


def _make_storage_rule() -> StorageRule:
    """Store a header as a paper, and each of its authors as a person."""
    from ecrf.schemas.storage import PAPER_WITH_AUTHORS

    return PAPER_WITH_AUTHORS


HEADER = KindSpec(
    name="header",
    shape=Shape.TITLE_PAGE,
    labels=LABELS,
    features=FEATURES,
    tokenise=tokenise_header,
    find_blocks=find_header_in_text,
    finders_by_file_type={"pdf": find_header_in_pdf, **dict.fromkeys(MANUSCRIPT_KEYS, find_header_in_manuscript)},
    build_record=build_record,
    stated_keys=MASTHEAD_KEYS,
    plausibility=_rate_plausibility,
    unique_labels=("title",),
    required_labels=("title", "author"),
    explain_useless=explain_missing_header,
    label_aliases=ALIASES,
    storage_rule=_make_storage_rule,
)
