"""Reads the properties that a page's schema.org markup gives its product."""

import re
from collections.abc import Iterable, Iterator

from ecrf.document.html.structured import Item
from ecrf.limits import MAX_NAME_CHARACTERS, MAX_VALUE_CHARACTERS
from ecrf.mining.candidates.words import stems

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
_MIN_TELLING_CHARACTERS = 4  # a shorter value, such as "Yes" or "2", may be that of any feature


def read_properties(product: Item | None) -> list[tuple[str, str]]:
    """Return the names and values of a product's own properties, and then those of its `additionalProperty`."""
    if product is None:
        return []
    keys = _PROPERTIES.keys() - (() if _WORK_TYPES.intersection(product.types) else _REVIEW_PROPERTIES)
    rows = [(_PROPERTIES[key], _join(values)) for key, values in product.properties.items() if key in keys]
    rows += [
        (name, _join(_write_values(item)))
        for item in product.children("additionalproperty")
        if (name := (item.name or item.text("propertyid")).strip(" :")) and not _SHOP_KEY.search(name)
    ]
    rows = [(" ".join(name.split()), " ".join(value.split())) for name, value in rows]
    return [
        (name, value)
        for name, value in dict.fromkeys(rows)
        if len(name) <= MAX_NAME_CHARACTERS and len(value) <= MAX_VALUE_CHARACTERS and stems(name) and stems(value)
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
        self._by_name: dict[tuple[str, ...], int] = {}
        self._by_value: dict[tuple[str, ...], tuple[int, str]] = {}
        for index, name, value in pairs:
            self._by_name.setdefault(stems(name), index)
            self._by_value.setdefault(stems(value), (index, name))

    def find(self, name: str, value: str, names: set[tuple[str, ...]]) -> int:
        """Return the index of the pair with this name or, failing that, with this value; or -1.

        Markup may name a feature in another language than the page. `names` has the stems of all the markup's names,
        since a row that has one of them is not about this feature.
        """
        if (index := self._by_name.get(stems(name), -1)) >= 0:
            return index
        index, printed_name = self._by_value.get(stems(value), (-1, ""))
        is_telling = name in _PROPERTIES.values() or len(value) >= _MIN_TELLING_CHARACTERS
        is_akin = name in _PROPERTIES.values() or set(stems(name)) <= set(stems(printed_name))
        return index if is_telling and is_akin and stems(printed_name) not in names else -1
