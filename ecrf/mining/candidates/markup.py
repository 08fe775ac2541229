"""Reads the properties that a page's schema.org markup gives its product."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from ecrf.document.html.structured import Item, find_main_product
from ecrf.limits import MAX_NAME_CHARACTERS, MAX_VALUE_CHARACTERS
from ecrf.mining.candidates.elements import ASIDE, LINK
from ecrf.mining.candidates.outline import Outline
from ecrf.mining.candidates.prompts import is_prompt
from ecrf.mining.candidates.properties import find_name_key, find_property
from ecrf.mining.candidates.words import CONNECTORS, UNSPACED, stem, stems, terms

# The properties that describe the thing itself, with the names under which they are reported. The name, the brand and
# the codes belong to the product's record instead.
_PROPERTIES = {
    name.replace(" ", "").lower(): name
    for name in [
        "Color",
        "Colour",
        "Material",
        "Pattern",
        "Size",
        "Weight",
        "Width",
        "Height",
        "Depth",
        "Country of origin",
        "Country of assembly",
        "Release date",
        "Author",
        "Illustrator",
        "Translator",
        "Publisher",
        "Date published",
        "Number of pages",
        "Book format",
        "Book edition",
        "Genre",
        "Body type",
        "Fuel type",
        "Number of doors",
        "Seating capacity",
        "Mileage from odometer",
        "Operating system",
        "Active ingredient",
    ]
} | {"inlanguage": "Language", "vehicletransmission": "Transmission", "gameplatform": "Platform"}
_PROPERTY_KEYS = frozenset(map(find_name_key, _PROPERTIES.values()))
# A review whose own item is not marked lends these to the product. They are the product's only if it is a work.
_REVIEW_PROPERTIES = ("author", "datepublished", "publisher", "inlanguage")
_WORK_TYPES = {"book", "audiobook", "videogame", "softwareapplication"}
# The usual symbols of UN/CEFACT's codes.
_UNIT_CODES = dict(
    entry.split("=")
    for entry in [
        "MGM=mg",
        "GRM=g",
        "KGM=kg",
        "ONZ=oz",
        "LBR=lb",
        "MMT=mm",
        "CMT=cm",
        "MTR=m",
        "KMT=km",
        "INH=in",
        "FOT=ft",
        "SMI=mi",
        "MTK=m²",
        "MLT=ml",
        "LTR=l",
        "WTT=W",
        "KWT=kW",
        "KWH=kWh",
        "VLT=V",
        "AMP=A",
        "HTZ=Hz",
        "MHZ=MHz",
        "A86=GHz",
        "CEL=°C",
        "SEC=s",
        "MIN=min",
        "HUR=h",
        "DAY=days",
        "MON=months",
        "ANN=years",
        "4L=MB",
        "E34=GB",
        "E35=TB",
        "P1=%",
        "BAR=bar",
        "2N=dB",
    ]
)
_TERM_ADDRESS = re.compile(r"https?://schema\.org/")
_SHOP_KEY = re.compile(r"(?:[a-z]I[dD]|_id|\Aid)\Z")  # such as "variantId", which is meant for the shop's programs
_MIN_TELLING_CHARACTERS = 3  # a shorter value, such as "2", may be that of any feature
_MAX_TITLE_CHARACTERS = 300
_MAX_NAMESAKES = 10


def find_own_product(outline: Outline, items: Sequence[Item] | None = None) -> Item | None:
    """Return the product of a page's markup, unless its name has nothing in common with the page's titles."""
    page = outline.page
    product = find_main_product(page, items)
    name = product.name[:_MAX_TITLE_CHARACTERS] if product else ""
    words = _find_telling_words(name)
    if not words or not outline.title or not words.isdisjoint(_find_telling_words(outline.title)):
        return product
    titles = [page.title, *(content for key, content in page.meta if key == "og:title")]
    titles += [piece.text for piece in outline.pieces if piece.look.heading == 1]
    if not words.isdisjoint(_find_telling_words(" ".join(titles)[: 4 * _MAX_TITLE_CHARACTERS])):
        return product
    # The title may be a translation into another script, or only the shop's name.
    is_translated = _is_latin(name) != _is_latin(outline.title)
    is_weak = not outline.title_pieces or len(terms(outline.title)) < 3
    is_printed = is_weak and any(piece.text == name and not piece.marks & (LINK | ASIDE) for piece in outline.pieces)
    return product if is_translated or is_printed else None


def _find_telling_words(text: str) -> set[str]:
    """Return the stems of a text's longer words and numbers. A script without spaces gives pairs of letters."""
    found: set[str] = set()
    for term in terms(text):
        if UNSPACED.search(term):
            found.update(term[start : start + 2] for start in range(len(term) - 1))
        elif len(term) > 1 and term not in CONNECTORS:
            found.add(stem(term))
    return found


def _is_latin(text: str) -> bool:
    return all(letter < "\u0250" for term in terms(text) for letter in term if letter.isalpha())


def read_properties(product: Item | None) -> list[tuple[str, str]]:
    """Return the names and values of a product's own properties, and then those of its `additionalProperty`."""
    if product is None:
        return []
    keys = _PROPERTIES.keys() - (() if _WORK_TYPES.intersection(product.types) else _REVIEW_PROPERTIES)
    rows = [(_PROPERTIES[key], _join(values)) for key, values in product.properties.items() if key in keys]
    rows = [row for row in rows if row[1] not in ("true", "false")]  # which some shops write for a missing amount
    rows += [
        (name, _join(_write_values(item)))
        for item in product.children("additionalproperty")
        if (name := (item.name or item.text("propertyid")).strip(" :")) and not _SHOP_KEY.search(name)
    ]
    rows = [(" ".join(name.split()), " ".join(value.split())) for name, value in rows]
    return [
        (name, value)
        for name, value in dict.fromkeys(rows)
        if len(name) <= MAX_NAME_CHARACTERS
        and len(value) <= MAX_VALUE_CHARACTERS
        and stems(name)
        and stems(value)
        and not is_prompt(name, value)
    ]


def _join(values: Iterable[str | Item]) -> str:
    texts = (value if isinstance(value, str) else "; ".join(_write_values(value)) or value.name for value in values)
    words = (_TERM_ADDRESS.sub("", text) for text in texts)
    return "; ".join(dict.fromkeys(word for word in words if word and "://" not in word))


def _write_values(item: Item) -> Iterator[str]:
    """Yield the values of a PropertyValue or QuantitativeValue, each with its unit."""
    unit = _read_unit(item)
    bounds = "-".join(filter(None, (item.text("minvalue"), item.text("maxvalue"))))
    for value in item.properties.get("value") or [bounds]:
        if isinstance(value, Item):
            yield f"{value.text('value') or value.name} {_read_unit(value)}".strip()
        elif value:
            yield f"{value} {unit}" if unit and value[-1].isdigit() else value


def _read_unit(item: Item) -> str:
    code = item.text("unitcode")
    return item.text("unittext") or _UNIT_CODES.get(code.upper(), "" if code.isupper() else code)


class PrintedPairs:
    """Finds the pair in which a page prints what its markup says."""

    def __init__(self, pairs: Iterable[tuple[int, str, str]]) -> None:
        """Take the index, name and value of each pair, the likeliest first."""
        self._by_name: dict[tuple[str, ...], list[tuple[int, str]]] = {}
        self._by_value: dict[tuple[str, ...], tuple[int, str]] = {}
        for index, name, value in pairs:
            self._by_name.setdefault(find_name_key(name), []).append((index, value))
            self._by_value.setdefault(stems(value), (index, name))

    def find_all(self, properties: Sequence[tuple[str, str]]) -> list[int]:
        """Return for each property the index of the pair that prints it, or -1."""
        keys = Counter(find_name_key(name) for name in dict(properties))
        return [self._find(name, value, keys) for name, value in properties]

    def _find(self, name: str, value: str, keys: Counter[tuple[str, ...]]) -> int:
        """Find the pair with this name, in any language, and if possible with this value.

        An equal value alone proves little, as a table may be as high as it is wide. It counts only for the rarer
        properties of schema.org, whose translations are not known, and if the row's name has no other known meaning.
        """
        if rows := self._by_name.get(find_name_key(name), [])[:_MAX_NAMESAKES]:
            fallback = rows[0][0] if keys[find_name_key(name)] == 1 else -1  # "Fat (g)" and "Fat (%)" share a key
            return next((index for index, printed in rows if stems(printed) == stems(value)), fallback)
        if name not in _PROPERTIES.values() or find_property(name):
            return -1
        index, printed_name = self._by_value.get(stems(value), (-1, ""))
        key = find_name_key(printed_name)
        is_other = key in keys or key in _PROPERTY_KEYS or find_property(printed_name)
        is_telling = len(value) >= _MIN_TELLING_CHARACTERS or not set(key).isdisjoint(find_name_key(name))
        return index if is_telling and not is_other else -1
