"""Splits a paper's record into a record of the paper itself and one for each author.

Each author's mention keeps, as context for matching, the paper's id, up to 30 co-authors, and the owner of any web page
that lists the paper.
"""

from collections.abc import Iterator

from ecrf.database.matching.schema import CONTEXT
from ecrf.datatypes import Record
from ecrf.formats.items import name_parts
from ecrf.schemas.person_matchers import score_owner_name
from ecrf.text.names import is_organisation

# Maps the keys of an author's details on a first page to the person's attributes.
_AUTHOR_DETAILS = {
    **{key: key for key in ("affiliation", "address", "email", "phone", "fax")},
    **{"degree": "education", "url": "url"},
}
_PAGE_LEVEL_KEYS = ("affiliation", "email")  # lists for the whole page, which CSL has no key for
_OWNER_KEYS = ("name", "affiliation", "email", "phone", "url")  # copied from a page's owner to their author mention
_MAX_COAUTHORS = 30  # so that a collaboration's paper takes linear space


def make_paper_record(record: Record) -> Record:
    """Return a first page's record as a plain CSL item.

    The authors keep only their names, and the page's lists of affiliations and e-mail addresses move under `custom`.
    """
    item = {key: value for key, value in record.items() if key not in _PAGE_LEVEL_KEYS}
    if item.get("type") == "article":  # A first page that names no venue does not show the paper to be unpublished.
        del item["type"]
    if "author" in record:
        item["author"] = [{key: name[key] for key in name if key not in _AUTHOR_DETAILS} for name in record["author"]]
    if lists := {key: record[key] for key in _PAGE_LEVEL_KEYS if key in record}:
        item["custom"] = record.get("custom", {}) | lists
    return item


def iter_author_records(record: Record, paper: int) -> Iterator[Record]:
    """Yield a person's record for each author, in order, skipping organisations. `paper` is the paper's id."""
    named = [(_format_name(author), author) for author in record.get("author", ())]
    people = [(name, author) for name, author in named if name and not ("literal" in author and is_organisation(name))]
    names = [name for name, _ in people[: _MAX_COAUTHORS + 1]]
    for name, author in people:
        context: Record = {"paper": paper}
        if coauthors := [other for other in names if other != name]:
            context["coauthor"] = coauthors
        details = {attribute: author[key] for key, attribute in _AUTHOR_DETAILS.items() if author.get(key)}
        yield {"name": [name], **details, CONTEXT: context}


def iter_listed_author_records(
    record: Record, paper: int, profile: Record, owner: int | None
) -> Iterator[tuple[Record, bool]]:
    """Yield each author of a paper that a person's page lists, and whether that author is the page's owner.

    `profile` and `owner` are the owner's record and id. The owner's mention takes the name and contact details from the
    profile.
    """
    people = list(iter_author_records(record, paper))
    owner_place = _find_owner(people, profile)
    for place, person in enumerate(people):
        if place == owner_place:
            person |= {key: profile[key] for key in _OWNER_KEYS if key in profile}
        elif owner is not None:
            person[CONTEXT]["page"] = owner
        yield person, place == owner_place


def _find_owner(people: list[Record], profile: Record) -> int | None:
    """Return the position of the author whose name best fits the owner's, or None if none fits or two tie."""
    scores = [score_owner_name(profile.get("name", []), person["name"][0]) for person in people]
    best = max(scores, default=0)
    return scores.index(best) if best and scores.count(best) == 1 else None


def _format_name(author: Record) -> str:
    family, given, suffix = name_parts(author)
    return " ".join(filter(None, (given, family, suffix)))
