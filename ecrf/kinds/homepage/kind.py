"""The homepage kind: its labels, and the `KindSpec` that hands its parts to the pipeline."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ecrf.datatypes import Shape
from ecrf.extraction.kind import KindSpec
from ecrf.kinds.homepage.blocks import find_homepage_in_html, find_homepage_in_text
from ecrf.kinds.homepage.features import FEATURES
from ecrf.kinds.homepage.record import build_record
from ecrf.kinds.homepage.words import tokenise_homepage

if TYPE_CHECKING:
    from ecrf.database.storage import StorageRule

LABELS = (
    *("name", "designation", "affiliation", "address", "email", "phone", "fax", "office", "education", "secretary"),
    "url",
)
# Our label for the tags of other corpora.
ALIASES = {"position": "designation", "homepage": "url", "e-mail": "email", "telephone": "phone"}


def _rate_plausibility(labels: frozenset[str]) -> float:
    """Return how far a block looks like a homepage, from 0 to 1. It must name a person and say more about them."""
    if "name" not in labels:
        return 0.1
    return 1.0 if labels & {"designation", "affiliation", "education"} else 0.4 if len(labels) > 1 else 0.2


def _make_storage_rule() -> StorageRule:
    """Store a profile as a person."""
    from ecrf.schemas.storage import PROFILE

    return PROFILE


HOMEPAGE = KindSpec(
    name="homepage",
    shape=Shape.PERSON,
    labels=LABELS,
    features=FEATURES,
    tokenise=tokenise_homepage,
    find_blocks=find_homepage_in_text,
    finders_by_file_type={"html": find_homepage_in_html},
    build_record=build_record,
    plausibility=_rate_plausibility,
    unique_labels=("name",),
    required_labels=("name",),
    label_aliases=ALIASES,
    storage_rule=_make_storage_rule,
)
