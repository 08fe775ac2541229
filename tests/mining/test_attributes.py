import pytest

import ecrf


def group(product):
    """Return the values of each attribute that has several tuples."""
    found = [[value for values in feature.values.values() for value in values] for feature in product.features]
    return sorted(values for values in found if len(values) > 1)


@pytest.mark.parametrize(
    "page",
    [
        "Optical Zoom=4x | Digital Zoom=4x | 4x",
        "Height=2.4 inches | Screen Size=2.4 inches",
        "Width=45 cm | Seat width=45 cm",
        "Size/Width=45 cm | Seat/Seat width=45 cm",
        "Lining=Cotton | Outer fabric=Cotton",
        "Cordless=Yes | Cordless charging=Yes",
        "Front camera/Resolution=8 MP | Rear camera/Resolution=8 MP",
        "Battery/Type=Li-ion | Display/Type=LCD",
        "*Do not bleach | *Do not iron",
    ],
)
def test_what_a_page_tells_apart_stays_apart(make_product, page):
    first, second = make_product(page, page).tuples["page0"][:2]
    assert first.attribute != second.attribute


def test_a_third_candidate_is_no_bridge(make_product):
    product = make_product("Optical Zoom=4x | Digital Zoom=4x", "Zoom=4x", "4x zoom", "Digital zoom=4 x")
    optical, digital = product.tuples["page0"]
    assert optical.attribute != digital.attribute == product.tuples["page3"][0].attribute


@pytest.mark.parametrize(
    ("pages", "groups"),
    [
        (("Gewicht=1,24 kg | Höhe=30 cm", "Weight=1240 g"), [["1,24 kg", "1240 g"]]),
        (("Screen size=5 in", "Display (cm)=12.7"), [["5 in", "12.7"]]),
        (("Battery/Type=Li-ion | Display/Type=LCD", "Display type=LCD"), [["LCD", "LCD"]]),
        (("Power (W)=900 | Watts=750 - 1000 W",), [["900", "750 - 1000 W"]]),
        (("Foldable=Yes", "Washable=Yes"), []),
    ],
)
def test_one_feature_in_other_words(make_product, pages, groups):
    assert group(make_product(*pages)) == groups


def test_a_second_data_sheet_may_restate_the_first(make_product):
    summary = "In brief/Cord length=2 m | In brief/Lid colour=Red | In brief/Filter=Steel mesh"
    sheet = "Details/Cord length=200 cm | Details/Lid colour=Red | Details/Filter type=Steel mesh"
    assert len(make_product(f"{summary} | {sheet}").features) == 3


def test_rows_that_differ_only_in_their_section_are_both_reported(tmp_path):
    rows = "<table><tr><th>Resolution</th><td>8 MP</td></tr><tr><th>Aperture</th><td>{}</td></tr></table>"
    page = tmp_path / "a.html"
    sections = f"<h3>Rear camera</h3>{rows.format('f/1.8')}<h3>Front camera</h3>{rows.format('f/2.2')}"
    page.write_text(f"<title>Oake phone</title><h1>Oake phone</h1><h2>Specifications</h2>{sections}", encoding="utf-8")
    assert {feature.name: feature.value for feature in ecrf.mine(page).features} == {
        "Resolution (Rear camera)": "8 MP",
        "Aperture (Rear camera)": "f/1.8",
        "Resolution (Front camera)": "8 MP",
        "Aperture (Front camera)": "f/2.2",
    }
