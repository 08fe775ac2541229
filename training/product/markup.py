"""Writes the JSON-LD, microdata and OpenGraph of invented pages, which may be partial, stale or of other products."""

import json
from collections.abc import Mapping, Sequence
from html import escape

from training.product.shops import Goods, Shop

_META_NAMES = {
    "price": ("product:price:amount", "og:price:amount"),
    "priceCurrency": ("product:price:currency", "og:price:currency"),
    "brand": ("product:brand", "og:brand"),
    "availability": ("product:availability", "og:availability"),
    "productID": ("product:retailer_item_id",),
}
_OFFER_KEYS = ("price", "lowPrice", "highPrice", "priceCurrency", "availability")


def write_product(shop: Shop, values: Mapping[str, str], syntax: str) -> str:
    """Write a product's properties as "json-ld", "microdata" or "opengraph"."""
    if syntax == "opengraph":
        names = {key: shop.random.choice(_META_NAMES[key]) for key in values if key in _META_NAMES}
        return "".join(write_meta(name, values[key]) for key, name in names.items())
    offer = {key: value for key, value in values.items() if key in _OFFER_KEYS}
    product = {key: value for key, value in values.items() if key not in offer}
    offer_type = "AggregateOffer" if "lowPrice" in offer else "Offer"
    if syntax == "microdata":
        inner = _write_scope(offer_type, offer, "", 'itemprop="offers"') if offer else ""
        return inner if "priceCurrency" in offer and shop.chance(0.1) else _write_scope("Product", product, inner)
    offers = [{"@type": offer_type, **offer}]
    if "price" in offer and "sku" in product and offer["price"].replace(".", "").isdecimal() and shop.chance(0.12):
        offers[0]["sku"] = product["sku"]
        offers += [
            {**offers[0], "sku": shop.write_code(), "price": f"{float(offer['price']) * factor:.2f}"}
            for factor in shop.random.sample((1, 1, 1.2, 1.5, 0.8), 2)
        ]
    return _write_script({"@type": "Product", **product, "offers": offers})


def write_list(shop: Shop, listed: Sequence[Goods]) -> str:
    """Write the markup of listed products: as a list, one by one, or as one product that stands for them all."""
    values = [{"name": goods.name, "price": str(goods.price), "sku": goods.sku} for goods in listed]
    if shop.chance(0.5):
        return "".join(write_product(shop, each, "microdata") for each in values)
    items = [{"@type": "Product", "name": each["name"], "offers": {"price": each["price"]}} for each in values]
    return _write_script({"@type": "ItemList", "itemListElement": items})


def write_page_type(name: str) -> str:
    return _write_script({"@type": name, "inLanguage": "und"})


def write_meta(name: str, content: str) -> str:
    return f'<meta property="{name}" content="{escape(content)}">'


def _write_script(item: Mapping[str, object]) -> str:
    return f'<script type="application/ld+json">{json.dumps(item)}</script>'


def _write_scope(kind: str, values: Mapping[str, str], inner: str, attributes: str = "") -> str:
    metas = "".join(f'<meta itemprop="{key}" content="{escape(value)}">' for key, value in values.items())
    return f'<div {attributes} itemscope itemtype="https://schema.org/{kind}">{metas}{inner}</div>'
