"""The rows of data sheets tell namesakes apart, but not variants or two shops' wordings."""

import pytest

from tests.schemas.test_product import GTIN, OTHER_GTIN, match, page


def sheet(name, rows, **offer):
    return page(name, *(row.split("=") for row in rows.split("; ")), price="12.50", currency="EUR", **offer)


@pytest.mark.parametrize(
    ("name", "first", "second"),
    [
        ("Collected Stories", "Author=Ina Vale; Pages=212", "Author=Tom Ash; Pages=340"),
        ("Collected Stories", "Author=Ina Vale; Language=English", "Author=Ina Brook; Language=English"),
        ("Collected Stories", "Author(s)=Ina Vale; Publisher=Tern", "Autor=Tom Ash; Seiten=340"),
        ("Greatest Hits", "Artist=The Ferrymen; Format=Vinyl", "Artist=Mara Quill; Format=CD"),
        ("Brava Rioja Reserva", "Vintage=2016; Grape=Tempranillo", "Vintage=2019; Grape=Tempranillo"),
        ("Chablis Premier Cru", "Producer=Domaine Orvel; Country=France", "Producer=Domaine Tessin; Country=France"),
        ("Harbour Print", "Painter=Ina Vale; Technique=Etching", "Painter=Tom Ash; Technique=Woodcut"),
        ("Wiper Blade Set", "Vehicle=Norda Pico; Position=Front", "Vehicle=Orvex Lumo; Position=Front"),
    ],
)
def test_namesakes_whose_rows_differ_stay_apart(name, first, second):
    assert not match(sheet(name, first), sheet(name, second))
    assert not match(sheet(name, first, gtin=GTIN), sheet(name, second, gtin=OTHER_GTIN))


@pytest.mark.parametrize(
    ("name", "first", "second"),
    [
        ("Collected Stories", "Author=Ina Vale; Pages=212", "Author=Vale, I.; Pages=212"),
        ("Collected Stories", "Author=Ina Vale", "Автор=Ина Вейл"),
        ("The Salt Orchard", "Author=Ina Vale; Format=Hardback", "Author=Ina Vale; Format=Audio CD"),
        ("The Salt Orchard", "Author=Ina Vale; Format=Hardback; Pages=212", "Author=Ina Vale; Format=Ebook; Pages=230"),
        ("Ridgeway Fell Jacket", "Main colour=Moss; Shoe size=41; Fabric=Wool", "Main colour=Ember; Shoe size=44"),
        ("Ridgeway Fell Jacket", "Seller=Tern; Condition=Mint; Item no=4821", "Seller=Ash; Condition=Worn; Item no=77"),
        ("Halden Fjord Table", "Material=Oak; Origin=Poland", "Material=Solid oak; Origin=Made in Poland"),
        ("Halden Fjord Table", "Material=Oak; Legs=4; Room=Kitchen", "Material=Wood; Origin=Poland; Assembly=Yes"),
        ("Orvex TR-420 camera", "Sensor=CMOS; Flash=Yes", "Sensor=CMOS; Flash=Built-in"),
    ],
)
def test_variants_terms_of_sale_and_rewordings_do_not_part_pages(name, first, second):
    assert match(sheet(name, first), sheet(name, second))


def test_a_shared_gtin_outweighs_rows_that_differ():
    first, second = "Material=Oak; Origin=Poland", "Material=Wood; Origin=EU"
    assert match(sheet("Halden bench", first, gtin=GTIN), sheet("Halden bench", second, gtin=GTIN))


def test_rows_that_agree_do_not_join_siblings():
    rows = "Material=Oak; Origin=Poland; Assembly=Yes; Legs=4"
    assert not match(sheet("Halden Fjord chair", rows), sheet("Halden Ember chair", rows))
