import random

import pytest

from ecrf.text.units import UNITS, convert, find_quantities, is_same_quantity, read_amount, read_numbers, split_unit


@pytest.mark.parametrize(
    ("value", "number", "unit"),
    [
        ("12.1 Megapixels", 12.1, "MP"),
        ("4x", 4, "x"),
        ('5,5"', 5.5, "in"),
        ("2.7-inch", 2.7, "in"),
        ("1.299,5 g", 1299.5, "g"),
        ("1,299.50 g", 1299.5, "g"),
        ("1\u202f299,5 г", 1299.5, "g"),
        ("1'200 W", 1200, "W"),
        ("1,00,000", 100000, None),
        ("3.000 mAh", 3000, "mAh"),
        ("1,250 GHz", 1.25, "GHz"),
        ("1,250 lbs.", 1250, "lb"),
        ("0,125 g", 0.125, "g"),
        (".5 oz", 0.5, "oz"),
        ("1½ in", 1.5, "in"),
        ("23 5/8 ″", 23.625, "in"),
        ("1/2000 s", 0.0005, "s"),
        ("ca. 2 kg", 2, "kg"),
        ("-10 °C", -10, "°C"),
        ("25 m²", 25, "m²"),
        ("12 fl. oz", 12, "fl oz"),
        ("380 l/h", 380, "l/h"),
        ("60 Nm", 60, "Nm"),
        ("14 nm", 14, "nm"),
        ("2.7 in (6.9 cm)", 2.7, "in"),
        ("5' 11\"", 71, "in"),
        ("１２ｃｍ", 12, "cm"),
        ("320", 320, None),
    ],
)
def test_an_amount_is_read(value, number, unit):
    assert read_amount(value) == (number, unit)


@pytest.mark.parametrize(
    "value",
    [
        *(
            "",
            "Yes",
            "4 x 6",
            "10-20 cm",
            "Android 7.0",
            "1.2.3",
            "4006381333931",
            "007",
            "5 in 1",
            "16 GB / 32 GB",
            "16:9",
        ),
        *("2 m (5 kg)", "12/05/2020", "1/0 in", "9" * 400, "2 AA"),
    ],
)
def test_other_values_are_no_amount(value):
    assert read_amount(value) is None


@pytest.mark.parametrize("name", ["Weight (kg)", "Weight [kg]", "Weight, kg", "Weight in kg", "Weight (in kg):"])
def test_a_unit_in_the_name_counts(name):
    assert split_unit(name)[0] == "Weight"
    assert read_amount("2,5", name) == (2.5, "kg")
    assert read_amount("250 g", name) == (250, "g")


@pytest.mark.parametrize(("mark", "amount"), [(",", (1.25, "kg")), (".", (1250, "kg")), ("", None)])
def test_three_digits_after_a_mark_may_need_the_decimal_mark(mark, amount):
    assert read_amount("1,250 kg", "", mark) == amount


def test_a_model_number_has_no_unit():
    assert [q.dimension for q in find_quantities("12V-35 case")] == ["", ""]
    assert [q.dimension for q in find_quantities("100V-240V")] == ["voltage", "voltage"]


def test_one_unit_serves_a_size_or_a_range():
    assert [q.size for q in find_quantities("10 x 20x3 cm, 4-5 kg")] == [100, 200, 30, 4000, 5000]


def test_an_ambiguous_number_has_both_readings():
    assert read_numbers("2.600") == [2.6, 2600]


@pytest.mark.parametrize(
    ("a", "b", "same"),
    [
        ("12 MP", "12.1 megapixels", True),
        ("3 in", "76 mm", True),
        ("0.3 lb", "4.6 oz", True),
        ("1 GB", "1024 MB", True),
        ("14", "14 MP", True),
        ("32 °F", "0 °C", True),
        ("5.5 in", "5.2 in", False),
        ("2 GB", "3 GB", False),
        ("1 kg", "1.4 kg", False),
        ("5 V", "5 W", False),
    ],
)
def test_rounding_and_other_units_make_no_difference(a, b, same):
    assert is_same_quantity(find_quantities(a)[0], find_quantities(b)[0]) == same


def test_conversion():
    assert convert(2, "in", "cm") == 5.08
    assert convert(212, "°F", "°C") == 100
    assert convert(3, None, None) == 3
    assert convert(1, "kg", "m") is convert(1, None, "m") is convert(1, "sheets", "m") is None


def test_every_unit_is_read_by_its_symbol_and_converts_there_and_back():
    units, rng = sorted(set(UNITS.values())), random.Random(0)
    for unit in units:
        assert read_amount(f"7 {unit.symbol}") == (7, unit.symbol)
        other = rng.choice([u for u in units if u.dimension == unit.dimension])
        assert convert(convert(7, unit.symbol, other.symbol), other.symbol, unit.symbol) == pytest.approx(7)
