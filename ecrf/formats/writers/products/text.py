"""A product as a block of readable text."""

from collections.abc import Iterator
from typing import NamedTuple

from ecrf.formats.items import one_line
from ecrf.formats.writers.products.columns import name_feature
from ecrf.formats.writers.products.prices import format_availability, format_price
from ecrf.product_types import Offer, Product
from ecrf.text.plurals import pluralise

LEGEND = "* important   ! the pages disagree"
_BRIEF_FEATURES = 8


class Row(NamedTuple):
    key: str
    value: str
    colour: str


def list_rows(product: Product, *, is_brief: bool) -> Iterator[Row]:
    """Yield the rows under a product's name. A brief list has the important features, and few others."""
    for key in ("brand", "mpn"):
        if value := one_line(product.record.get(key, "")):
            yield Row(key, value, "blue")
    for number, offer in enumerate(product.offers):
        yield Row("" if number else "offers", _describe_offer(offer), "green")
    shown = [
        feature
        for number, feature in enumerate(product.features)
        if not is_brief or feature.important or number < _BRIEF_FEATURES
    ]
    for feature in shown:
        marks = "*" * feature.important + "!" * bool(feature.disagreements)
        rivals = "; ".join(f"{value} in {source}" for source, value in feature.disagreements.items())
        value = one_line(f"{feature.value} (but {rivals})" if rivals else feature.value)
        yield Row(f"{name_feature(feature)} {marks}".rstrip(), value, "bold" if feature.important else "cyan")
    if hidden := len(product.features) - len(shown):
        yield Row("", f"and {pluralise(hidden, 'more feature')}, which a file or a pipe gets", "grey")


def _describe_offer(offer: Offer) -> str:
    codes = (f"{name} {code}" for name, code in (("SKU", offer.sku), ("GTIN", offer.gtin)) if code)
    return one_line(", ".join(filter(None, (format_price(offer), format_availability(offer), *codes, offer.source))))
