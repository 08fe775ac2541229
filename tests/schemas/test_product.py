"""Which pages are of one product, and what a page's record holds."""

import json
import random

import pytest

from ecrf.database.matching.decision import MATCH_PROBABILITY
from ecrf.schemas.product import PRODUCT, make_product_record, read_offer
from training.matching.offers import make_crawl

GTIN, OTHER_GTIN = "4012345987652", "5098765123452"


def page(name, *pairs, **offer):
    return make_product_record({"name": name, **offer}, pairs)


def profile(record):
    return PRODUCT.profile(page(record) if isinstance(record, str) else record, parsed=True)


def match(first, second):
    return PRODUCT.probability(profile(first), profile(second)) >= MATCH_PROBABILITY


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Orvex Lumo TR-420 Digital Camera, 12 MP (Black)", "Orvex TR420 12.1 Megapixel Compact - Red - 5510B001"),
        ("Orvex TR-420K camera, black", "Kamera Orvex TR 420 silber"),
        ("Norda Pico 7 - 64GB - Blue", "Смартфон Norda Pico 7 128 ГБ, черный"),
        ("Norda Pico P7+ 64GB", "Norda Pico P7 Plus 256 GB Glacier Blue"),
        ("Norda Pico P7 手机 8GB+128GB 黑色", "Norda Pico P7 6GB+64GB 白色"),
        ("Tessel Mark II amplifier", "Tessel Mk 2 Amplifier"),
        ("The Salt Orchard", "The Salt Orchard by Ina Vale (Paperback)"),
        ("Night Ferry, Vol. 2", "Night Ferry Volume II"),
        ("HALDEN Bookcase, white, 80x202 cm", "Halden bookshelf 40 x 202 cm - dark brown"),
        ("Ridgeway Men's Fell Jacket - Navy - M", "Ridgeway Fell Jacket Men's, Red, XL"),
        ("Brava Hazelnut Spread 400g", "Brava hazelnut spread, 1 kg"),
        ("Brava Lemon Ginger Tea 80 bags", "Lemon Ginger 80 Tea Bags - Brava"),
        ("Brava Lemon Ginger Tea 40 bags", "Brava Lemon Ginger 80 Tea Bags"),
        ("Brava Zinc 60 tablets", "60 Zinc Tablets | Brava"),
        ("Brava Smoked Paprika 75 g", "Paprika, Smoked, 75g - Brava"),
        ("Halden Fjord Dining Table", "Dining Table Fjord by Halden"),
        ("Ridgeway Men's Fell Jacket", "Fell Jacket - Men's - Ridgeway"),
        ("Orvex TR-420 cordless drill", "Cordless drill, TR-420, Orvex"),
        ("Norda Pico P7 32GB with case", "Norda Pico P7 32GB"),
        (page("Steel kettle 1.7 l", gtin=GTIN), page("Чайник стальной 1,7 л", gtin=f"0{GTIN}")),
        (page("Oak dining bench", gtin=GTIN), page("Sitzbank aus Eiche", gtin=GTIN)),
        (page("Fell Jacket, red", gtin=GTIN, sku="A1001"), page("Fell Jacket, blue", gtin=OTHER_GTIN, sku="A1002")),
        (page("Orvex cordless drill", mpn="DR-4820"), page("Orvex Akkuschrauber DR4820")),
        (page("Halden Sofa Fjord", ("Colour", "Fjord")), page("Halden Sofa Ember", ("Farbe", "Ember"))),
        (page("The Salt Orchard", ("ISBN", "0-8044-2957-X")), page("Salt Orchard: Ina Vale", gtin="9780804429573")),
    ],
)
def test_variants_and_rewordings_are_one_product(first, second):
    assert match(first, second)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Orvex Lumo TR-420 Digital Camera, 12 MP", "Orvex Lumo TR-430 Digital Camera, 12 MP"),
        *(
            ("Norda Pico P7 32GB Gold", f"Norda Pico P7{more} 32GB Gold")
            for more in (" Prime", "+", " Pro", "s", " II")
        ),
        ("Norda Pico 7 - 64GB - Blue", "Norda Pico 8 - 64GB - Blue"),
        ("Norda Pico Note 7", "Norda Pico 7"),
        ("Norda Pico P7", "Leather case for Norda Pico P7"),
        ("Norda Pico P7", "Norda Pico P7 Schutzhülle"),
        ("Norda Pico P7 手机", "Norda Pico P7 手机壳"),
        ("Orvex TR-420 camera", "Tripod for Orvex TR-420 camera"),
        ("Case for Norda Pico P7", "Charger for Norda Pico P7"),
        ("Case for Norda Pico P7", "Case for Norda Pico P8"),
        ("Orvex DSR 18V-55 drill", "Orvex DSB 18V-55 drill"),
        ("Night Ferry, Vol. 1", "Night Ferry, Vol. 2"),
        ("Night Ferry", "Night Ferry 2"),
        ("Orvex 300 vacuum bags", "Orvex 500 vacuum bags"),
        ("Night Ferry, Vol. 1", "Тихая гавань. Том 1"),
        ("Ina Vale and the Salt Orchard", "Ina Vale and the Glass Harbour"),
        ("HALDEN Bookcase, white", "HALDEN Wardrobe, white"),
        ("Ridgeway Men's Fell Jacket", "Ridgeway Women's Fell Jacket"),
        ("Brava Green Tea 20 bags", "Brava Black Tea 20 bags"),
        ("Brava Dark Chocolate 70% 100 g", "Brava Dark Chocolate 85% 100 g"),
        (page("Oak dining bench", sku="10004821"), page("Linen shirt", sku="10004821")),
        (page("Cotton bath towel", brand="Ridgeway"), page("Cotton bath towel", brand="Halden")),
        (page("The Salt Orchard", gtin=GTIN), page("The Salt Orchard Murders", gtin=OTHER_GTIN)),
        (page("Orvex TR-420 camera", gtin=GTIN, sku="A1001"), page("Orvex TR-430 camera", gtin=GTIN, sku="A1002")),
        *((page("Oak bench", gtin=code), page("Linen shirt", gtin=code)) for code in ("0" * 13, "1234567890128")),
        *((page("Oak bench", mpn=code), page("Linen shirt", mpn=code)) for code in ("N/A", "Does not apply", "0000")),
        (page("The Red Harbour", gtin="9780804429573"), page("The White Harbour", gtin="9781861972712")),
        (page("Norda Pico 5", ("Screen size", "5")), page("Norda Pico 6", ("Screen size", "6"))),
        ({}, {}),
    ],
)
def test_siblings_accessories_and_strangers_are_not(first, second):
    assert not match(first, second)


def test_the_amounts_of_the_pages_settle_a_doubtful_word():
    sheet, other = [("Screen", "5.0 in"), ("Battery", "2600 mAh")], [("Tela", '5,2"'), ("Bateria", "3100 mAh")]
    plain = page("Norda Pico P5 Dual Chip", *sheet)
    assert match(plain, page("Norda Pico P5 Duos Dual Chip", *sheet))
    assert not match(plain, page("Norda Pico P5 Steel Dual Chip", *other))


def test_a_doubt_is_explained():
    reasons = PRODUCT.explain(profile("Norda Pico P7"), profile("Norda Pico P7 Pro"))
    assert ("model", "another edition") in [reason[:2] for reason in reasons if reason.weight < 0]


def test_a_record_is_small_plain_data_that_gives_back_its_offer():
    offer = {"name": "Kettle", "brand": "Orvex", "sku": "7", "gtin": "x", "mpn": "n/a", "price": "9.50"}
    offer |= {"currency": "EUR", "availability": "InStock"}
    record = make_product_record(offer, [(f"Row {n}", f"{n} kg" if n % 2 else f"word{n}") for n in range(5000)])
    assert read_offer(json.loads(json.dumps(record))) == offer
    assert len(json.dumps(record)) < 2000


def test_warranties_and_discounts_are_not_among_the_amounts():
    assert page("Kettle", ("Warranty", "2 years"), ("Saving", "20%"), ("Lid", "90°")) == page("Kettle")


def test_the_odds_are_the_same_in_either_order():
    profiles = [profile(record) for seed in range(6) for record in make_crawl(seed, 6)[0]]
    for a, b in zip(profiles * 2, profiles[1:] + profiles[:1] + profiles[4:] + profiles[:4], strict=True):
        assert PRODUCT.log_odds(a, b) == pytest.approx(PRODUCT.log_odds(b, a))


def test_any_text_can_be_compared():
    pieces = [
        *"-/+,(.x²½٣①ǅ黑色ー\u0e31\u0301\u200b\"'%:",
        " ",
        " ",
        "12",
        "1e999",
        "for ",
        " dark ",
        "red ",
        "tea ",
        "kg",
        "i7-",
    ]
    draw = random.Random(0)

    def write():
        return "".join(draw.choices(pieces, k=draw.randint(0, 12)))

    for _ in range(400):
        fields = ("brand", "mpn", "gtin", "sku", "price")
        a, b = (page(write(), (write(), write()), ("Color", write()), **{key: write() for key in fields}) for _ in "ab")
        assert 0 <= PRODUCT.probability(profile(a), profile(b)) <= 1
        assert all(PRODUCT.exact_keys(a))
