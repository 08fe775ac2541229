import csv
import io
from dataclasses import replace

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ecrf
from ecrf.product_types import Catalogue


def read_rows(products):
    ecrf.write(products, stream := io.StringIO(), format="csv")
    return list(csv.DictReader(io.StringIO(stream.getvalue())))


def test_a_row_has_the_lowest_price_of_one_currency_and_amounts_in_one_unit(kettles):
    aster, birch, cedar, dahlia = read_rows(kettles)
    assert aster == {
        **{"id": "1", "name": "Aster", "brand": "Norvik", "mpn": "", "price": "99.50", "currency": "EUR"},
        **{"offers": "3", "sources": "crawl/shop1/1.html; crawl/shop2/1.html; crawl/shop3/1.html"},
        **{"Weight (g)": "900", "Volume (l)": "1.5", "Finish": "Steel; Glass", "other-prices": "20.00 GBP"},
        **{"other-features": "", "disagreements": "Weight: 950 g (crawl/shop3/1.html)"},
    }
    assert (birch["Weight (g)"], birch["Volume (l)"]) == ("1200", "1.5")
    assert [(row["price"], row["currency"]) for row in (cedar, dahlia)] == [("15", "GBP"), ("", "")]


def test_a_rare_attribute_and_a_value_that_is_no_amount_are_kept(kettles):
    assert [row["other-features"] for row in read_rows(kettles)] == ["", "Whistle: Yes", "Weight: very light", ""]


def test_pandas_reads_numbers_as_numbers(tmp_path, make_product):
    values = "-18 °C", "41 °F", "0 °C", "chilled"
    ecrf.write([make_product(1, "Peas", features={"Store at": value}) for value in values], tmp_path / "out.csv")
    assert pd.read_csv(tmp_path / "out.csv")["Store at (°C)"].fillna(99).tolist() == [-18, 5, 0, 99]


@pytest.mark.parametrize(
    ("prices", "expected"),
    [(["3", "8 EUR"], ("8", "EUR", "3")), (["10", "9"], ("9", "", "")), (["NaN EUR", "0 EUR"], ("0", "EUR", ""))],
)
def test_a_price_without_a_currency_is_compared_with_none_that_has_one(make_product, prices, expected):
    [row] = read_rows(make_product(1, "Peas", prices))
    assert (row["price"], row["currency"], row["other-prices"]) == expected


def test_no_text_is_a_formula_and_no_heading_repeats(make_product):
    product = make_product(1, " =1+1", features={"@Size": "-big", "Brand": "\t+x", "Other": "y"})
    [row] = read_rows(replace(product, features=(*product.features[:2], replace(product.features[2], name="BRAND"))))
    assert [row[key] for key in ("name", "'@Size", "Brand #2", "BRAND #3")] == ["'=1+1", "'-big", "'+x", "y"]


def test_a_heading_names_only_the_unit_of_its_column(make_product):
    [row] = read_rows(make_product(1, "Peas", features={"Weight (kg)": "450 g"}))
    assert row["Weight (g)"] == "450"


@pytest.mark.parametrize(("size", "least"), [(1, 1), (4, 2), (30, 3), (300, 5)])
def test_how_many_products_make_an_attribute_common(make_product, size, least):
    features = [{f"In {count}": "yes" for count in range(number + 1, 7) if count <= size} for number in range(size)]
    headings = read_rows([make_product(1, "Peas", features=each) for each in features])[0]
    assert min(heading for heading in headings if heading.startswith("In ")) == f"In {least}"


def test_an_empty_catalogue_has_its_headings():
    assert ecrf.write(Catalogue(products=()), stream := io.StringIO(), format="csv") == 0
    assert stream.getvalue().startswith("id,name,brand,mpn,price,currency,offers,sources,")


def test_attributes_beyond_the_last_column_are_kept(make_product):
    [row] = read_rows(make_product(1, "Peas", features={f"Part {number}": "green" for number in range(230)}))
    assert (list(row.values()).count("green"), row["other-features"].count("green")) == (200, 30)


@settings(max_examples=40, derandomize=True)
@given(
    st.lists(st.dictionaries(st.sampled_from("ABC"), st.sampled_from(["2 g", "3 kg", "4 cm", "5", "red"])), min_size=1)
)
def test_each_feature_is_written_once(make_product, catalogue):
    rows = read_rows([make_product(number, "Peas", features=features) for number, features in enumerate(catalogue)])
    for row, features in zip(rows, catalogue, strict=True):
        in_columns = [heading[0] for heading, cell in row.items() if heading[0].isupper() and cell]
        elsewhere = [item[0] for item in row["other-features"].split("; ") if item]
        assert sorted(in_columns + elsewhere) == sorted(features)


def test_a_feature_that_repeats_the_record_gets_no_second_column(kettles):
    def state_brand(value):
        brand = ecrf.ProductFeature(attribute="brand", name="Brand", value=value)
        return read_rows([replace(kettles[0], features=(brand,))])[0].get("Brand #2")

    assert (state_brand("NORVIK"), state_brand("Norvik Home")) == (None, "Norvik Home")
