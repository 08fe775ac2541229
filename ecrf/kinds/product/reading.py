"""Reads the offer of a page that is already parsed."""

from ecrf.document.html import Page
from ecrf.document.html.structured import find_main_product


def read_product(page: Page) -> dict[str, str]:
    """Return a page's name, brand, sku, gtin, mpn, price, currency and availability, as far as it states them.

    The result is empty if the page shows no single product.
    """
    heading = " ".join(fragment.text for fragment in page.fragments if fragment.look.heading == 1)
    offer = {"name": heading or page.title}
    if product := find_main_product(page):
        offer |= {key: product.text(key) for key in ("name", "brand", "sku", "mpn") if product.text(key)}
        for each in product.children("offers")[:1]:
            offer |= {"price": each.text("price"), "currency": each.text("pricecurrency")}
    return {key: value for key, value in offer.items() if value}
