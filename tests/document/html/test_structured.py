import json
from random import Random

import pytest

from ecrf.document.html import read_page
from ecrf.document.html.structured import find_main_product, read_items, walk_items

LAMP = '{"@type": "Product", "name": "Desk lamp", "sku": 7001, "offers": {"price": 19.90}}'


def parse(body, *scripts):
    head = "".join(f'<script type="application/ld+json">{script}</script>' for script in scripts)
    return read_page(f"<title>Desk lamp | Lumen</title>{head}<h1>Desk lamp</h1>{body}".encode())


def scope(name, inner="", attributes=""):
    return (
        f'<div {attributes} itemscope itemtype="http://schema.org/Product"><b itemprop="name">{name}</b>{inner}</div>'
    )


@pytest.mark.parametrize(
    "script",
    [
        LAMP,
        f"[{LAMP}]",
        f'{{"@context": "https://schema.org", "@graph": [{{"@type": "WebSite"}}, {LAMP}]}}',
        f'{{"@type": "ItemPage", "mainEntity": {LAMP}}}',
        f"//<![CDATA[\n{LAMP};\n//]]>",
        f"<!-- {LAMP} -->",
        f'{{"@type": "Organization"}}{LAMP}',
        LAMP.replace("}}", ",},}"),
        LAMP.replace('"', "&quot;"),
        LAMP.replace('"sku"', '"description": "A 12" shade, \\d\n tall", "sku"'),
        LAMP.replace('"Desk lamp", ', '"Desk lamp"\n'),
        LAMP.removesuffix("}}"),
        LAMP.replace('"Product"', '["Thing", "https://schema.org/Product"]'),
    ],
)
def test_json_ld_is_read_even_if_it_is_broken(script):
    product = find_main_product(parse("", script))
    assert (product.name, product.text("sku"), product.children("offers")[0].text("price")) == (
        "Desk lamp",
        "7001",
        "19.90",
    )


def test_references_are_followed_and_may_form_a_circle():
    lamp = {"@id": "#p", "@type": "Product", "brand": {"@id": "#b"}}
    page = parse("", json.dumps(lamp), json.dumps({"@id": "#b", "name": "Ostra &amp; Co", "owns": {"@id": "#p"}}))
    assert find_main_product(page).text("brand") == "Ostra & Co"
    assert len(list(walk_items(read_items(page)))) == 2


def test_microdata_takes_values_from_attributes_and_text():
    offer = '<p itemprop="offers" itemscope><span itemprop="price" content="5.00">£5</span>'
    offer += '<link itemprop="availability" href="InStock">'
    brand = '<a itemprop="brand" itemscope href="/o">Ostra</a>'
    product = find_main_product(parse(scope("Desk <i>lamp</i>", brand + offer)))
    assert (product.name, product.text("brand")) == ("Desk lamp", "Ostra")
    assert product.children("offers")[0].properties == {"price": ["5.00"], "availability": ["InStock"]}


def test_rdfa_is_read():
    assert find_main_product(parse('<p typeof="schema:Product"><b property="schema:sku">L-1</b>')).text("sku") == "L-1"


def test_the_main_product_is_the_one_that_the_title_names():
    body = scope("Light bulb") + scope("Desk lamp", scope("Lamp shade", attributes='itemprop="isRelatedTo"'))
    product = find_main_product(parse(body, LAMP))
    assert (product.name, product.text("sku"), product.children("isrelatedto")[0].name) == (
        "Desk lamp",
        "7001",
        "Lamp shade",
    )


@pytest.mark.parametrize(
    ("body", "scripts"),
    [
        ("", []),
        (scope("Light bulb"), []),
        (scope("Red desk lamp 40 W") + scope("Blue desk lamp 60 W") + scope("Tall desk lamp 9 W"), []),
        ("", [f'{{"@type": "ItemList", "itemListElement": [{LAMP}]}}']),
        ("", ["[" * 5000, '{"a":' * 5000, "null", "\\"]),
    ],
)
def test_a_page_may_have_no_main_product(body, scripts):
    assert find_main_product(parse(body, *scripts)) is None


def test_damaged_scripts_raise_nothing_and_give_only_text():
    random = Random(0)
    for _ in range(300):
        letters = list(LAMP)
        for _ in range(random.randint(1, 6)):
            letters[random.randrange(len(letters))] = random.choice(
                ['"', "\\", "{", "]", ",", ":", "", "\\ud800", "/*"]
            )
        for item, _ in walk_items(read_items(parse("", "".join(letters)))):
            assert all(text.encode() for name in item.properties for text in item.texts(name))
