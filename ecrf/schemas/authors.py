"""What a header's record says of its paper, and what it or a homepage's publication says of each author."""

from collections.abc import Iterator

from ecrf.database.matching.schema import CONTEXT
from ecrf.datatypes import Record
from ecrf.formats.items import name_parts
from ecrf.schemas.person_matchers import owner_fit
from ecrf.text.names import is_organisation

# An author's lists in a header, and the person's attributes that they fill.
_DETAILS = {
    **{key: key for key in ("affiliation", "address", "email", "phone", "fax")},
    **{"degree": "education", "url": "url"},
}
_OF_THE_PAGE = ("affiliation", "email")
_IDENTIFYING = ("name", "affiliation", "email", "phone", "url")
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


def listed_authors(record: Record, paper: int, profile: Record, owner: int | None) -> Iterator[tuple[Record, bool]]:
    """The authors of a publication on a homepage, and whether each is the owner, who takes the profile's details."""
    people = list(authors_of(record, paper))
    own = _place_of_owner(people, profile)
    for place, person in enumerate(people):
        if place == own:
            person |= {key: profile[key] for key in _IDENTIFYING if key in profile}
        elif owner is not None:
            person[CONTEXT]["page"] = owner
        yield person, place == own


def _place_of_owner(people: list[Record], profile: Record) -> int | None:
    """The one author whose name fits best. Two that fit alike tell nothing."""
    fits = [owner_fit(profile.get("name", []), person["name"][0]) for person in people]
    best = max(fits, default=0)
    return fits.index(best) if best and fits.count(best) == 1 else None


def _printed(author: Record) -> str:
    family, given, suffix = name_parts(author)
    return " ".join(filter(None, (given, family, suffix)))
