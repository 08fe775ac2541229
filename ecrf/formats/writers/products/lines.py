"""A product as a line of JSON Lines."""

from typing import Any

from ecrf.product_types import Product

_OFFER_KEYS = ("source", "sku", "gtin", "price", "currency", "availability")
_FEATURE_KEYS = ("attribute", "name", "value", "number", "unit", "important", "sources", "disagreements")


def describe_product(product: Product) -> dict[str, Any]:
    """Return the keys of a product's line, without the empty ones."""
    offers = [_drop_empty({key: getattr(offer, key) for key in _OFFER_KEYS}) for offer in product.offers]
    features = [_drop_empty({key: getattr(feature, key) for key in _FEATURE_KEYS}) for feature in product.features]
    return _drop_empty(
        {"product": product.id, "record": _drop_empty(product.record), "offers": offers, "features": features}
    )


def _drop_empty(row: dict[str, Any]) -> dict[str, Any]:
    """Leave out None and what has no length. Zero and false are values."""
    return {key: value for key, value in row.items() if value or isinstance(value, int | float)}
