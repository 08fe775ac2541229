"""Pages are grouped into products, in any order and in linear time, and a product's record is agreed."""

import random
from itertools import permutations

import pytest

import ecrf
from benchmarks.accuracy.grouping import count_grouped_pairs, is_refused, judge_offer_pairs
from ecrf.api.stored_products import StoredCatalogue
from ecrf.database.matching.schema import Schema
from ecrf.schemas.product_groups import agree_record, find_different, group_products
from tests.schemas.test_product import GTIN, page
from training.matching.families import make_family
from training.matching.offers import LANGUAGES, make_crawl, make_offer, make_shop
from training.matching.products import read_offer_pairs, read_real_pages


def test_the_groups_do_not_depend_on_the_order():
    records, _ = make_crawl(1, 15)
    order = random.Random(0).sample(range(len(records)), len(records))
    shuffled = group_products([records[at] for at in order])
    assert sorted(sorted(order[at] for at in group) for group in shuffled) == group_products(records)


@pytest.mark.parametrize("identifier", [{"gtin": GTIN}, {"mpn": "HX-4821"}])
def test_an_identifier_that_many_products_share_joins_none(identifier):
    names = ["Oak bench", "Linen shirt", "Steel kettle", "Garden hose reel", "Wool rug", "Oak bench, white"]
    records = [page(name, brand="Halden", **identifier) for name in names]
    assert group_products(records) == [[0, 5], [1], [2], [3], [4]]


def test_an_identifier_joins_the_translations_of_one_name():
    names = ["Halden oak bench 120 cm", "Halden Sitzbank Eiche 120 cm", "Скамья Halden 120 см", "Banc Halden en chêne"]
    assert group_products([page(name, gtin=GTIN) for name in names]) == [[0, 1, 2, 3]]


def test_a_database_decides_alike():
    records, _ = make_crawl(2, 15)
    with ecrf.Database(":memory:") as db:
        ids = StoredCatalogue(db).add_pages([(f"{at}.html", record) for at, record in enumerate(records)])
    stored = [[at for at, each in enumerate(ids) if each == id_] for id_ in dict.fromkeys(ids)]
    assert stored == group_products(records)


def test_pages_that_say_nothing_stay_apart():
    assert group_products([{}, {}, page("", price="5"), page("", price="5")]) == [[0], [1], [2], [3]]
    assert group_products([]) == []


def test_names_that_share_most_words_take_a_bounded_number_of_comparisons(monkeypatch):
    compared, score = [], Schema.log_odds
    monkeypatch.setattr(Schema, "log_odds", lambda *arguments: compared.append(1) or score(*arguments))
    styles = ("Orvex Lumo TR{} Point and Shoot Digital Camera with Optical Zoom", "Kamera Orvex TR-{} schwarz")
    groups = group_products([page(style.format(n)) for n in range(100, 400) for style in styles])
    assert groups == [[at, at + 1] for at in range(0, 600, 2)]
    assert len(compared) < 10 * 600


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (page("Orvex K9 camera", ("Brand", "Orvex")), page("Halden kettle", ("Brand", "Halden")), True),
        (page("Orvex Lumo TR420 camera"), page("Orvex Lumo TR560 camera"), True),
        (page("Orvex TR420 camera 12 MP"), page("Norda ZX81 camera 16 MP"), True),
        (page("Steel kettle"), page("Wasserkocher aus Edelstahl"), False),
        (page("Steel kettle", brand="Orvex"), page("Чайник стальной", brand="Орвекс"), False),
        (page("Orvex kettle", brand="Orvex"), page("Orvex Wasserkocher", brand="Best Kitchen Shop"), False),
        (page("Orvex 5510B001 camera"), page("Orvex Lumo TR420"), False),
        (page("Ina Vale - Stats and News"), page("Ina Vale (basketball)"), False),
        (page("Ina Vale"), {}, False),
    ],
)
def test_pages_of_unknown_languages_differ_plainly_only_on_strong_evidence(first, second, expected):
    assert find_different([first, second]) == ((0, 1) if expected else None)


def test_translations_never_differ_plainly():
    draw = random.Random(0)
    for _ in range(150):
        [item] = make_family(draw, 1)
        assert not find_different([make_offer(item, make_shop(draw, each), draw) for each in draw.sample(LANGUAGES, 3)])


def test_the_record_has_a_typical_name_and_what_most_pages_state():
    offers = [
        {"name": "NEW!! ORVEX TR420 CAMERA", "brand": "Best Shop", "mpn": "Does not apply"},
        {"name": "Orvex TR420 Camera", "brand": "orvex", "mpn": "Does not apply"},
        {"name": "Orvex TR420 Camera - Black - 5510B001 - Free Delivery", "brand": "Orvex", "mpn": "TR-420"},
        {"name": "TR420"},
    ]
    for order in permutations(offers):
        assert agree_record(order) == {"name": "Orvex TR420 Camera", "brand": "Orvex", "mpn": "TR-420"}
    assert agree_record([{"price": "5"}]) == {}


def test_invented_crawls_are_grouped_well():
    assert min(count_grouped_pairs(*make_crawl(seed, 25)).f1 for seed in (6, 10, 11)) >= 80


def test_real_pages_are_grouped_well(data, tmp_path):
    pages = read_real_pages(data, tmp_path, ("dev",))
    offered = [each for each in pages if each.domain != "nba"]
    assert count_grouped_pairs([each.record for each in offered], [each.product for each in offered]).f1 >= 93
    for product in {each.product for each in pages}:
        assert not is_refused([each for each in pages if each.product == product])


def test_public_offers_are_matched_well(data):
    assert judge_offer_pairs(read_offer_pairs(data, "wdc_train")[::3]).f1 >= 72
