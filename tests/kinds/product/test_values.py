from decimal import Decimal
from random import Random

import pytest

from ecrf.kinds.product.values import convert_isbn, find_signs, read_gtin, read_price, settle_currency
from ecrf.kinds.product.words import read_availability, split_words


@pytest.mark.parametrize(
    ("printed", "price"),
    [
        *[(text, "1299.90") for text in ("1,299.90", "1.299,90", "1 299,9", "1'299.90", "1299,90", "1299.900000")],
        *[(text, "1299") for text in ("1,299", "1.299", "1 299", "1299,-", "١٢٩٩", "１２９９")],
        *[("1,29,999", "129999"), ("19€99", "19.99"), ("0.125", "0.125"), ("19.989999771", "19.99")],
        *[("1.234.567", "1234567"), ("0,00", ""), ("free", "")],
    ],
)
def test_prices_are_read_in_national_formats(printed, price):
    assert read_price(printed) == price


def test_some_currencies_have_three_decimals():
    assert (read_price("12.500", "KWD"), read_price("1,012.500", "KWD")) == ("12.500", "1012.500")


def test_any_amount_survives_printing_and_tokenising():
    random = Random(0)
    for _ in range(500):
        amount = Decimal(random.randrange(1, 10 ** random.randint(1, 10))) / 100
        thousands, point = random.choice([",.", ".,", " ,", "'.", " ."])
        printed = f"{amount:,.2f}".translate(str.maketrans(",.", thousands + point))
        words = split_words(random.choice(["${}", "{} €", "{}zł", "EUR{}", "R$ {}*", "{}/kg"]).format(printed))
        assert [Decimal(price) for price in map(read_price, words) if price] == [amount]


@pytest.mark.parametrize(
    ("text", "stated", "domain", "locale", "currency"),
    [
        ("12 €", [], "", "", "EUR"),
        ("R$ 12", [], "", "", "BRL"),
        ("US $12", [], "ca", "", "USD"),
        ("12 лв.", [], "", "", "BGN"),
        ("12 ر.س", [], "", "", "SAR"),
        ("$12", [], "com", "en-US", ""),
        ("$12", [], "au", "en-US", "AUD"),
        ("$12", [], "com", "fr_CA", "CAD"),
        ("$12", ["NZD"], "com", "", "NZD"),
        ("£12", ["USD"], "com", "", "GBP"),
        ("12 kr", [], "com", "", ""),
        ("12,- kr", [], "com", "nb", "NOK"),
        ("¥12", [], "cn", "", "CNY"),
        ("12", ["CHF"], "", "", "CHF"),
        ("12", [], "de", "de", ""),
    ],
)
def test_a_currency_is_given_only_where_the_page_settles_it(text, stated, domain, locale, currency):
    signs = find_signs(text, text.index("12"), text.index("12") + 2)
    assert settle_currency(list(filter(None, signs)), stated, domain, locale) == currency


@pytest.mark.parametrize("gtin", ["96385074", "036000291452", "5012345678900", "15012345678907"])
def test_a_changed_digit_spoils_a_gtin(gtin):
    assert read_gtin(gtin) == gtin
    for place, digit in enumerate(gtin):
        assert read_gtin(f"{gtin[:place]}{(int(digit) + 1) % 10}{gtin[place + 1 :]}") == ""


def test_a_short_isbn_becomes_a_gtin():
    assert (convert_isbn("0-306-40615-2"), convert_isbn("0-306-40615-3")) == ("9780306406157", "")


@pytest.mark.parametrize(
    ("phrase", "word"),
    [
        *[("IN STOCK", "InStock"), ("not available", "OutOfStock"), ("Non disponibile", "OutOfStock")],
        *[
            ("out_of_stock", "OutOfStock"),
            ("LimitedAvailability", "LimitedAvailability"),
            ("在庫切れです", "OutOfStock"),
        ],
        *[("available for pre-order", "PreOrder"), ("ask us", "")],
    ],
)
def test_availability_becomes_schema_orgs_word(phrase, word):
    assert read_availability(phrase) == word
