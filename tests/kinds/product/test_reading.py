"""Whole pages, written for these tests in the manner of common shop software, and the offers that they give."""

import json

import pytest

from ecrf.document.html import read_page
from ecrf.kinds.product.reading import read_product

MENU = """<header><p>Free delivery on orders over £50</p><a href="/">Tarn & Twine</a><nav><ul>
<li><a href="/k">Kitchen</a><li><a href="/g">Garden</a><li><a href="/s">Sale</a></ul></nav>
<a href="/cart">Basket £0.00</a></header>"""
FOOT = (
    """<footer><a href="/a">About us</a> <a href="/r">Returns</a><p>© 2024 Tarn & Twine, VAT 334 5566 77</p></footer>"""
)
CARDS = "".join(
    f'<li class="product"><a href="/p/{n}"><h2>{name}</h2><span class="price">£{price}</span></a>'
    "<a>Add to basket</a></li>"
    for n, (name, price) in enumerate(
        [("Zinc bucket", "14.00"), ("Hose reel 20 m", "32.50"), ("Seed tray", "3.25"), ("Potting bench", "119.00")]
    )
)
RELATED = f'<section class="related"><h2>You may also like</h2><ul>{CARDS}</ul></section>'
CAN = "Halvard watering can, 9 l"


def read(title, body, head="", lang="en"):
    html = f'<html lang="{lang}"><meta charset="utf-8"><title>{title}</title>{head}<body>{body}'
    return read_product(read_page(html.encode()))


def read_shop(summary, head=""):
    own = f'<div class="summary"><h1>{CAN}</h1>{summary}<button>Add to basket</button></div>'
    return read(f"{CAN} | Tarn & Twine", f"{MENU}<main>{own}{RELATED}</main>{FOOT}", head)


def script(item):
    return f'<script type="application/ld+json">{json.dumps(item)}</script>'


@pytest.mark.parametrize(
    "summary",
    [
        '<p class="price">£24.50</p>',
        '<p class="price"><del>£31.00</del> <ins>£24.50</ins></p>',
        "<p>RRP £31.00</p><p>£24.50</p><p>You save £6.50</p>",
        "<p>Was £31.00 Now £24.50</p>",
        "<p>£24.50</p><p>or 3 interest-free payments of £8.17</p>",
        "<p>From £2.04 per month</p><h2>£24.50</h2><p>Delivery £3.95</p>",
        "<p><b>£24.50</b> (£2.72 / l)</p>",
        "<ul><li><h2>£24.50</h2><li>Ex Tax: £20.42</ul>",
        '<div class="price">£24<sup>50</sup></div>',
        '<div class="a-price"><div>£</div><div>24</div><div>.50</div></div>',
        '<div class="price__sale"><span>Regular price</span> <s>£31.00</s> Sale price <span>£24.50</span></div>',
    ],
)
def test_the_price_is_told_from_other_amounts(summary):
    offer = read_shop(summary)
    assert (offer["name"], offer["price"], offer["currency"]) == (CAN, "24.50", "GBP")


def test_a_product_without_a_price_takes_none_from_its_neighbours():
    offer = read_shop("<p>Item number: 58213</p><p>Sold out</p>")
    assert ("price" in offer, offer["sku"], offer["availability"]) == (False, "58213", "OutOfStock")


def test_availability_is_given_only_where_it_is_stated():
    assert "availability" not in read_shop("<p>£24.50</p>")


def test_stale_markup_gives_way_to_the_printed_price():
    stale = script({"@type": "Product", "name": CAN, "offers": {"price": 31, "priceCurrency": "GBP"}})
    assert read_shop('<p class="price"><del>£31.00</del> <ins>£24.50</ins></p>', stale)["price"] == "24.50"


def test_values_that_only_markup_states_are_found():
    offer = {"@id": "#o", "@type": "Offer", "price": "24.5", "priceCurrency": "USD", "availability": "schema:PreOrder"}
    product = {"@type": "Product", "name": CAN, "brand": {"@id": "#b"}, "offers": {"@id": "#o"}}
    codes = {"sku": "WC-0931", "mpn": "HV9G", "gtin13": "5012345678900"}
    listed = {"@type": "ItemList", "itemListElement": [{"@type": "Product", "name": "Zinc bucket", "sku": "ZB-1"}]}
    graph = script({"@graph": [listed, product | codes, offer, {"@id": "#b", "@type": "Brand", "name": "Halvard"}]})
    assert read_shop("", graph) == {
        **{"name": CAN, "brand": "Halvard", "sku": "WC-0931", "gtin": "5012345678900", "mpn": "HV9G"},
        **{"price": "24.50", "currency": "USD", "availability": "PreOrder"},
    }


def test_a_range_of_offers_gives_its_lowest_price():
    offers = {"@type": "AggregateOffer", "lowPrice": "24.50", "highPrice": "41.00", "priceCurrency": "GBP"}
    assert read_shop("", script({"@type": "Product", "name": CAN, "offers": offers}))["price"] == "24.50"


def test_opengraph_alone_gives_a_price():
    head = (
        '<meta property="product:price:amount" content="24.50"><meta property="product:price:currency" content="CAD">'
    )
    offer = read_shop("", head)
    assert (offer["price"], offer["currency"]) == ("24.50", "CAD")


@pytest.mark.parametrize(("printed", "gtin"), [("5012345678900", "5012345678900"), ("5012345678901", None)])
def test_a_gtin_needs_its_check_digit(printed, gtin):
    assert read_shop(f"<p>£24.50</p><p>EAN: {printed}</p>").get("gtin") == gtin


@pytest.mark.parametrize(
    ("lang", "name", "lines", "expected"),
    [
        ("de", "Esstisch Lunde 180 cm",
         "Hersteller: Möbelwerk Ost|Art.-Nr.: 40-7712|UVP 1.499,00 €|1.299,00 € inkl. MwSt.|Nicht lieferbar",
         "Möbelwerk Ost|40-7712|1299.00|EUR|OutOfStock"),
        ("fr", "Robe longue en lin", "Marque : Élise Varin|Réf. : RL2204|89,90 €|ou 3x 29,97 € sans frais|En stock",
         "Élise Varin|RL2204|89.90|EUR|InStock"),
        ("pt-BR", "Furadeira Tormo 650 W",
         "Marca: Tormo|Cód. 771204|De: R$ 399,90|Por: R$ 329,90|10x de R$ 32,99 sem juros|Em estoque",
         "Tormo|771204|329.90|BRL|InStock"),
        ("sv", "Regnjacka Fjord herr", "Varumärke: Norrvik|Art.nr 220913|1 495 kr|Fri frakt över 499 kr|I lager",
         "Norrvik|220913|1495|SEK|InStock"),
        ("ru", "Чайник Вега 1,7 л", "Бренд: Вега|Артикул: 55120|2 490 ₽|Доставка 300 ₽|Нет в наличии",
         "Вега|55120|2490|RUB|OutOfStock"),
        ("ja", "南部鉄器 急須 0.6L", "ブランド：岩森|商品番号：TK-2210|販売価格：8,800円（税込）|送料：660円|在庫あり",
         "岩森|TK-2210|8800|JPY|InStock"),
    ],
)  # fmt: skip
def test_pages_in_other_languages(lang, name, lines, expected):
    offer = read(name, f"<h1>{name}</h1>" + "".join(f"<p>{line}</p>" for line in lines.split("|")), lang=lang)
    keys = ("brand", "sku", "price", "currency", "availability")
    assert offer == {"name": name, **dict(zip(keys, expected.split("|"), strict=True))}


def test_a_books_author_is_no_brand_and_its_isbn_is_a_gtin():
    body = """<h1>The Salt Orchard</h1><p>by <a href="/author/7">Ines Marlow</a></p><p class="price">$16.99</p>
    <ul><li>Publisher: Heron Press<li>Pages: 312<li>ISBN: 978-0-306-40615-7</ul>"""
    assert read("The Salt Orchard", MENU + body) == {
        "name": "The Salt Orchard",
        "gtin": "9780306406157",
        "price": "16.99",
    }


@pytest.mark.parametrize(
    ("name", "rows"),
    [
        ("Brisa floor fan", "Blades=5|Diameter=40 cm|Noise=48 dB"),
        ("Stavo T2", "Sensor=CMOS|Zoom=5x"),
        ("Linen apron", "Material=Linen|Colour=Grey|Care=Machine wash"),
    ],
)
def test_a_heading_and_a_table_are_a_product(name, rows):
    table = "".join("<tr><td>{}<td>{}".format(*row.split("=")) for row in rows.split("|"))
    assert read(name, f"<h1>{name}</h1><table>{table}</table>") == {"name": name}


PROSE = "<p>We pack every order by hand in our workshop, and most parcels leave us on the next working day.</p>" * 3


@pytest.mark.parametrize(
    ("title", "body"),
    [
        ("Watering", f"<h1>Watering</h1><p>Showing 8 results</p><p>Sort by</p><ul>{CARDS * 2}</ul>"),
        ("Garden tools", f"<h1>Garden tools</h1><ul>{CARDS * 3}</ul>"),
        ("Tarn & Twine", f"<h2>New arrivals</h2><ul>{CARDS}</ul>{PROSE}"),
        ("Delivery and returns", f"<h1>Delivery and returns</h1>{PROSE}<p>Standard delivery costs £3.95.</p>"),
        ("Page not found", "<h1>Page not found</h1><p>Try the search box instead.</p>"),
        ("Ten ways to save water", f"<h1>Ten ways to save water</h1>{PROSE * 2}"),
    ],
)
def test_other_pages_give_no_product(title, body):
    assert read(f"{title} | Tarn & Twine", MENU + body + FOOT) == {}


@pytest.mark.parametrize(
    ("name", "body", "price"),
    [
        ("Oak shelf", '<p class="price">£120.00 – £180.00</p><button>Add to cart</button>', "120.00"),
        ("Mug", "<p>A sturdy mug for tea.</p><p>£12</p>", "12"),
        ("Chaise Lina", "<dl><dt>Assise<dd>45 cm<dt>Pieds<dd>hêtre<dt>Coloris<dd>gris</dl>", None),
    ],
)
def test_a_short_name_does_not_make_a_page_a_category(name, body, price):
    offer = read(name, f"{MENU}<h1>{name}</h1>{body}{FOOT}")
    assert (offer.get("name"), offer.get("price")) == (name, price)


def test_a_product_is_in_stock_if_one_of_its_variants_is():
    variants = [{"offers": {"price": 24.5, "availability": word}} for word in ("InStock", "OutOfStock")]
    markup = script({"@type": "ProductGroup", "name": CAN, "hasVariant": variants})
    assert read_shop('<p>£24.50 <span class="badge">Sold out</span></p>', markup)["availability"] == "InStock"
