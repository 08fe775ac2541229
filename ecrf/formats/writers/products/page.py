"""A catalogue as one HTML file, which loads nothing. It holds the products as JSON, and scripts that draw them."""

from collections.abc import Iterator, Mapping, Sequence
from importlib.resources import files

from ecrf.formats.items import one_line
from ecrf.formats.writers._json import encode
from ecrf.formats.writers.markup import render_head
from ecrf.formats.writers.products.columns import Column, list_columns
from ecrf.formats.writers.products.prices import format_availability, list_cheapest, rank_currencies
from ecrf.formats.writers.sources import label_pages
from ecrf.product_types import Offer, Product

_SCRIPTS = ("catalogue.js", "elements.js", "dialogs.js", "table.js")  # Each uses only those before it.
_BODY = """<header>
<h1>Products</h1>
<input type="search" id="search" placeholder="Search names, brands, codes and values" aria-label="Search"
 autocomplete="off">
<button id="choose">Columns</button>
<button id="reset">Clear filters</button>
<button id="compare">Compare</button>
<button id="untick" hidden>Untick all</button>
<p id="summary" role="status"></p>
<noscript><p>This page needs JavaScript. The same catalogue can be written as CSV.</p></noscript>
</header>
<main>
<table id="products" aria-label="Products"><thead></thead><tbody></tbody></table>
<p id="end"><button id="more" hidden>Show more</button></p>
<datalist id="suggestions"></datalist>
</main>
<dialog aria-labelledby="dialog-title">
<header><h2 id="dialog-title" dir="auto"></h2><button id="close">Close</button></header>
<div id="dialog-body" tabindex="0"></div>
</dialog>
"""


def render_catalogue_page(products: Sequence[Product]) -> Iterator[str]:
    """Write the page. catalogue.js reads its data."""
    style = files(__package__).joinpath("page.css").read_text("utf-8")
    script = "\n".join(files(__package__).joinpath(name).read_text("utf-8") for name in _SCRIPTS)
    columns, currencies = list_columns(products), rank_currencies(products)
    numbered = {column.attribute: (number, column) for number, column in enumerate(columns)}
    attributes = [{"name": column.name, "bareName": column.bare_name, "unit": column.unit} for column in columns]
    labels = label_pages(offer.source for product in products for offer in product.offers)
    yield render_head("ecrf catalogue", style, script) + _BODY
    yield '<script type="application/json" id="data">'
    yield f'{{"currencies": {_embed([one_line(currency) for currency in currencies])},\n'
    yield f'"attributes": {_embed(attributes)},\n"products": ['
    for number, product in enumerate(products):
        yield "," * bool(number) + "\n" + _embed(_describe_product(product, numbered, currencies, labels))
    yield f"]}}</script>\n<script>{script}</script>\n</body>\n</html>\n"


def _describe_product(
    product: Product, columns: Mapping[str, tuple[int, Column]], currencies: Sequence[str], labels: Mapping[str, str]
) -> dict[str, object]:
    """Return a product's data. Its features, which are most of the file, are lists, and name pages by number."""
    pages = {offer.source: number for number, offer in enumerate(product.offers, 1)}
    features = []
    for feature in product.features:
        place, column = columns[feature.attribute]
        stating = [pages[source] for source in feature.sources if source in pages]
        row: list[object] = [place, one_line(feature.value), column.measure(feature), int(feature.important), stating]
        rivals = [
            [one_line(value), labels.get(page) or one_line(page)] for page, value in feature.disagreements.items()
        ]
        features.append([*row, rivals] if rivals else row)
    return {
        "id": product.id,
        **{key: one_line(product.record.get(key, "")) for key in ("name", "brand", "mpn")},
        "offers": [_describe_offer(offer, labels[offer.source]) for offer in product.offers],
        "cheapest": [product.offers.index(offer) for offer in list_cheapest(product, currencies)],
        "features": features,
    }


def _describe_offer(offer: Offer, label: str) -> dict[str, str]:
    texts = {key: one_line(getattr(offer, key) or "") for key in ("source", "name", "sku", "gtin", "price", "currency")}
    return texts | {"label": label, "availability": format_availability(offer)}


def _embed(value: object) -> str:
    """Write JSON that can stand in a script element, which only a "<" could end."""
    return encode(value).replace("<", "\\u003c")
