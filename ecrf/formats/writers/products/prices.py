"""The lowest prices of products. Prices in different currencies are never compared."""

from collections import Counter
from collections.abc import Iterable, Sequence
from decimal import Decimal, InvalidOperation

from ecrf.formats.items import one_line
from ecrf.product_types import Offer, Product


def rank_currencies(products: Iterable[Product]) -> list[str]:
    """List the currencies by how many products have a price in them. Prices that name none come last, under ""."""
    counts = Counter(currency for product in products for currency in _find_cheapest(product.offers))
    return sorted(counts, key=lambda currency: (not currency, -counts[currency], currency))


def list_cheapest(product: Product, currencies: Sequence[str]) -> list[Offer]:
    """List a product's cheapest offer in each currency that it has, in the order of `currencies`."""
    cheapest = _find_cheapest(product.offers)
    return [cheapest[currency] for currency in currencies if currency in cheapest]


def format_price(offer: Offer) -> str:
    """Write a price with its currency, as in "19.90 EUR"."""
    return one_line(f"{offer.price} {offer.currency or ''}") if offer.price else ""


def format_availability(offer: Offer) -> str:
    """Write schema.org's word as plain words: "OutOfStock" becomes "out of stock"."""
    word = offer.availability or ""
    return one_line("".join(f" {letter.lower()}" if letter.isupper() else letter for letter in word))


def _find_cheapest(offers: Iterable[Offer]) -> dict[str, Offer]:
    priced = sorted(
        ((price, offer) for offer in offers if (price := _read_price(offer)) is not None), key=lambda pair: pair[0]
    )
    return {offer.currency or "": offer for _, offer in reversed(priced)}


def _read_price(offer: Offer) -> Decimal | None:
    """Return an offer's price, or None if it has none that is a number."""
    try:
        price = Decimal(offer.price or "")
    except InvalidOperation:
        return None
    return price if price.is_finite() else None
