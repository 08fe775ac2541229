import warnings
from concurrent.futures import ThreadPoolExecutor

import pytest

import ecrf
from benchmarks.generated.pages import write_crawl
from tests.document.test_warc import record


def page(name, price, weight, *, tag="table"):
    sheet = {"Brand": name.split()[0], "Weight": weight, "Material": "Steel", "Cord length": "80 cm"}
    row = "<tr><th>{}</th><td>{}</td></tr>" if tag == "table" else "<dt>{}</dt><dd>{}</dd>"
    rows = "".join(row.format(*item) for item in sheet.items())
    offer = f"<p class=price>£{price}</p><button>Add to basket</button>"
    return f"<!DOCTYPE html><title>{name}</title><h1>{name}</h1>{offer}<h2>Specifications</h2><{tag}>{rows}</{tag}>"


PAGES = {
    "a/kettle": page("Fennwick FK-210 kettle", "29.99", "900 g"),
    "a/toaster": page("Halden HT-44 toaster", "45.00", "1.8 kg"),
    "b/kettle": page("Fennwick FK-210 electric kettle, white", "31.50", "0.9 kg", tag="dl"),
}
HELP = "<title>Help</title><h1>Help</h1><p>Write to us if your parcel is late, and we will answer within two days."


def sources(products):
    return [[offer.source for offer in product.offers] for product in products]


def test_pages_become_products_whose_features_line_up():
    kettle, toaster = found = ecrf.catalogue(PAGES)
    assert sources(found) == [["a/kettle", "b/kettle"], ["a/toaster"]]
    assert (len(found), found[0].id, toaster.id, kettle.record["brand"]) == (2, 1, 2, "Fennwick")
    assert [(offer.price, offer.currency) for offer in kettle.offers] == [("29.99", "GBP"), ("31.50", "GBP")]
    first, second = (next(each for each in product.features if each.name == "Weight") for product in found)
    assert (first.attribute, first.sources, first.disagreements) == (second.attribute, ("a/kettle", "b/kettle"), {})
    assert (second.number, second.unit) == (1.8, "kg")


def test_what_gives_no_product_is_listed_and_the_rest_goes_on():
    with pytest.warns(ecrf.EcrfWarning) as caught:
        found = ecrf.catalogue([("empty", b""), *PAGES.items(), ("help", HELP), "absent.html"])
    assert found.products == ecrf.catalogue(PAGES).products
    assert (found.skipped, list(found.failures), len(caught)) == (("help",), ["empty", "absent.html"], 3)


def test_a_page_saved_twice_is_two_offers_but_one_voice():
    [kettle] = ecrf.catalogue({"first": PAGES["a/kettle"], "second": PAGES["a/kettle"]})
    assert sources([kettle]) == [["first", "second"]]
    assert {feature.sources for feature in kettle.features} == {("first",)}


def test_the_latest_capture_of_an_address_is_used(tmp_path):
    captures = [("31.00", "2026-03-01"), ("29.00", "2026-01-01")]
    (tmp_path / "a.warc").write_bytes(
        b"".join(record("k", page("Oake K1 kettle", price, "1 kg").encode(), date=date) for price, date in captures)
    )
    with pytest.warns(ecrf.EcrfWarning, match="only the latest"):
        [kettle] = ecrf.catalogue(tmp_path)
    assert [offer.price for offer in kettle.offers] == ["31.00"]


def test_a_product_of_many_pages_is_mined_in_parts_and_joined_again(monkeypatch):
    monkeypatch.setattr("ecrf.api.catalogue._MINED_TOGETHER", 2)
    [kettle] = ecrf.catalogue(page("Fennwick FK-210 kettle", f"2{cents}.00", "900 g") for cents in range(5))
    assert [len(feature.sources) for feature in kettle.features if feature.name == "Weight"] == [5]


def test_workers_and_the_disk_change_nothing(tmp_path, monkeypatch):
    products, stages = write_crawl(tmp_path, 18, shops=4), []
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        alone = ecrf.catalogue(tmp_path, progress=lambda *state: stages.append(state))
    assert sorted(sources(alone)) == sorted(sorted(map(str, paths)) for paths in products)
    assert (stages[0], stages[-1]) == (("pages read", 1, 18), ("products mined", 6, 6))
    monkeypatch.setattr("ecrf.api.shop_pages._HELD_BYTES", 1)
    with ThreadPoolExecutor(2) as threads:
        assert ecrf.catalogue(tmp_path, executor=2) == ecrf.catalogue(tmp_path, executor=threads) == alone


def test_mining_refuses_different_products():
    with pytest.raises(ecrf.EcrfError, match=r"a/kettle .* a/toaster .*ecrf catalogue"):
        ecrf.mine({name: PAGES[name] for name in ("a/kettle", "a/toaster")})
    with pytest.warns(ecrf.EcrfWarning, match="product 1: .*different products"):
        mixed, kettle = ecrf.mine_many([PAGES, PAGES["a/kettle"]])
    assert (mixed.tuples, list(mixed.failures), list(kettle.tuples)) == ({}, ["product 1"], ["page 1"])


def test_many_products_are_read_ahead_only_so_far_and_keep_their_ids(monkeypatch):
    monkeypatch.setattr("ecrf.api.mining._READ_AHEAD", 2)
    products = iter([page(f"Oake K{number} kettle", "20.00", f"{number} kg") for number in range(1, 6)])
    results = ecrf.mine_many(products)
    mined = [next(results) for _ in range(3)]
    assert len(list(products)) == 1
    assert len({feature.attribute for each in mined for feature in each.features if feature.name == "Weight"}) == 1
