"""The homepage kind, put together."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ecrf.datatypes import Shape
from ecrf.extraction.kind import KindSpec
from ecrf.kinds.homepage.blocks import homepage_of_html, homepage_of_text
from ecrf.kinds.homepage.features import FEATURES
from ecrf.kinds.homepage.record import build_record
from ecrf.kinds.homepage.words import cut_homepage

if TYPE_CHECKING:
    from ecrf.database.storage import StorageRule

LABELS = (
    *("name", "designation", "affiliation", "address", "email", "phone", "fax", "office", "education", "secretary"),
    "url",
)
ALIASES = {"position": "designation", "homepage": "url", "e-mail": "email", "telephone": "phone"}


def plausibility(labels: frozenset[str]) -> float:
    """Any page may print a name or an address, but a homepage has a name and says more of its bearer."""
    if "name" not in labels:
        return 0.1
    return 1.0 if labels & {"designation", "affiliation", "education"} else 0.4 if len(labels) > 1 else 0.2


def storage_rule() -> StorageRule:
    from ecrf.schemas.storage import PROFILE

    return PROFILE


HOMEPAGE = KindSpec(
    name="homepage",
    shape=Shape.PERSON,
    labels=LABELS,
    features=FEATURES,
    cut=cut_homepage,
    find_blocks=homepage_of_text,
    documents={"html": homepage_of_html},
    build_record=build_record,
    plausibility=plausibility,
    single=("name",),
    required=("name",),
    aliases=ALIASES,
    storage_rule=storage_rule,
)
