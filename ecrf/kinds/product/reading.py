"""Reads the offer of a page that is already parsed."""

from ecrf.document.html import Page
from ecrf.kinds.product.blocks import build_block
from ecrf.kinds.product.record import build_record
from ecrf.kinds.registry import load_shipped_model


def read_product(page: Page) -> dict[str, str]:
    """Return a page's name, brand, sku, gtin, mpn, price, currency and availability, as far as it states them.

    The result is empty if the page shows no single product.
    """
    block = build_block(page)
    return build_record(block, load_shipped_model("product").label([block])[0])
