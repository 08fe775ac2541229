import pytest

import ecrf
from ecrf.product_types import Offer, Product, ProductFeature
from ecrf.text.units import read_amount


@pytest.fixture(scope="session")
def make_product():
    """Makes a product of prices such as "9.50 EUR", and of features by name."""

    def make_product(id, name, prices=("",), features=(), brand="", disagreements=()):
        offers = tuple(
            Offer(source=f"crawl/shop{number}/{id}.html", price=price[0] or None, currency=price[2] or None)
            for number, price in enumerate((price.partition(" ") for price in prices), 1)
        )
        described = tuple(
            ProductFeature(
                attribute=key.lower(),
                name=key,
                value=value,
                **(amount._asdict() if (amount := read_amount(value)) else {}),
                important=key == "Weight",
                sources=tuple(offer.source for offer in offers),
                disagreements={offers[-1].source: disagreements[key]} if key in disagreements else {},
            )
            for key, value in dict(features).items()
        )
        return Product(id=id, record={"name": name, "brand": brand}, offers=offers, features=described)

    return make_product


@pytest.fixture(scope="session")
def kettles(make_product):
    aster = {"Weight": "900 g", "Volume": "1.5 l", "Finish": "Steel; Glass"}
    birch = {"Weight": "1.2 kg", "Volume": "1500 ml", "Finish": "glass, steel", "Whistle": "Yes"}
    return [
        make_product(1, "Aster", ["100.00 EUR", "99.50 EUR", "20.00 GBP"], aster, "Norvik", {"Weight": "950 g"}),
        make_product(2, "Birch", ["9.90 EUR"], birch, "Émeraude"),
        make_product(3, "Cedar", ["15 GBP"], {"Weight": "very light", "Volume": "1 l", "Finish": "Copper"}, "Norvik"),
        make_product(4, "Dahlia", [""], {"Weight": "80 g"}),
    ]


@pytest.fixture(scope="module")
def tab(browser):
    return browser.new_page(offline=True)


@pytest.fixture
def open_page(tab, tmp_path):
    """Opens the page of some products, which must then ask for no other file and report no error."""
    path, faults = tmp_path / "products.html", []
    listeners = {
        "request": lambda request: request.url == path.as_uri() or faults.append(request.url),
        "console": lambda message: faults.append(message.text),
        "pageerror": lambda error: faults.append(error),
    }

    def open_page(products, width=1280):
        ecrf.write(products, path)
        tab.set_viewport_size({"width": width, "height": 720})
        tab.goto(path.as_uri())
        return tab

    for event, listener in listeners.items():
        tab.on(event, listener)
    yield open_page
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert faults == []
