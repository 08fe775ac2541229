"""The shipped kinds of object, and how each kind of block is kept in a database."""

from ecrf.database.relations import Relation
from ecrf.database.storage import ListedParts, Listing, Parts, StorageRule
from ecrf.datatypes import Record
from ecrf.schemas.authors import authors_of, listed_authors, without_people
from ecrf.schemas.paper import PAPER
from ecrf.schemas.person import PERSON

# These belong to the list that cites a work, not to the work.
_OF_THE_LIST = ("citation-number", "year-suffix")


def _cited_work(record: Record) -> Record:
    return {key: value for key, value in record.items() if key not in _OF_THE_LIST}


_AUTHORS = Relation("authors", "wrote")
_LISTINGS = {
    "header": Listing(sort="pdf", relation=Relation("cites", "cited by")),
    "homepage": Listing(
        sort="html",
        relation=Relation("lists", "listed by"),
        parts=ListedParts(relation=_AUTHORS, schema=PERSON, records=listed_authors),
    ),
}

SCHEMAS = {"paper": PAPER, "papers": PAPER, "person": PERSON, "people": PERSON, "persons": PERSON}
STORAGE_RULES = {
    "citation": StorageRule(schema=PAPER, kept=_cited_work, listings=_LISTINGS),
    "homepage": StorageRule(schema=PERSON),
    "header": StorageRule(
        schema=PAPER,
        kept=without_people,
        parts=(Parts(relation=_AUTHORS, schema=PERSON, records=authors_of),),
    ),
}
