"""Normalises words, numbers and units, so that different shops' spellings compare equal."""

import re
import unicodedata
from functools import lru_cache
from math import isclose
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]")  # Thai, kana and Han
PRICE = re.compile(
    r"[$€£¥₽₴₪₩₹₸]\s?\d|\d\s?[$€£¥₽₴₪₩₹₸]|\b(?:EUR|USD|GBP|CHF|PLN|SAR|AED|RON|[SND]K[K]?|Fr\.) ?\d"
    r"|\d ?(?:EUR|USD|GBP|CHF|PLN|SAR|AED|zł|Kč|Ft|[Ll]ei|kr|руб|грн|р\.|тг)(?!\w)|\d ?[元円원]"
)
_ACCENTS = re.compile("[\u0300-\u036f]")
_TERM = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+|(?<=\d)(?:\"|''?|”|%|°)|(?<=\d )(?:\"|%|°)")

# Each unit's dimension, its size in the dimension's base unit, and its spellings, with the canonical one first.
_UNITS = [
    ("length", 1, "mm millimeter millimeters millimetres milimetros мм"),
    ("length", 10, "cm centimeters centimetres centimetros см"),
    ("length", 1000, "m meter meters metres metros м"),
    ("length", 25.4, "inch inches in \" '' ' ” polegadas pol pulgadas pouces zoll pollici cali дюима"),
    ("length", 304.8, "ft feet foot"),
    ("mass", 1, "g gr gram grams gramas gramos gramm grammes г"),
    ("mass", 1000, "kg kilograms кг"),
    ("mass", 28.35, "oz ounce ounces"),
    ("mass", 453.6, "lb lbs pound pounds"),
    ("pixels", 1, "mp megapixel megapixels mpx mpix megapixeles мп"),
    ("bytes", 1, "mb mo мб"),
    ("bytes", 1000, "gb go гб"),
    ("bytes", 1e6, "tb тб"),
    ("frequency", 1, "hz гц"),
    ("frequency", 1e6, "mhz мгц"),
    ("frequency", 1e9, "ghz ггц"),
    ("power", 1, "w watt watts вт"),
    ("power", 1000, "kw квт"),
    ("volume", 1, "ml мл"),
    ("volume", 1000, "l liter liters litre litres litros л"),
    ("charge", 1, "mah мач"),
    ("voltage", 1, "v volt volts"),
    ("time", 1, "h hr hrs hour hours horas stunden heures"),
    ("time", 730, "months month meses monate mois mesi"),
    ("time", 8760, "years year ano anos jahr jahre ans anni"),
    *((name, 1, name) for name in ("x", "%", "°", "fps", "db", "rpm", "bar", "dpi", "kwh", "lm")),
]
UNITS = {spelling: (dimension, size) for dimension, size, spellings in _UNITS for spelling in spellings.split()}
_CANONICAL_UNITS = {spelling: spellings.split()[0] for _, _, spellings in _UNITS for spelling in spellings.split()}


class Quantity(NamedTuple):
    """A number with its unit, if it has one."""

    dimension: str  # empty without a known unit
    amount: float  # in the base unit
    number: float  # as printed


@lru_cache(maxsize=1 << 16)
def terms(text: str) -> tuple[str, ...]:
    """Return the words and numbers of a text, without case or accents."""
    text = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", re.sub("[™®]", "", text))))
    return tuple(_TERM.findall(text.casefold()))


def hash_text(text: str) -> int:
    """Return a hash of 32 bits which, unlike Python's own, is the same in every process."""
    return crc32(text.encode(errors="replace"))


def _parse_number(term: str) -> list[float]:
    """Return every number that a term may stand for: 2.600 is 2.6 or 2600."""
    with_thousands = [float(re.sub("[.,]", "", term))] if re.fullmatch(r"[1-9]\d{0,2}([.,]\d{3})+", term) else []
    return ([float(term.replace(",", "."))] if re.fullmatch(r"\d+([.,]\d+)?", term) else []) + with_thousands


@lru_cache(maxsize=1 << 16)
def stem(term: str) -> str:
    """Return the canonical spelling of a number or unit, or the first few letters of any other word."""
    if term[0].isdigit():
        return next((f"{number:.12g}" for number in _parse_number(term)), term)
    return _CANONICAL_UNITS.get(term, term[:6].removesuffix("s") if len(term) > 3 else term)


@lru_cache(maxsize=1 << 16)
def stems(text: str) -> tuple[str, ...]:
    """Return the stem of each term of a text."""
    return tuple(map(stem, terms(text)))


def read_quantities(name: str, value: str) -> list[Quantity]:
    """Return the quantities in a value. A lone number may have its unit in the name, as in "Height (cm)"."""
    words = terms(value)
    if len(words) == 1 and (bracket := re.search(r"\(([^()]+)\)$", name)):
        words += terms(bracket[1])
    quantities = []
    for word, following in zip(words, (*words[1:], ""), strict=False):
        if word[0].isdigit():
            dimension, size = UNITS.get(following, ("", 1))
            quantities += [Quantity(dimension, number * size, number) for number in _parse_number(word)]
    return quantities


def is_same_amount(a: Quantity, b: Quantity) -> bool:
    """Return whether two quantities are equal but for rounding. Without a common dimension, units are ignored."""
    if a.dimension and a.dimension == b.dimension:
        return isclose(a.amount, b.amount, rel_tol=0.02)
    return isclose(a.number, b.number, rel_tol=0.02)


def _read_word_list(name: str) -> frozenset[str]:
    lines = (Path(__file__).parent / name).read_text(encoding="utf-8").splitlines()
    return frozenset(word for line in lines if not line.startswith("#") for word in terms(line))


CONNECTORS = _read_word_list("connectors.txt")
_TRADE = _read_word_list("trade.txt")
# These are searched for inside words, since their scripts have no spaces or, in Korean, attach particles.
_UNSPACED_TRADE = re.compile("|".join(word for word in sorted(_TRADE) if UNSPACED.match(word) or "가" <= word <= "힣"))


def has_trade_word(text: str) -> bool:
    """Return whether the text has a word about buying, delivery, reviews or the site itself."""
    return not _TRADE.isdisjoint(terms(text)) or bool(_UNSPACED_TRADE.search(text))
