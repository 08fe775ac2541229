"""The parts of a product's name."""

import pytest

from ecrf.schemas.product_names import read_name


@pytest.mark.parametrize(
    ("text", "head", "tail", "amounts"),
    [
        ('Norda Pico™ 7 - 64GB, 5,2" OLED', "norda pico 7", "oled", {"storage": {64000}, "in": {5.2}}),
        ("Norda Pico 4 in Black with Charger", "norda pico 4", "charger", {}),
        ("Orvex - TR-420K (Glacier Blue)", "orvex tr420k", "", {}),
        ("Halden Sofa 140 x 200 cm", "halden sofa", "", {"length": {1400, 2000}}),
        ("Night Ferry Vol.II by Ina Vale", "night ferry 2", "ina vale", {}),
        ("Fell Sneaker Gr. 42 dunkel blau", "fell shoe", "", {}),
        ("绿茶饮料500毫升装", "绿茶 茶饮 饮料 装", "", {"volume": {500}}),
    ],
)
def test_a_name_is_split(text, head, tail, amounts):
    name = read_name(text)
    assert [" ".join(t.text for t in name.tokens if t.is_head is each) for each in (True, False)] == [head, tail]
    assert name.amounts == amounts


def test_colours_and_sizes_are_the_variant():
    name = read_name("Fell Jacket Ember, schwarz, XL", variant=("ember",))
    assert (name.colours, name.sizes) == ({"black", "ember"}, {"xl"})
