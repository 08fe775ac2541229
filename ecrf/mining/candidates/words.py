"""Normalises words, numbers and units, so that different shops' spellings compare equal."""

import re
import unicodedata
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from zlib import crc32

from ecrf.text import units

UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]")  # Thai, kana and Han
_CURRENCY_AFTER = re.compile(
    r"\d ?(?:[$€£¥₽₴₪₩₹₸元円원]|(?:EUR|USD|GBP|CHF|PLN|SAR|AED|zł|Kč|Ft|[Ll]ei|kr|руб|грн|(?:б\.)?р\.|тг)(?!\w))"
)
_CURRENCY_BEFORE = re.compile(r"(?:[$€£¥₽₴₪₩₹₸]|(?:EUR|USD|GBP|CHF|PLN|SAR|AED|RON|SEK|NOK|DKK|Fr\.)(?<!\w...)) ?\d")
_DIGIT = re.compile(r"\d")
_ACCENTS = re.compile("[\u0300-\u036f]")
_TERM = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+|(?<=\d)(?:\"|''?|”|%|°)|(?<=\d )(?:\"|%|°)")
_SIGN = re.compile(r"(?<=\w)\+{1,4}(?![\w+])|(?<=\b[^\W\d])[#-](?!\S)|(?<!\S)[-−](?=\d)|[<>≤≥](?= ?\d)")
_SIGN_WORDS = {"+": "plus", "#": "sharp", "-": "minus", "−": "minus", "<": "lt", "≤": "le", ">": "gt", "≥": "ge"}
_MIN_PART_LETTERS, _MIN_PART_START = 7, 4  # so that "preview" and "operating" are no compounds

# Spellings that are more often other words, once their case is lost.
UNITS = {spelling: unit for spelling, unit in units.UNITS.items() if spelling not in ("a", "an", "ma", "pa", "s")}


@lru_cache(maxsize=1 << 16)
def terms(text: str) -> tuple[str, ...]:
    """Return the words and numbers of a text, without case or accents."""
    if not text.isascii():
        text = unicodedata.normalize(
            "NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text.replace("™", "").replace("®", "")))
        )
    text = text.casefold()
    return tuple(text.split() if text.replace(" ", "").isalpha() else _TERM.findall(text))


def hash_text(text: str) -> int:
    """Return a hash of 32 bits which, unlike Python's own, is the same in every process."""
    return crc32(text.encode(errors="replace"))


@lru_cache(maxsize=1 << 16)
def stem(term: str) -> str:
    """Return the canonical spelling of a number or unit, or the first few letters of any other word."""
    if term[0].isdigit():
        return next((f"{number:.12g}" for number in units.read_numbers(term)), term)
    if term in UNITS:
        return UNITS[term].symbol.lower()
    return term[:6].removesuffix("s") if len(term) > 3 else term


@lru_cache(maxsize=1 << 16)
def stems(text: str) -> tuple[str, ...]:
    """Return the stem of each term of a text."""
    return tuple(map(stem, terms(text)))


def has_measure(text: str) -> bool:
    """Return whether the text has a number with a unit."""
    return bool(_DIGIT.search(text)) and any(
        unit in UNITS and number[0].isdigit() for number, unit in pairwise(terms(text))
    )


def has_price(text: str) -> bool:
    """Return whether the text has a number with a currency."""
    return bool(_DIGIT.search(text) and (_CURRENCY_AFTER.search(text) or _CURRENCY_BEFORE.search(text)))


def spell_signs(text: str) -> str:
    """Put words for the signs that tell names or values apart, as in "DAB+", "C#", "< 5" and "-10"."""
    return _SIGN.sub(lambda match: f" {_SIGN_WORDS[match[0][0]]} " * len(match[0]), text)


def read_word_lines(name: str) -> list[tuple[str, ...]]:
    """Return the terms of each line of a word list in this folder."""
    lines = (Path(__file__).parent / name).read_text(encoding="utf-8").splitlines()
    return [terms(line) for line in lines if not line.startswith("#")]


class WordList:
    """The words of a file in this folder. With `in_compounds`, a long one may also start or end a longer word."""

    def __init__(self, name: str, *, in_compounds: bool = False) -> None:
        self.words = frozenset(word for line in read_word_lines(name) for word in line)
        self._parts = tuple(word for word in self.words if in_compounds and len(word) >= _MIN_PART_LETTERS)
        # These are searched for inside words, since their scripts have no spaces or, in Korean, attach particles.
        unspaced = [word for word in sorted(self.words) if UNSPACED.match(word) or "가" <= word <= "힣"]
        self._unspaced = re.compile("|".join(unspaced))

    def occur_in(self, text: str) -> bool:
        """Return whether the text has one of the words."""
        words = terms(text)
        if not self.words.isdisjoint(words) or (not text.isascii() and self._unspaced.search(text)):
            return True
        parts = self._parts
        return bool(parts) and any(word.startswith(parts) or word[_MIN_PART_START:].endswith(parts) for word in words)


CONNECTORS = frozenset(word for line in read_word_lines("connectors.txt") for word in line)
_TRADE = WordList("trade.txt")


@lru_cache(maxsize=1 << 12)
def has_trade_word(text: str) -> bool:
    """Return whether the text has a word about buying, delivery, reviews or the site itself."""
    return _TRADE.occur_in(text)
