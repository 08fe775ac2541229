"""The tokeniser of shop pages, the forms of its elements, and the cue phrases of `phrases.txt`."""

from __future__ import annotations

import re
from collections.abc import Container, Sequence
from functools import cache, lru_cache
from pathlib import Path

from ecrf.datatypes import Block
from ecrf.extraction.elements import LETTER, UNSPACED
from ecrf.extraction.features import words as shared
from ecrf.kinds.product.values import read_gtin

# schema.org's words for availability. Each is also the class of the phrases that state it.
AVAILABILITIES = ("InStock", "OutOfStock", "PreOrder", "BackOrder", "Discontinued")
# The classes of cue phrases, numbered from 1. Trained models hold the numbers, so add a class only at the end.
CUES = {
    name: number
    for number, name in enumerate(
        (
            *("sku", "code", "gtin", "mpn", "model", "brand", "maker", "by", "seller"),
            *("price", "old", "saving", "instalment", "unit", "shipping", "from", "net", "gross", "buy", "total"),
            *AVAILABILITIES,
            *("notify", "stock", "related", "specs", "property", "reviews", "listing", "help", "missing", "home"),
            "article",
        ),
        1,
    )
}

# A shop page's own forms, beyond the shared ones.
CAPTION = shared.FIRST_EXTRA_FORM  # "[ld:price]", which opens a line taken from markup
CODE = CAPTION + 1  # "FK-17"
TIMES = CAPTION + 2  # "12x"
WHOLE = CAPTION + 3  # "1299"; this and the later forms are numbers
GROUPED = CAPTION + 4  # "1,299"
CENTS = CAPTION + 5  # "1.299,00"
DECIMAL = CAPTION + 6  # "4.5"

_CAPTION = r"(?m:^\[[a-z]{2,8}:[a-z]{2,16}\](?= ))"
_NUMBER = (
    r"(?:\d{1,3}(?:[ .,'’٬]\d{3}(?!\d)){1,4}+|\d{1,2}(?:,\d\d){1,3},\d{3}|\d{1,30}+)"
    r"(?:[.,٫]\d{1,8}+|€\d\d(?![\d.,]))?+"
)
_GLUED_CURRENCY = r"(?:EUR|USD|GBP|CHF|AED|SAR|PLN|SEK|NOK|DKK|RON|TL|Rs|RM|Rp|kr|Kr|Ft)"
# A number ends where a code would go on, unless it has cents, or a unit or a currency follows.
_NUMBER_END = (
    rf"(?:(?<=[.,]\d\d)(?!\.\d)|(?=(?:[a-wyz]{{1,3}}|{_GLUED_CURRENCY})\b)|(?![A-Za-z\d]|[-_/.][A-Za-z]{{0,4}}\d))"
)
_CODE = r"(?=[A-Za-z_/-]{0,24}+\d)[A-Za-z0-9]{1,40}+(?:(?:[-_/]|(?<=\d)\.(?=\d))[A-Za-z0-9]{1,40}+){0,8}+"
_CURRENCY_PREFIX = rf"{_GLUED_CURRENCY}(?=\d[\d .,']{{0,14}}[.,]\d)"
_ELEMENT = re.compile(
    rf"({_CAPTION}|(?=\d){_NUMBER}{_NUMBER_END}|{_CURRENCY_PREFIX}|{_CODE}|{LETTER}++|[{UNSPACED}]++|\d++)"
)
_IS_NUMBER = re.compile(_NUMBER).fullmatch
_PHRASES_FILE = Path(__file__).with_name("phrases.txt")
# Scripts in which a phrase may stand inside a longer element: Thai, kana, Han and Hangul.
_RUNS_ON = re.compile("[\u0e00-\u0e7f\u3041-\u30ff\u3400-\u9fff\uac00-\ud7a3]")


def tokenise_product(block: Block) -> list[str]:
    """Tokenise a shop's page. A number with its separators, a code and a run of Han or kana are one element each."""
    return _ELEMENT.split(block.text)


def split_words(text: str) -> list[str]:
    """Return the elements of a text."""
    return _ELEMENT.findall(text)


@lru_cache(maxsize=1 << 15)
def fold_element(element: str) -> str:
    """Return an element in lower case, without accents or the marks inside a code."""
    if element.isalnum() and element.isascii():
        return element.lower()
    if element.isalpha():
        return shared.fold_word(element).replace("ı", "i")
    return "".join(filter(str.isalnum, element)).lower() or element


@lru_cache(maxsize=1 << 15)
def element_form(element: str) -> int:
    """Return one of the shared forms of a word, or one of a shop page's own."""
    if element.isalpha():
        return shared.word_form(element)
    if element[0] == "[":
        return CAPTION
    if element.isdecimal():
        return WHOLE
    if _IS_NUMBER(element):
        return (
            DECIMAL
            if element[-4:].isdecimal() or not element[-2:].isdecimal()
            else GROUPED
            if element[-3:].isdecimal()
            else CENTS
        )
    if element[-1] in "xX" and element[:-1].isdecimal():
        return TIMES
    return CODE if any(map(str.isdecimal, element)) else shared.UNCASED


def name_word(element: str) -> str:
    """Return the folded word, or "" for a number or a code, which no other page would share."""
    return "" if element_form(element) > shared.UNCASED else fold_element(element)


def measure_code(element: str) -> int:
    """Return a code for the length of an element that has digits: 1 to 6, or 7 if it is a valid GTIN. Others have 0."""
    if element.isalpha() or element[0] == "[":
        return 0
    return 7 if read_gtin(element) else sum(len(element) > edge for edge in (0, 2, 3, 5, 8, 14))


def read_phrases(path: Path = _PHRASES_FILE) -> dict[str, dict[str, list[str]]]:
    """Return the cue phrases by language and class."""
    languages: dict[str, dict[str, list[str]]] = {}
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            classes = languages[line.strip("[]")] = {}
        elif line and not line.startswith("#"):
            name, _, phrases = line.partition(": ")
            classes[name] = phrases.split(" | ")
    return languages


class _CueIndex:
    """The cue phrases, arranged for look-up."""

    def __init__(self) -> None:
        self.classes: dict[tuple[str, ...], int] = {}  # by the phrase's folded elements
        self.longest: dict[str, int] = {}  # by a first element, the length of its longest phrase
        for classes in read_phrases().values():
            for name, phrases in classes.items():
                for phrase in phrases:
                    words = tuple(map(fold_element, split_words(phrase)))
                    self.classes.setdefault(words, CUES[name])
                    self.longest[words[0]] = max(self.longest.get(words[0], 0), len(words))
        for name in AVAILABILITIES:
            self.classes[name.lower(),], self.longest[name.lower()] = CUES[name], self.longest.get(name.lower(), 1)
        self.by_pair: dict[str, list[str]] = {}  # the phrases of one element by their first two letters, longest first
        for word in sorted((words[0] for words in self.classes if len(words) == 1), key=len, reverse=True):
            self.by_pair.setdefault(word[:2], []).append(word)


_load_index = cache(_CueIndex)


def list_first_words(cues: Container[int]) -> frozenset[str]:
    """Return the folded words that start a phrase of one of these classes."""
    return frozenset(words[0] for words, cue in _load_index().classes.items() if cue in cues)


def find_cues(words: Sequence[str]) -> list[tuple[int, int, int]]:
    """Return the start, end and class of each cue phrase among one line's folded elements. The longest phrase wins."""
    index, found, end = _load_index(), [], 0
    for start, word in enumerate(words):
        if start < end:
            continue
        if word in index.longest:
            for stop in range(min(start + index.longest[word], len(words)), start, -1):
                if cue := index.classes.get(tuple(words[start:stop])):
                    found.append((start, end := stop, cue))
                    break
        elif word >= "\u0e00" and (cue := _find_cue_inside(word[:16])):
            found.append((start, start + 1, cue))
    return found


@lru_cache(maxsize=1 << 13)
def _find_cue_inside(word: str) -> int:
    """Return the class of the first and longest phrase inside a word of an unspaced script, or 0 if it has none."""
    index = _load_index()
    for start in range(len(word) - 1) if _RUNS_ON.match(word) else ():
        for piece in index.by_pair.get(word[start : start + 2], ()):
            if word.startswith(piece, start):
                return index.classes[piece,]
    return 0


def read_availability(text: str) -> str:
    """Return schema.org's word for a phrase such as "Sold out", or "" if the phrase is not known."""
    key = "".join(filter(str.isalpha, text)).lower()
    if key in _SCHEMA_WORDS:
        return _SCHEMA_WORDS[key]
    cues = [cue - CUES["InStock"] for *_, cue in find_cues(list(map(fold_element, split_words(text))))]
    return next((AVAILABILITIES[cue] for cue in cues if 0 <= cue < len(AVAILABILITIES)), "")


_SCHEMA_WORDS = {
    word.lower(): word for word in (*AVAILABILITIES, "LimitedAvailability", "InStoreOnly", "OnlineOnly", "MadeToOrder")
} | {"soldout": "OutOfStock", "oos": "OutOfStock", "presale": "PreOrder", "availablefororder": "InStock"}
