import pytest

from ecrf.mining.candidates.ratings import find_ratings

UNKNOWN = ["Zuma", "Trel", "Oska", "Brin", "Vult"]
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
        (UNKNOWN, "(96),(31),(8),(5),(14)"),
        (UNKNOWN, "60% (12),25% (5),10% (2),5% (1),0% (0)"),
        (UNKNOWN, "9 votes,30 votes,2 votes,8 votes,1 vote"),
        (["Mo trel", "Trel", "Oska", "Vult", "Mo vult"], "96,31,8,5,14"),
        (["Satisfied", "Neutral", "Dissatisfied"], "77,3,12"),
        (["星5", "星4", "星3", "星2", "星1"], "8件,2件,9件,0件,1件"),
        (["Kényelem", "Minőség", "Ár"], "4.5/5,4/5,3.8/5"),
    ],
)
def test_ratings_are_known_by_their_names_and_numbers(names, values):
    assert find_ratings(names, values.split(","), among_reviews=False) == list(range(len(names)))


@pytest.mark.parametrize(
    ("names", "values"),
    [
        (PARTS, "5,4,6,4,8"),
        (PARTS, "5,5,4,4,4"),
        (FIBRES, "50%,25%,12%,10%,3%"),
        ([f"{name} (mm)" for name in PARTS], "900,400,30,20,10"),
        (PARTS, "90 kg,40 kg,3 kg,2 kg,1 kg"),
        (PARTS[:3], "4.2,3.0,2.1"),
        (["USB", "Mini USB", "HDMI", "VGA", "DVI"], "6,3,1,1,0"),
        (["Screws", "Dowels", "Brackets", "Legs", "Keys"], "24,16,4,4,1"),
        (["Games", "Goals", "Assists", "Yellow cards", "Red cards"], "82,30,12,4,0"),
        (["Average speed", "Average load", "Fine blades"], "12,40,2"),
        (["Batting average", "Bowling average", "Matches"], "41.2,28.5,90"),
        (["Acidity", "Body", "Roast"], "2/5,4/5,3/5"),
        (["1 person", "2 people", "3 people", "4 people"], "2 kg,4 kg,5 kg,6 kg"),
        (["Speed 1", "Speed 2", "Speed 3", "Speed 4", "Speed 5"], "300,600,900,1200,1500"),
    ],
)
def test_data_sheets_of_numbers_are_not_ratings(names, values):
    assert not find_ratings(names, values.split(","), among_reviews=False)


@pytest.mark.parametrize("values", ["4.2,3.0,2.1", "18,2,1", "90%,7%,3%"])
def test_among_reviews_a_shorter_table_is_one(values):
    assert find_ratings(UNKNOWN[:3], values.split(","), among_reviews=True) == [0, 1, 2]
