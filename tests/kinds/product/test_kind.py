"""The product kind through the public interface: extracting, correcting, training, and users' kinds of its name."""

import io
import json

import pytest

import ecrf

PAGE = b"""<title>Ostra desk lamp | Lumen House</title><h1>Ostra desk lamp</h1><p>Brand: Ostra<p>SKU: DL-4410
<p class="price">&euro;59.00<p>Designed by Mira Holt<p>In stock<p><button>Add to cart</button>"""
OFFER = {"name": "Ostra desk lamp", "brand": "Ostra", "sku": "DL-4410", "price": "59.00", "currency": "EUR"}
OFFER["availability"] = "InStock"


@pytest.fixture
def result():
    [found] = ecrf.load("product").extract_file(io.BytesIO(PAGE))
    return found


def test_only_the_chosen_values_have_spans(result):
    assert result.record == OFFER
    assert {result.text[span.start : span.end] for span in result.spans if span.label == "price"} == {"59.00"}


def test_plain_text_is_read_as_one_page():
    record = ecrf.load("product").extract("Ostra desk lamp\nSKU: DL-4410\nPrice: 59,00 €\nShipping: 4,90 €").record
    assert record == {key: OFFER[key] for key in ("name", "sku", "price", "currency")}


def test_a_page_without_a_product_gives_a_warning():
    with pytest.warns(ecrf.EcrfWarning, match="shows no single product"):
        assert list(ecrf.load("product").extract_file(io.BytesIO(b"<html><h1>Page not found</h1>"))) == []


def test_a_corrected_span_changes_the_record(result, tmp_path):
    ecrf.write([result], path := tmp_path / "offers.xml")
    text = path.read_text(encoding="utf-8")
    assert text.count(">DL-4410<") == 1
    path.write_text(text.replace("<sku", "<mpn").replace("</sku", "</mpn"), encoding="utf-8")
    [corrected] = ecrf.load("product").extract_file(path)
    assert (corrected.record["mpn"], "sku" in corrected.record) == ("DL-4410", False)


def test_training_adds_a_label(result):
    start = result.text.index("Mira Holt")
    example = ecrf.Example(result.text, (*result.spans, ecrf.Span("designer", start, start + 9)), runs=result.runs)
    [found] = ecrf.train("product", [example], base="product").extract_file(io.BytesIO(PAGE))
    assert found.record == OFFER | {"designer": "Mira Holt"}


def test_a_model_trained_from_nothing_reads_its_examples(result):
    assert ecrf.train("product", [result] * 3).extract(result.text).record["price"] == "59.00"


@pytest.fixture
def own_model():
    kind = ecrf.Kind(name="product", attributes={"item": {"role": "key"}, "cost": {}})
    return ecrf.train(kind, [ecrf.Example("Teapot 12", (ecrf.Span("item", 0, 6), ecrf.Span("cost", 7, 9)))] * 3)


def test_a_users_kind_called_product_keeps_its_own_records(own_model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    own_model.save("product")
    found = ecrf.load("product").extract("Teapot 12")
    ecrf.write([found], output := io.StringIO(), format="csv")
    assert output.getvalue().startswith("item,cost,")
    ecrf.write([found], output := io.StringIO(), format="jsonl")
    assert json.loads(output.getvalue())["record"] == {"item": ["Teapot"], "cost": ["12"]}


def test_a_page_called_product_does_not_hide_the_kind(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "product").write_bytes(PAGE)
    assert [found.record for found in ecrf.load("product").extract_file("product")] == [OFFER]


def test_the_two_kinds_are_no_base_for_each_other(own_model, result):
    with pytest.raises(ecrf.EcrfError, match="of your own, not the shipped kind"):
        ecrf.train("product", [result], base=own_model)
    with pytest.raises(ecrf.EcrfError, match="the shipped kind product, not your own product"):
        ecrf.train(ecrf.Kind(name="product", attributes={"item": {"role": "key"}}), [result], base="product")
