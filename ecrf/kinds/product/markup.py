"""Turns what a page's markup says of its product into captioned lines, such as "[ld:price] 39.90".

The lines go into the block beside the printed ones, so the CRF weighs them as it does any text. A caption names its
source and then its property. The sources are:

    page    the title, address, language and site name
    ld      the JSON-LD of the page's own product, and `item` its microdata or RDFa
    more    that product's later offers and its variants
    loose   an offer or a property that belongs to no product
    other   the products that the page lists or recommends
    meta    OpenGraph and other <meta> elements
    data    the data attribute or hidden input that is nearest to the heading
"""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from ecrf.document.html import Page
from ecrf.document.html.structured import Item, find_main_items, walk_items
from ecrf.kinds.product.values import THOUSANDTH_CURRENCIES, WHOLE_CURRENCIES, is_dummy_code, read_currency
from ecrf.kinds.product.words import read_availability

Statement = tuple[str, str, str]  # source, property and value

_CODE_PROPERTIES = {
    **{name: name for name in ("sku", "productid", "mpn", "model")},
    **dict.fromkeys(("gtin", "gtin13", "gtin12", "gtin14", "gtin8", "ean", "upc"), "gtin"),
    "isbn": "isbn",
}
_PRODUCT_PROPERTIES = {"name": "name", "brand": "brand", "manufacturer": "maker"} | _CODE_PROPERTIES
_OFFER_PROPERTIES = {
    **{name: name for name in ("price", "lowprice", "highprice", "availability")},
    "pricecurrency": "currency",
}
_META_PREFIX = re.compile(r"(?:(?:og|product|books?|twitter)[:.]){0,2}")
_META_PROPERTIES = {
    **{name: name for name in ("type", "brand", "availability", "isbn", "sku", "mpn")},
    **dict.fromkeys(("price", "price:amount"), "price"),
    **dict.fromkeys(("price:currency", "sale_price:currency", "currency", "pricecurrency"), "currency"),
    **dict.fromkeys(("ean", "upc", "gtin"), "gtin"),
    **dict.fromkeys(("original_price:amount", "price:standard_amount"), "oldprice"),
    **{"title": "title", "sale_price:amount": "saleprice", "retailer_item_id": "productid", "mfr_part_no": "mpn"},
    "retailer_part_no": "sku",
}
# By the name of a hidden input, or of a data attribute without its prefix.
_DATA_PROPERTIES = {
    **dict.fromkeys(("sku", "product-sku", "productsku", "product_sku", "product-code", "article-number"), "sku"),
    **dict.fromkeys(("product-id", "productid", "product_id", "pid", "id_product", "products_id"), "productid"),
    **dict.fromkeys(("brand", "product-brand"), "brand"),
    **dict.fromkeys(("ean", "gtin", "product-ean"), "gtin"),
}
_DATA_ATTRIBUTES = frozenset(f"data-{name}" for name in _DATA_PROPERTIES)
_PLACEHOLDER = re.compile(r"(?i)(?:null|none|undefined|n/?a|false|0|\W+)$|\$[a-z{]|\{[{%]|https?://")
_CODE_PREFIX = re.compile(r"(?i)(?:sku|mpn|isbn|upc|ean|gtin\d{0,2}): ?")
_MAX_OFFERS, _MAX_OTHERS, _MAX_ADDRESS_CODES = 4, 4, 3
_NODES_ABOVE, _NODES_BELOW = 400, 600  # around the heading, where data attributes are looked for
_MAX_VALUE_LENGTH = 300


def read_statements(page: Page, items: Sequence[Item], printed: str) -> list[Statement]:
    """Return what the head and the markup of a page state, each thing once. `printed` is the page's text."""
    own = find_main_items(page, items)
    found = [*_read_head(page), *(each for item in own[:_MAX_OFFERS] for each in _read_product(item))]
    found += _read_strays(items, own, has_offer=any(key.endswith("price") for _, key, _ in found))
    marked = {value for _, _, value in found}
    for name, content in page.meta:
        key = _META_PROPERTIES.get(bare := name[_META_PREFIX.match(name).end() :])  # type: ignore[union-attr]
        if key and (bare != name or (content not in marked and key not in ("title", "type"))):
            found.append(("meta", key, content))
    currency = next((read_currency(value) for _, key, value in found if key == "currency"), "")
    tidied = ((source, key, _tidy(key, value, currency, printed)) for source, key, value in _limit_repeats(found))
    return [statement for statement in dict.fromkeys(tidied) if statement[2]]


def read_data_attributes(page: Page, heading: int) -> list[Statement]:
    """Return the codes and the brand that attributes hold for scripts: of each, the nearest to the heading's node."""
    nearest: dict[str, tuple[int, str]] = {}
    first = max(heading - _NODES_ABOVE, 0)
    for number, node in enumerate(page.nodes[first : heading + _NODES_BELOW], first):
        attributes = node.attributes
        if node.tag == "input":
            pairs = [(attributes.get("name", "").lower(), attributes.get("value", ""))]
        elif _DATA_ATTRIBUTES.isdisjoint(attributes):
            continue
        else:
            pairs = [(name[5:], value) for name, value in attributes.items() if name in _DATA_ATTRIBUTES]
        for name, value in pairs:
            if (key := _DATA_PROPERTIES.get(name)) and 0 < len(value) < 40 and not _PLACEHOLDER.match(value):
                found = (abs(number - heading), " ".join(value.split()))
                nearest[key] = min(nearest.get(key, found), found)
    return [("data", key, value) for key, (_, value) in sorted(nearest.items())]


def read_host(page: Page) -> str:
    """Return the host of the address that a page gives as its own, or ""."""
    return next((value.lower() for _, key, value in _read_head(page) if key == "host"), "")


def _read_head(page: Page) -> Iterator[Statement]:
    meta = dict(reversed(page.meta))
    links = (node.href for node in page.nodes[:400] if node.tag == "link" and node.attributes.get("rel") == "canonical")
    address = (next(links, "") or meta.get("og:url", ""))[:1000]
    yield "page", "title", page.title
    yield "page", "site", meta.get("og:site_name", "")
    yield "page", "locale", page.nodes[0].attributes.get("lang") or meta.get("og:locale", "")
    if parts := re.match(r"(?:(?:https?:)?//(?:www\.)?([^/:?#]*+))?([^#]*)", address):
        yield "page", "host", parts[1] or ""
        codes = [word for word in re.findall(r"[A-Za-z0-9]++", re.sub("%..", " ", parts[2])) if re.search(r"\d", word)]
        yield "page", "address", ", ".join([code for code in codes if len(code) > 3][-_MAX_ADDRESS_CODES:])
        yield "page", "path", "root" if parts[1] and re.fullmatch(r"/?(?:[a-z]{2}(?:-\w\w)?/?)?", parts[2]) else ""


def _read_product(product: Item) -> Iterator[Statement]:
    source = "ld" if product.node < 0 else "item"
    yield source, "type", "Product"
    yield from _read_properties(source, product, _PRODUCT_PROPERTIES)
    yield from _read_offer(source, product)
    variants = product.children("hasvariant")[:_MAX_OFFERS]
    for variant in variants:
        yield from _read_properties("more", variant, _CODE_PROPERTIES)
    offers = [offer for owner in (product, *variants) for offer in owner.children("offers")[:_MAX_OFFERS]]
    offers += [inner for offer in offers for inner in offer.children("offers")[:_MAX_OFFERS]]
    for number, offer in enumerate(offers[:_MAX_OFFERS]):
        yield from _read_offer("more" if number else source, offer)
        yield from _read_properties("more" if len(offers) > 1 else source, offer, _CODE_PROPERTIES)


def _read_offer(source: str, offer: Item) -> Iterator[Statement]:
    yield from _read_properties(source, offer, _OFFER_PROPERTIES)
    for specification in offer.children("pricespecification")[:_MAX_OFFERS]:
        is_old = re.search("(?i)list|strike|msrp|srp", specification.text("pricetype"))
        is_unit = "referencequantity" in specification.properties
        yield source, "oldprice" if is_old else "unitprice" if is_unit else "price", specification.text("price")
        yield source, "currency", specification.text("pricecurrency")


def _read_properties(source: str, item: Item, keys: dict[str, str]) -> Iterator[Statement]:
    return (
        (source, key, value) for name, key in keys.items() if name in item.properties for value in item.texts(name)[:2]
    )


def _read_strays(items: Sequence[Item], own: Sequence[Item], *, has_offer: bool) -> Iterator[Statement]:
    """Yield what is stated outside the page's own product: the page's type, other products, and offers of nothing."""
    everything = [item for item, _ in walk_items(items)]
    own_items = set(own)
    others = [item for item in everything if item.is_product and item not in own_items]
    owned = {id(item.properties) for item, _ in walk_items([*own, *others])}
    for item in everything:
        if id(item.properties) in owned:
            continue
        if {"offer", "aggregateoffer"}.intersection(item.types) or (not item.types and item.node >= 0):
            yield from (("other", "price", item.text("price")),) if has_offer else _read_offer("loose", item)
            yield from _read_properties("loose", item, _CODE_PROPERTIES | {"brand": "brand"})
        elif item.types and re.search(
            "collection|searchresults|article|posting|faq|about|contact|recipe", item.types[0]
        ):
            yield "loose", "type", item.types[0]
    names = {item.name for item in own}
    strangers = [item for item in others if item.name not in names]
    if strangers:
        yield "other", "count", str(len(strangers))
    for item in strangers[:_MAX_OTHERS]:
        yield from (("other", "price", offer.text("price")) for offer in item.children("offers")[:1])


def _tidy(key: str, value: str, currency: str, printed: str) -> str:
    """Return a value as its line shows it, or "" if it is a template's placeholder."""
    value = " ".join(value[:_MAX_VALUE_LENGTH].split())
    if key == "availability":
        return read_availability(value.rstrip("/").rpartition("/")[2])
    if key == "currency":
        return read_currency(value)
    if _PLACEHOLDER.match(value) or (key in _CODE_PROPERTIES.values() and is_dummy_code(value)):
        return ""
    # schema.org's point is a decimal one, but shops also copy a printed "1.299" into their markup.
    if key.endswith("price") and re.fullmatch(r"\d{1,3}\.\d{3}", value) and value not in printed:
        return value if currency in WHOLE_CURRENCIES | THOUSANDTH_CURRENCIES else f"{value}0"
    return value[prefix.end() :] if (prefix := _CODE_PREFIX.match(value)) else value


def _limit_repeats(statements: Sequence[Statement]) -> list[Statement]:
    """Keep the first few values of each caption."""
    values: dict[tuple[str, str], list[Statement]] = {}
    for statement in dict.fromkeys(each for each in statements if each[2]):
        values.setdefault(statement[:2], []).append(statement)
    return [statement for same in values.values() for statement in islice(same, _MAX_OFFERS)]
