"""The matcher for amounts, such as prices and sizes. It reads numbers in any common format, with their units."""

import unicodedata
from decimal import Decimal
from functools import cache
from typing import Any, NamedTuple

from rapidfuzz.distance import LCSseq

from ecrf.database.matching.base import Findings, Matcher, plain_texts
from ecrf.text.patterns import lazy

_MAX_ITEMS = 30
_MAX_CHARACTERS = 200  # of one item
# A sign, a whole part with any separators of thousands, and a decimal part. The 2 of "m2" is no number.
_NUMBER = lazy(
    r"((?<!\S)[-−])?(?!(?<=m)[23](?!\d))"
    r"(?:(0|\d{1,2}(?:,\d\d){1,3},\d{3}|\d+(?:[,.'’ ]\d{3}(?!\d))*)(?!\d)|(?<![\w.,])(?=\.\d))(?:[.,](\d+))?"
)
_WORD_BEFORE = lazy(r"([a-z]{0,8}[^\w\s]|[a-z]{1,8}\.?) ?$")
_WORD_AFTER = lazy(
    r"""(?:[,.][-–])?[ -]?((?:fl|fluid|sq|square)\.? ?[a-z]+|° ?[cf]\b|[^\W\d]+(?:[23]\b|/[a-z]+)?|[^\w\s,.;:()/–-])"""
)
_NO_UNITS = frozenset({"x", "×", "by", "to", "and", "or", "each", "only", "*", "+"})
_CURRENCIES = (
    "$ us$ usd dollar; € eur euro; £ gbp; ¥ jpy yen 円; cny rmb yuan 元; ₹ inr rs rupee; ₽ rub руб; ₩ krw; chf; "
    "c$ ca$ cad; a$ au$ aud; nz$ nzd; hk$ hkd; r$ brl; zł pln; kr; sek; nok; dkk; czk kč; mxn; zar"
)
# Each line is one dimension. Each of its units has a size, and then its names in the singular.
_MEASURES = (
    "1 l ltr litre liter л; .1 dl; .01 cl; .001 ml millilitre milliliter cc cm3 мл; 1000 m3",
    "1 g gr gram gramme г; .001 mg milligram; .000001 μg mcg; 1000 kg kilo kilogram кг; 1000000 t tonne",
    "1 m metre meter м; .01 cm centimetre centimeter см; .001 mm millimetre millimeter мм; 1000 km kilometre kilometer",
    "1 oz ounce; 16 lb pound",
    "1 in inch inche \" ” ′; 12 ft foot feet '",
    "1 s sec second; .001 ms; 60 min minute; 3600 h hr hour; 86400 day; 604800 week",
    "1 w watt; 1000 kw kilowatt",
    "1 v volt; .001 mv; 1000 kv",
    "1 ah; .001 mah",
    "1 hz hertz; 1000 khz; 1000000 mhz; 1000000000 ghz",
    "1 kb kilobyte; 1000 mb megabyte; 1000000 gb gigabyte; 1000000000 tb terabyte",
    "1 m2 sqm squaremetre squaremeter",
    "1 floz fluidounce",
    "1 °c celsius",
    "1 °f fahrenheit",
    "1 % percent",
    "1 pc piece pack pk count ct unit item",
)


class _Amount(NamedTuple):
    number: Decimal
    unit: str  # the first name of a known dimension or currency, or the word that follows the number, or ""
    size: Decimal | None  # of the unit within its dimension, if it is known


@cache
def _list_units(*dimensions: str) -> dict[str, tuple[str, Decimal]]:
    """Map each name of a unit to its dimension and size."""
    units = [(line.split()[1], *unit.split()) for line in dimensions for unit in line.split(";")]
    return {name: (dimension, Decimal(size)) for dimension, size, *names in units for name in names}


@cache
def _list_currencies() -> dict[str, tuple[str, Decimal]]:
    return _list_units(*(f"1 {names}" for names in _CURRENCIES.split(";")))


def _read_unit(before: str, after: str) -> tuple[str, Decimal | None]:
    """Return the unit and its size, given the text on either side of a number. Only a currency may stand before."""
    currencies = _list_currencies()
    if sign := _WORD_BEFORE.search(before[-8:]):
        for name in (sign[1].rstrip("."), sign[1][-1]):
            if name in currencies:
                return currencies[name]
            if len(name) == 1 and unicodedata.category(name) == "Sc":
                return name, None
    word = found[1].replace(".", "").replace(" ", "") if (found := _WORD_AFTER.match(after)) else ""
    for name in (word, word.removesuffix("s")):
        if unit := currencies.get(name) or _list_units(*_MEASURES).get(name):
            return unit
    return "" if word in _NO_UNITS else word, None


def _read_amounts(text: str) -> tuple[_Amount, ...]:
    text = unicodedata.normalize("NFKC", text[:_MAX_CHARACTERS]).lower()
    pieces = _NUMBER.split(text)  # text, and then the sign, whole part, decimal part and following text of each number
    amounts = []
    for place in range(1, len(pieces), 4):
        before, sign, whole, part, after = pieces[place - 1 : place + 4]
        number = Decimal(f"{'-' if sign else ''}0{''.join(filter(str.isdecimal, whole or ''))}.{part or 0}")
        amounts.append(_Amount(number, *_read_unit(before, after)))
    return tuple(amounts)


def _prepare(value: Any) -> list[tuple[_Amount, ...]]:
    return list(filter(None, map(_read_amounts, plain_texts(value)[:_MAX_ITEMS])))


def _are_equal(a: _Amount, b: _Amount) -> bool:
    """Return whether two amounts are equal. A bare number has any unit, and an unknown unit may be abbreviated."""
    if a.size and b.size:
        return a.unit == b.unit and a.number * a.size == b.number * b.size
    if a.number != b.number or not (a.unit and b.unit):
        return a.number == b.number
    short, long = sorted((a.unit, b.unit), key=len)
    is_abbreviation = len(long) > 3 and short[0] == long[0] and LCSseq.similarity(short, long) == len(short)
    return not (a.size or b.size) and (short == long or (is_abbreviation and long.isalpha()))


def _compare(a: list[tuple[_Amount, ...]], b: list[tuple[_Amount, ...]]) -> Findings:
    """Compare two lists of values, which agree as well as their best pair does. A value may hold several amounts."""
    pairs = [(x, y) for x in a for y in b if len(x) == len(y)]
    if any(all(map(_are_equal, x, y)) for x, y in pairs):
        return {"the same": 1.0}
    if any(all(p.number == q.number for p, q in zip(x, y, strict=True)) for x, y in pairs):
        return {"another unit or currency": -1.0}
    return {"different": -1.0}


AMOUNT = Matcher(name="number", prepare=_prepare, compare=_compare)
