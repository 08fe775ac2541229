import pytest
from hypothesis import given
from hypothesis import strategies as st

from ecrf.database.matching.amounts import AMOUNT

SAME, UNIT, DIFFERENT = "the same", "another unit or currency", "different"


def compare(first, second):
    a, b = AMOUNT.prepare(first), AMOUNT.prepare(second)
    assert AMOUNT.compare(a, b) == AMOUNT.compare(b, a)
    [finding] = AMOUNT.compare(a, b)
    return finding


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        *(("5 l", other, SAME) for other in ("5L", "5 litres", "5-liter", "5000 ml", "5,000 mL", "5", "5.0\xa0l.")),
        *(("5 l", other, UNIT) for other in ("5 ml", "5 kg", "5 lb", "5 gallons", "$5")),
        *(("5 l", other, DIFFERENT) for other in ("6 l", "500 ml", "5000", "-5 l", ".5 l", "2 x 5 l")),
        *(("$1,299.50", other, SAME) for other in ("1.299,5 USD", "US$ 1 299.50", "now $1299.5 each", "1299.50")),
        *(("$5", other, UNIT) for other in ("5 €", "£5", "EUR 5", "5,- €", "A$5", "₪5", "5 ₪")),
        ("€5", "5 euros", SAME),
        ("₪5", "5 ₪", SAME),
        ("Rs. 1,00,000", "₹100000", SAME),
        ("0.750 l", "75 cl", SAME),
        ("1.500 g", "1,5 kg", SAME),
        ("20 x 30 cm", "20x30cm", SAME),
        ("20 x 30 cm", "20 x 30 in", UNIT),
        ("2 x 500 ml", "2 x 0.5 l", SAME),
        ("$5 - $10", "5-10 USD", SAME),
        ('12"', "12 inches", SAME),
        ("12″", "1 ft", SAME),
        ("12 fl. oz", "12 oz", UNIT),
        ("40 m²", "40 sq m", SAME),
        ("40 m²", "40 m", UNIT),
        ("20 °C", "20°F", UNIT),
        ("50 km/h", "50 km", UNIT),
        ("6 pcs", "6-pack", SAME),
        ("800 lm", "800 lumens", SAME),
        ("800 lumens", "800 lux", UNIT),
        ("1 mile", "1 miles", SAME),
        ("3rd", "3", SAME),
        ("５ l", "٥ l", SAME),
        (["$4", "$5"], ["5 €", "5 USD"], SAME),
    ],
)
def test_two_amounts(first, second, expected):
    assert compare(first, second) == expected


def test_a_value_without_a_number_is_missing():
    assert not AMOUNT.prepare(["Large", ""])


@given(st.text(st.sampled_from("015 ,.-x$€lm²'°") | st.characters(), max_size=20))
def test_any_amount_equals_itself(text):
    assert compare(f"{text} 7", f"{text} 7") == SAME
