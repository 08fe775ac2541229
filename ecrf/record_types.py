"""The types of records, for type checkers and for JSON schemas.

Any key of a record may be absent, since empty keys are left out.

The rest of the library imports this module only for the type checker, so it costs no start-up time. Pydantic on
Python 3.11 takes only the `TypedDict` of typing_extensions. It installs that package, so these types use it where it
is present, and ecrf need not depend on it.
"""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from typing_extensions import TypedDict as TypedDict
    from typing_extensions import TypeVar

    RecordT = TypeVar("RecordT", default=Any)
else:
    from typing import TypeVar

    try:
        from typing_extensions import TypedDict
    except ImportError:
        from typing import TypedDict

    RecordT = TypeVar("RecordT")


class Name(TypedDict, total=False):
    """A person's name in parts, or a `literal` one such as an organisation's."""

    family: str
    given: str
    suffix: str
    literal: str


class Author(Name, total=False):
    """A name on a title page, with what the page tells of that author."""

    affiliation: list[str]
    email: list[str]
    address: list[str]
    phone: list[str]
    fax: list[str]
    url: list[str]
    degree: list[str]


# `date-parts` holds [year, month, day], or the start of that. A range has two such lists.
Date = TypedDict("Date", {"date-parts": list[list[int]], "season": int | str, "literal": str}, total=False)

# The variables of CSL 1.0.2, apart from `author`.
_Variables = TypedDict(
    "_Variables",
    {
        "type": str, "abstract": str, "annote": str, "archive": str, "archive-place": str, "archive_collection": str,
        "archive_location": str, "authority": str, "call-number": str, "chapter-number": str, "citation-key": str,
        "citation-label": str, "citation-number": str, "collection-number": str, "collection-title": str,
        "container-title": str, "container-title-short": str, "dimensions": str, "division": str, "DOI": str,
        "edition": str, "event-place": str, "event-title": str, "genre": str, "ISBN": str, "ISSN": str, "issue": str,
        "jurisdiction": str, "keyword": str, "language": str, "license": str, "locator": str, "medium": str,
        "note": str, "number": str, "number-of-pages": str, "number-of-volumes": str, "original-publisher": str,
        "original-publisher-place": str, "original-title": str, "page": str, "page-first": str, "part-number": str,
        "part-title": str, "PMCID": str, "PMID": str, "printing-number": str, "publisher": str, "publisher-place": str,
        "references": str, "reviewed-genre": str, "reviewed-title": str, "scale": str, "section": str, "source": str,
        "status": str, "supplement-number": str, "title": str, "title-short": str, "URL": str, "version": str,
        "volume": str, "volume-title": str, "volume-title-short": str, "year-suffix": str,
        "chair": list[Name], "collection-editor": list[Name], "compiler": list[Name], "composer": list[Name],
        "container-author": list[Name], "contributor": list[Name], "curator": list[Name], "director": list[Name],
        "editor": list[Name], "editorial-director": list[Name], "executive-producer": list[Name], "guest": list[Name],
        "host": list[Name], "illustrator": list[Name], "interviewer": list[Name], "narrator": list[Name],
        "organizer": list[Name], "original-author": list[Name], "performer": list[Name], "producer": list[Name],
        "recipient": list[Name], "reviewed-author": list[Name], "script-writer": list[Name],
        "series-creator": list[Name], "translator": list[Name],
        "accessed": Date, "available-date": Date, "event-date": Date, "issued": Date, "original-date": Date,
        "submitted": Date,
        "custom": dict[str, str | list[str]],
    },
    total=False,
)  # fmt: skip


class CslItem(_Variables, total=False):
    """A work as CSL-JSON: the record of a citation or of an imported entry."""

    author: list[Name]


class HeaderRecord(_Variables, total=False):
    """The record of a paper's header: a CSL item with the details of its authors."""

    author: list[Author]
    affiliation: list[str]
    email: list[str]


class PersonRecord(TypedDict, total=False):
    """The record of a homepage, or of a stored person."""

    name: list[str]
    designation: list[str]
    affiliation: list[str]
    address: list[str]
    email: list[str]
    phone: list[str]
    fax: list[str]
    office: list[str]
    education: list[str]
    secretary: list[str]
    url: list[str]


class OfferRecord(TypedDict, total=False):
    """The record of a shop's page. The price is a decimal, and the currency an ISO 4217 code."""

    name: str
    brand: str
    sku: str
    gtin: str
    mpn: str
    price: str
    currency: str
    availability: str


class ProductRecord(TypedDict, total=False):
    """The record of a catalogue's product."""

    name: str
    brand: str
    mpn: str
