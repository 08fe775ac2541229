import io
import json

import pytest

import ecrf
from ecrf.product_types import Offer, Product, ProductFeature


def test_a_line_has_the_documented_keys():
    offer = Offer(
        source="a", name="Peas", sku="7", gtin="96385074", price="1.20", currency="EUR", availability="InStock"
    )
    feature = ProductFeature(
        attribute="salt", name="Salt", value="0 g", number=0, unit="g", sources=("a", "b"), disagreements={"b": "1 g"}
    )
    product = Product(id=3, record={"name": "Pé", "brand": ""}, offers=(offer, Offer(source="b")), features=(feature,))
    assert ecrf.write(product, stream := io.StringIO()) == 1
    assert stream.getvalue() == (
        '{"product": 3, "record": {"name": "Pé"}, "offers": [{"source": "a", "sku": "7", "gtin": "96385074", '
        '"price": "1.20", "currency": "EUR", "availability": "InStock"}, {"source": "b"}], "features": [{"attribute": '
        '"salt", "name": "Salt", "value": "0 g", "number": 0, "unit": "g", "important": false, "sources": ["a", "b"], '
        '"disagreements": {"b": "1 g"}}]}\n'
    )


def test_empty_keys_are_left_out():
    ecrf.write(iter([Product(id=0, record={}, offers=(Offer(source="a"),), features=())]), stream := io.StringIO())
    assert json.loads(stream.getvalue()) == {"product": 0, "offers": [{"source": "a"}]}


def test_a_wrong_format_or_item_leaves_no_file(tmp_path, kettles):
    with pytest.raises(ecrf.EcrfError, match="products cannot be written as bibtex: use one of jsonl, csv, html, text"):
        ecrf.write(kettles, tmp_path / "out.bib")
    with pytest.raises(ecrf.EcrfError, match="expected products, but got a dict"):
        ecrf.write([*kettles, {}], tmp_path / "out.jsonl")
    assert not list(tmp_path.iterdir())
