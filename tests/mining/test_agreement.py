import pytest

from ecrf.mining.agreement import agree_features
from ecrf.product_types import MinedTuple


def make_tuple(source, text, attribute="a"):
    name, is_row, value = text.rpartition("=")
    fields = {"feature": name or None, "value": value, "role": "pair" if is_row else "title"}
    return MinedTuple(source=str(source), attribute=attribute, confidence=0.9, important=False, **fields)


def agree(*pages, more=()):
    rows = [make_tuple(source, text) for source, page in enumerate(pages) for text in page.split(" | ")]
    return agree_features([*rows, *more], {"a": "Name"})[0]


@pytest.mark.parametrize(
    ("pages", "value", "number", "unit"),
    [
        (["Weight (kg)=1,2"], "1,2 kg", 1.2, "kg"),
        (["Power=700 W", "Power=0.9 kW", "Power=900 W", "Power=900 W"], "900 W", 900, "W"),
        (["12 MP", "12 MP", "Resolution=12.1 MP"], "12.1 MP", 12.1, "MP"),
        (["System=Android", "System=Android 7.0"], "Android 7.0", None, None),
        (["Camera=Yes", "13 MP"], "13 MP", 13, "MP"),
        (["Timer=No", "Timer=Yes", "Timer=Yes"], "Yes", None, None),
        (["Ports=USB, HDMI", "Ports=USB, HDMI, VGA"], "USB, HDMI, VGA", None, None),
        (["Author=Ann Reed | Author=Bo Lind"], "Ann Reed; Bo Lind", None, None),
        (["Zoom (x)=4 | Zoom=4x"], "4x", 4, "x"),
        (["Colour=Red", "Colour=Blue"], "Blue; Red", None, None),
        (["16 GB | Storage=16 GB", "32 GB | Storage=32 GB"], "16 GB; 32 GB", None, None),
    ],
)
def test_the_agreed_value(pages, value, number, unit):
    feature = agree(*pages)
    assert (feature.value, feature.number, feature.unit) == (value, number, unit)
    assert feature.sources == tuple(map(str, range(len(pages))))


@pytest.mark.parametrize(
    ("first", "second", "differ"),
    [
        ("Power=900 W", "Power=700 W", True),
        ("Storage=16 GB", "Storage=32 GB", True),
        ("Size=10 x 20 x 30 cm", "Size=10 x 20 x 45 cm", True),
        ("Timer=Yes", "Timer=No", True),
        ("Timer=60 min", "Timer=No", True),
        ("Sensor=CCD", "Sensor=CMOS", True),
        ("Weight=1.2 kg", "Weight=2.65 lb", False),
        ("Battery=2.600 mAh", "Battery=2600mAh", False),
        ("Size=10 x 20 x 30 cm", "Size=300 x 200 x 100 mm", False),
        ("Resolution=12.1 MP", "Megapixels=10 - 14 MP", False),
        ("Timer=Yes", "Timer=60 min", False),
        ("Brand=Oake", "Brand=Oake Ltd", False),
        ("Brand=GE", "Brand=General Electric", False),
        ("Material=Steel", "Werkstoff=Stahl", False),
        ("Colour=Red", "Colour=Blue", False),
    ],
)
def test_only_true_disagreements_are_listed(first, second, differ):
    assert agree(first, first, second).disagreements == ({"2": second.partition("=")[2]} if differ else {})


def test_copies_of_one_data_sheet_have_one_vote():
    feed = [make_tuple(source, f"Part {n}={n} mm", f"b{n}") for source in range(3) for n in range(10)]
    pages = ["Power=700 W"] * 3 + ["Power=900 W"] * 2
    assert (agree(*pages).value, agree(*pages, more=feed).value) == ("700 W", "900 W")


@pytest.mark.parametrize(
    ("pages", "others", "number"),
    [
        (["Cord=1,750 m"], ["Tank=0,8 l", "Port=USB 2.0"], 1.75),
        (["Cord=1,750 m"], ["Power=1.200 W"], 1.75),
        (["Cord (m)=1.750"], ["Tank (l)=0,8"], 1750),
        (["Cord=1,750 m"], ["Tank=0.8 l"], 1750),
        (["Cord=1,750 m", "Cord=1,750 m", "Cord=1,75 m"], [], 1.75),
        (["Cord=1,750 m"], ["Tank=0,8 l", "Screen=2.4 in"], None),
        (["Cord=1,750 m"], [], None),
        (["Power=1.750 W"], ["Screen=2.4 in"], 1750),
    ],
)
def test_other_numbers_settle_a_decimal_mark(pages, others, number):
    assert agree(*pages, more=[make_tuple(0, text, text) for text in others]).number == number
