"""What a header's record says of its paper, and of each of its authors."""

from collections.abc import Iterator

from ecrf.database.schema import CONTEXT
from ecrf.formats.items import name_parts
from ecrf.names import is_organisation
from ecrf.results import Record

# An author's lists in a header, and the person's attributes that they fill.
_DETAILS = {
    **{key: key for key in ("affiliation", "address", "email", "phone", "fax")},
    **{"degree": "education", "url": "url"},
}
_OF_THE_PAGE = ("affiliation", "email")
_OPENING = 200  # characters of an abstract, by which two copies of a paper are known
_MOST_COAUTHORS = 30  # so that a collaboration's paper takes linear space


def without_people(record: Record) -> Record:
    """A CSL item: authors are only names, and the page's own lists are under `custom`."""
    item = {key: value for key, value in record.items() if key not in _OF_THE_PAGE}
    if item.get("type") == "article":  # A first page that names no venue does not show the paper to be unpublished.
        del item["type"]
    if abstract := record.get("abstract"):
        item[CONTEXT] = {"abstract": abstract[:_OPENING]}
    if "author" in record:
        item["author"] = [{key: name[key] for key in name if key not in _DETAILS} for name in record["author"]]
    if lists := {key: record[key] for key in _OF_THE_PAGE if key in record}:
        item["custom"] = record.get("custom", {}) | lists
    return item


def authors_of(record: Record, paper: int) -> Iterator[Record]:
    """A person's record for each author but the organisations, in order."""
    named = [(_printed(author), author) for author in record.get("author", ())]
    people = [(name, author) for name, author in named if name and not ("literal" in author and is_organisation(name))]
    names = [name for name, _ in people[: _MOST_COAUTHORS + 1]]
    for name, author in people:
        context: Record = {"paper": paper}
        if coauthors := [other for other in names if other != name]:
            context["coauthor"] = coauthors
        details = {attribute: author[key] for key, attribute in _DETAILS.items() if author.get(key)}
        yield {"name": [name], **details, CONTEXT: context}


def _printed(author: Record) -> str:
    family, given, suffix = name_parts(author)
    return " ".join(filter(None, (given, family, suffix)))
