import json

import pytest

from ecrf.document.html import read_page
from ecrf.mining.candidates.prepared import prepare_page
from ecrf.mining.results import mine_pages
from ecrf.mining.shops import Shops


def mine_tuples(body="", **properties):
    script = json.dumps({"@type": "Product", "name": "Oake stool"} | properties) if properties else ""
    html = f'<title>Oake stool</title><script type="application/ld+json">{script}</script><h1>Oake stool</h1>{body}'
    page = prepare_page(read_page(html.encode()))
    return [(row.feature, row.value) for row in mine_pages([page], (), Shops()).tuples[page.source]]


def table(*rows):
    return "<table>" + "".join(f"<tr><th>{name}</th><td>{value}</td></tr>" for name, value in rows) + "</table>"


@pytest.mark.parametrize(
    ("properties", "expected"),
    [
        ({"color": ["Red", "White"]}, ("Color", "Red; White")),
        ({"weight": {"@type": "QuantitativeValue", "value": 3.2, "unitCode": "KGM"}}, ("Weight", "3.2 kg")),
        ({"countryOfOrigin": {"@type": "Country", "name": "Latvia"}}, ("Country of origin", "Latvia")),
        ({"@type": "Book", "bookFormat": "https://schema.org/Paperback"}, ("Book format", "Paperback")),
        ({"@type": "Book", "author": {"@type": "Person", "name": "Ida Marsh"}}, ("Author", "Ida Marsh")),
        ({"additionalProperty": {"name": "Legs", "value": 3}}, ("Legs", "3")),
        (
            {"additionalProperty": {"name": "Seat", "minValue": 60, "maxValue": 80, "unitText": "cm"}},
            ("Seat", "60-80 cm"),
        ),
        ({"additionalProperty": {"name": "Fire rating", "value": "Class B"}}, ("Fire rating", "Class B")),
    ],
)
def test_properties_are_tuples(properties, expected):
    assert mine_tuples(**properties) == [expected]


def test_offers_ratings_and_other_products_give_none():
    others = [
        ("Shipping", "Free"),
        ("Rating", "4.5"),
        ("variantId", "81"),
        ("Video", "https://example.com/a"),
        ("A", ""),
    ]
    assert not mine_tuples(
        sku="S1",
        author="Sam",
        offers={"@type": "Offer", "price": "30", "additionalProperty": {"name": "Depot", "value": "North"}},
        aggregateRating={"ratingValue": "4.5"},
        isRelatedTo={"@type": "Product", "name": "Oake table", "color": "Blue"},
        additionalProperty=[{"name": name, "value": value} for name, value in others],
    )


def test_what_the_page_prints_too_is_reported_once_and_as_printed():
    rows = [("Farbe", "Rot"), ("Höhe", "45 cm"), ("Stapelbar", "Ja")]
    listed = [{"name": "Höhe", "value": 450, "unitCode": "MMT"}, {"name": "Klappbar", "value": "Ja"}]
    assert mine_tuples(table(*rows), color="rot", additionalProperty=listed) == [*rows, ("Klappbar", "Ja")]


@pytest.mark.parametrize(
    ("properties", "added"),
    [
        ({"height": "45 cm"}, ("Height", "45 cm")),
        ({"color": "Walnut"}, ("Color", "Walnut")),
        ({"size": "M"}, ("Size", "M")),
        ({"additionalProperty": {"name": "Height", "value": "45 cm"}}, ("Height", "45 cm")),
        ({"additionalProperty": {"name": "Connection", "value": "Dowel"}}, ("Connection", "Dowel")),
        ({"additionalProperty": {"name": "FSC+", "value": "Yes"}}, ("FSC+", "Yes")),
        ({"additionalProperty": {"name": "Folding", "value": False}}, ("Folding", "false")),
        ({"additionalProperty": {"name": "Oiled", "value": True}}, ("Oiled", "true")),
    ],
)
def test_a_property_is_not_lost_to_a_row_that_resembles_it(properties, added):
    rows = [("Breite", "45 cm"), ("Seat height", "45 cm"), ("Veneer", "Walnut"), ("Connector", "Dowel"), ("FSC", "Yes")]
    rows += [("Dimensions", "45 x 45 cm")]
    assert mine_tuples(table(*rows), **properties) == [*rows, added]


def test_false_for_a_missing_amount_is_no_value():
    assert not mine_tuples(color=False, weight={"value": False, "unitCode": "KGM"})


@pytest.mark.parametrize(
    ("name", "is_own"),
    [("Brill hedge trimmer", False), ("Stools by Oake, set of 2", True), ("Табурет", True), ("", True)],
)
def test_markup_of_another_product_gives_none(name, is_own):
    assert mine_tuples(name=name, color="Red") == [("Color", "Red")] * is_own


def test_a_short_title_may_be_the_shop_s_name_if_the_page_prints_the_product_s():
    assert mine_tuples("<h2>Brill hedge trimmer</h2>", name="Brill hedge trimmer", color="Red") == [("Color", "Red")]


def test_microdata():
    body = """<div itemscope itemtype="https://schema.org/Product"><meta itemprop="name" content="Oake stool">
    <meta itemprop="material" content="Ash"><p itemprop="additionalProperty" itemscope>
    <span itemprop="name">Legs</span>: <span itemprop="value">3</span></p></div>"""
    assert mine_tuples(body) == [("Legs", "3"), ("Material", "Ash")]
