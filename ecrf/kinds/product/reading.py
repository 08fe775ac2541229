"""Reads the offer of a page that is already parsed."""

from collections.abc import Sequence

from ecrf.document.html import Page
from ecrf.document.html.structured import Item
from ecrf.kinds.product.blocks import build_block
from ecrf.kinds.product.record import build_record
from ecrf.kinds.registry import load_shipped_model


def read_product(page: Page, items: Sequence[Item] | None = None) -> dict[str, str]:
    """Return a page's name, brand, sku, gtin, mpn, price, currency and availability, as far as it states them.

    The result is empty if the page shows no single product. `items` saves reading the markup again.
    """
    block = build_block(page, items=items)
    return build_record(block, load_shipped_model("product").label([block])[0])
