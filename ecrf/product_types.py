"""The plain data about products that passes between the layers and reaches users: mined features, and catalogues."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, overload

from ecrf.plain import copy_plain, drop_empty

if TYPE_CHECKING:
    from ecrf import dict_types as dicts

# The attributes that JSON Lines hold.
_OFFER_KEYS = ("source", "sku", "gtin", "price", "currency", "availability")
_FEATURE_KEYS = ("attribute", "name", "value", "number", "unit", "important", "sources", "disagreements")

# Mining


@dataclass(frozen=True, slots=True, kw_only=True)
class MinedTuple:
    """A (feature, value) pair that one page states."""

    source: str  # the path as it was given
    feature: str | None  # the name as printed, without its colon; None if the page prints none, as in "12.1 MP"
    value: str
    attribute: str  # shared by the tuples about one feature, on all pages
    confidence: float
    important: bool
    section: str | None = None  # the heading of its part of the data sheet, such as "Battery"
    role: str = "pair"  # "pair" for a name printed with its value; else where it was cut from: "title" or "bullet"


@dataclass(frozen=True, slots=True, kw_only=True)
class Feature:
    """The tuples of all pages that share an attribute."""

    attribute: str
    name: str | None  # the name that most pages print
    values: dict[str, tuple[str, ...]]  # by source, for the pages that state it
    important: bool
    importance: float  # the probability that it is important
    reason: str | None  # why it is important, such as "in the title on 2 pages; stated on 3 of 3 pages"
    disagreement: bool  # whether two pages give values that cannot both be right
    value: str = ""  # the value that most sources agree on, as one of them prints it
    number: float | None = None  # of that value, if it is an amount
    unit: str | None = None  # of that number, as a usual symbol such as "mm"


@dataclass(frozen=True, slots=True, kw_only=True)
class Mined:
    """The features of one product."""

    tuples: dict[str, tuple[MinedTuple, ...]]  # by source, in reading order; every page that was mined has an entry
    features: tuple[Feature, ...]  # the important ones first
    titles: dict[str, str]  # by source; empty if a page has none
    failures: dict[str, str]  # by source, the one-line message for each page that could not be read
    duplicates: dict[str, str]  # a page that repeats an earlier one, and that one's source
    converged: bool

    def to_dict(self) -> "dicts.MinedDict":
        """Return its attributes as plain JSON data, in which `tuples` is the list of its lines of JSON Lines."""
        names = {feature.attribute: feature.name for feature in self.features}
        tuples = [asdict(each) | {"name": names.get(each.attribute)} for page in self.tuples.values() for each in page]
        return {
            "tuples": copy_plain(tuples),
            "features": copy_plain(list(map(asdict, self.features))),
            "titles": dict(self.titles),
            "failures": dict(self.failures),
            "duplicates": dict(self.duplicates),
            "converged": self.converged,
        }


# Catalogues


@dataclass(frozen=True, slots=True, kw_only=True)
class Offer:
    """What one page offers. A field that the page does not state is None."""

    source: str  # a file's path as it was given, or the address of a page in a WARC file
    name: str | None = None  # the product's name as this page prints it
    sku: str | None = None
    gtin: str | None = None
    price: str | None = None  # a decimal, such as "1299.90"
    currency: str | None = None  # ISO 4217
    availability: str | None = None  # schema.org's word, such as "InStock"


@dataclass(frozen=True, slots=True, kw_only=True)
class ProductFeature:
    """One attribute of a product, with the value that its pages agree on."""

    attribute: str  # the same for every product of a catalogue, and so is `name`
    name: str
    value: str
    number: float | None = None  # of the value, if it is an amount
    unit: str | None = None  # of that number, as a usual symbol such as "mm"
    important: bool = False
    sources: tuple[str, ...] = ()  # the pages that state the attribute
    disagreements: dict[str, str] = field(default_factory=dict)  # by source, each value that contradicts the agreed one


@dataclass(frozen=True, slots=True, kw_only=True)
class Product:
    """One product, as all of its pages describe it."""

    id: int  # stable in a database
    record: dict[str, str]  # those of "name", "brand" and "mpn" that a page states
    offers: tuple[Offer, ...]  # one for each page
    features: tuple[ProductFeature, ...]  # the important ones first

    def to_dict(self) -> "dicts.ProductDict":
        """Return its line of JSON Lines as plain data. Empty keys are left out."""
        row: dicts.ProductDict = {"product": self.id}
        if record := drop_empty(self.record):
            row["record"] = record
        if self.offers:
            row["offers"] = [drop_empty({key: getattr(each, key) for key in _OFFER_KEYS}) for each in self.offers]
        if self.features:
            row["features"] = [drop_empty({key: getattr(each, key) for key in _FEATURE_KEYS}) for each in self.features]
        return row


@dataclass(frozen=True, slots=True, kw_only=True)
class Catalogue(Sequence[Product]):
    """The products of a crawl, as a sequence, and what became of the pages that gave none."""

    products: tuple[Product, ...]
    skipped: tuple[str, ...] = ()  # the pages that show no single product, such as listings
    failures: dict[str, str] = field(default_factory=dict)  # by source, the one-line message for what could not be read

    @overload
    def __getitem__(self, index: int) -> Product: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Product]: ...
    def __getitem__(self, index: int | slice) -> Product | Sequence[Product]:
        return self.products[index]

    def __iter__(self) -> Iterator[Product]:
        return iter(self.products)

    def __len__(self) -> int:
        return len(self.products)

    def to_dict(self) -> "dicts.CatalogueDict":
        """Return its attributes as plain JSON data, with each product as its line of JSON Lines."""
        products = [product.to_dict() for product in self.products]
        return {"products": products, "skipped": list(self.skipped), "failures": dict(self.failures)}
