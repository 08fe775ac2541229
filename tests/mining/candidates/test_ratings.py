import pytest

from ecrf.mining.candidates.ratings import is_rating_table

LEVELS = ["Kiváló", "Jó", "Közepes", "Gyenge", "Rossz"]
PARTS = ["Doors", "Seats", "Gears", "Cylinders", "Airbags"]
FIBRES = ["Wool", "Cotton", "Silk", "Nylon", "Elastane"]


@pytest.mark.parametrize(
    ("names", "values"),
    [
        (LEVELS, "120,31,8,5,14"),
        (LEVELS[::-1], "0,1,2,9,40"),
        (LEVELS, "(1 204),(310),(22),(7),(9)"),
        (LEVELS, "3,0,0,0,0"),
        (LEVELS, "71%,18%,4%,1%,6%"),
        (LEVELS, "40 (80%),6 (12%),2 (4%),1 (2%),1 (2%)"),
        (["5 csillag", "4 csillag", "3 csillag", "2 csillag", "1 csillag"], "sok,kevés,kevés,nincs,nincs"),
        (["Kényelem", "Minőség", "Ár"], "4.5/5,4/5,3.8/5"),
    ],
)
def test_ratings_are_known_by_their_numbers(names, values):
    assert is_rating_table(names, values.split(","), among_reviews=False)


@pytest.mark.parametrize(
    ("names", "values"),
    [
        (PARTS, "5,4,6,4,8"),
        (PARTS, "5,5,4,4,4"),
        (FIBRES, "50%,25%,12%,10%,3%"),
        ([f"{name} (mm)" for name in PARTS], "900,400,30,20,10"),
        (PARTS, "90 kg,40 kg,3 kg,2 kg,1 kg"),
        (PARTS[:3], "4.2,3.0,2.1"),
    ],
)
def test_data_sheets_of_numbers_are_not_ratings(names, values):
    assert not is_rating_table(names, values.split(","), among_reviews=False)


@pytest.mark.parametrize("values", ["4.2,3.0,2.1", "18,2,1", "90%,7%,3%"])
def test_among_reviews_a_shorter_table_is_one(values):
    assert is_rating_table(LEVELS[:3], values.split(","), among_reviews=True)
