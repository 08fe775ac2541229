"""`mine` refuses pages of plainly different products, and no others."""

from collections import defaultdict

import pytest

import ecrf
from benchmarks.accuracy.grouping import is_refused
from training.matching.products import read_real_pages

LAYOUTS = (
    "<main><h1>{name}</h1><p class='price'>$24.00</p><button>Add to cart</button><table>{rows}</table></main>",
    "<div class='a'><div><h1>{name}</h1><b>$24.00</b><a>Add to cart</a></div><div><table>{rows}</table></div></div>",
)


def write_page(text, layout=0):
    name, *rows = text.split("; ")
    cells = "".join("<tr><th>{}</th><td>{}</td></tr>".format(*row.split("=")) for row in rows)
    return (
        f"<html><head><title>{name}</title></head><body>{LAYOUTS[layout].format(name=name, rows=cells)}</body></html>"
    )


@pytest.mark.parametrize(
    ("first", "second", "layout"),
    [
        ("The Salt Orchard; Author=Ina Vale; Pages=212", "Fjord corner sofa; Seats=4; Width=240 cm", 0),
        ("The Salt Orchard; Author=Ina Vale; Pages=212", "Night Ferry Home; Author=Tom Ash; Pages=340", 1),
        ("Collected Stories; Author=Ina Vale; Pages=212", "Collected Stories; Author=Tom Ash; Pages=340", 0),
        ("Wool hall rug; Weight=2 kg; Origin=India", "Garden hose reel; Weight=2 kg; Origin=India", 0),
        ("Чайник Orvex KT 1820", "Пылесос Norda VC 4410", 0),
        ("Orvex TR420 drill; Brand=Orvex; Voltage=18 V", "Halden Sitzbank Fjord; Marke=Halden; Breite=120 cm", 1),
        ("Brix Motors 51204 Tractor", "Brix Motors 51218 Ambulance", 0),
        ("Orvex K9 II", "Orvex K9 III", 1),
        ("Norda Pico 7 64GB", "Norda Pico 7 Pro 64GB", 1),
        ("Orvex TR420 camera", "Padded case for Orvex TR420 camera", 1),
    ],
)
def test_different_products_are_refused(first, second, layout):
    with pytest.raises(ecrf.EcrfError, match="different products; use `ecrf catalogue`"):
        ecrf.mine([write_page(first), write_page(second, layout)])


@pytest.mark.parametrize(
    ("first", "second", "layout"),
    [
        ("The Salt Orchard; Author=Ina Vale; Pages=212", "Der Garten am Meer; Autor=Ina Vale; Seiten=240", 0),
        ("Steel water boiler; Capacity=1.7 l", "Wasserkocher aus Edelstahl; Inhalt=1,7 l", 0),
        ("Fjord corner sofa; Seats=4", "Ecksofa Fjord; Sitze=4", 0),
        ("Garden hose reel; Brand=Orvex", "Schlauchtrommel mit Kurbel; Marke=Orvex", 0),
        ("Garden hose reel", "Катушка для шланга", 0),
        ("Garden hose reel; Origin=India", "Schlauchtrommel mit Kurbel; Herkunft=Indien", 1),
        ("Ridgeway Fell Jacket 104821", "Ridgeway Fell Jacket 104822", 0),
        ("Norda Pico 7 64GB", "Norda Pico 7 Dual Sim 128GB", 0),
        ("Garden hose reel; Weight=2 kg; Origin=India", "; Weight=2 kg; Length=20 m", 0),
    ],
)
def test_translations_variants_and_nameless_pages_are_mined(first, second, layout):
    assert len(ecrf.mine([write_page(first), write_page(second, layout)]).tuples) == 2


def test_a_misread_name_is_no_reason_if_the_title_has_the_other_s():
    first, second = (
        write_page("Salt Orchard; Pages=212; Binding=Cloth"),
        write_page("Modern Novels; Pages=212; Binding=Cloth"),
    )
    with pytest.raises(ecrf.EcrfError, match="different products"):
        ecrf.mine([first, second])
    assert len(ecrf.mine([first, second.replace("<title>", "<title>Salt Orchard - ")]).tuples) == 2


def test_no_real_group_is_refused(data, tmp_path):
    groups = defaultdict(list)
    for page in read_real_pages(data, tmp_path, ("dev", "test")):
        groups[page.product].append(page)
    assert {pages[0].domain for pages in groups.values()} >= {"camera", "phone", "nba"}
    assert [product for product, pages in groups.items() if is_refused(pages)] == []
