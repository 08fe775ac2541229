"""The product kind: its labels, and the `KindSpec` that hands its parts to the pipeline."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ecrf.datatypes import Result, Shape
from ecrf.extraction.kind import KindSpec
from ecrf.kinds.product.blocks import find_product_in_html, find_product_in_text
from ecrf.kinds.product.choice import choose_spans
from ecrf.kinds.product.features import FEATURES
from ecrf.kinds.product.record import build_record
from ecrf.kinds.product.words import tokenise_product

if TYPE_CHECKING:
    from ecrf.database.storage import StorageRule

LABELS = ("name", "brand", "sku", "gtin", "mpn", "price", "availability")
# Our label for the tags of other corpora.
ALIASES = {
    "title": "name",
    "manufacturer": "brand",
    "ean": "gtin",
    "upc": "gtin",
    "isbn": "gtin",
    "stock": "availability",
}


def _rate_plausibility(labels: frozenset[str]) -> float:
    """Return how far a block looks like an offer, from 0 to 1. It must name its product."""
    return 1.0 if "name" in labels else 0.5


def _explain_missing_product(result: Result) -> str | None:
    if result.record:
        return None
    return "it shows no single product; give a product's own page, not a listing or a help page"


def _make_storage_rule() -> StorageRule:
    """Store an offer as a mention of its product."""
    from ecrf.schemas.offers import OFFER

    return OFFER


PRODUCT = KindSpec(
    name="product",
    shape=Shape.OFFER,
    labels=LABELS,
    features=FEATURES,
    tokenise=tokenise_product,
    find_blocks=find_product_in_text,
    finders_by_file_type={"html": find_product_in_html},
    choose_spans=choose_spans,
    build_record=build_record,
    plausibility=_rate_plausibility,
    explain_useless=_explain_missing_product,
    label_aliases=ALIASES,
    storage_rule=_make_storage_rule,
)
