"""The shipped kinds of object, and how each kind of block is kept in a database."""

from ecrf.database.filing import Filing, Parts
from ecrf.database.links import Relation
from ecrf.kinds.citation.schema import PAPER
from ecrf.kinds.person.authors import authors_of, without_people
from ecrf.kinds.person.schema import PERSON
from ecrf.results import Record

# These belong to the list that cites a work, not to the work.
_OF_THE_LIST = ("citation-number", "year-suffix")


def _cited_work(record: Record) -> Record:
    return {key: value for key, value in record.items() if key not in _OF_THE_LIST}


SCHEMAS = {"paper": PAPER, "papers": PAPER, "person": PERSON, "people": PERSON, "persons": PERSON}
FILINGS = {
    "citation": Filing(schema=PAPER, kept=_cited_work, document_kind="header", listing=Relation("cites", "cited by")),
    "header": Filing(
        schema=PAPER,
        kept=without_people,
        parts=(Parts(relation=Relation("authors", "wrote"), schema=PERSON, records=authors_of),),
    ),
}
