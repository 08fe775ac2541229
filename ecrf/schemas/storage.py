"""The rules by which blocks become papers and people in a database. Each kind of block picks one."""

from ecrf.database.relations import CITES, Relation
from ecrf.database.storage import ListedParts, Listing, Parts, StorageRule
from ecrf.datatypes import Record
from ecrf.schemas.authors import iter_author_records, iter_listed_author_records, make_paper_record
from ecrf.schemas.paper import PAPER
from ecrf.schemas.person import PERSON

_AUTHORS = Relation("authors", "wrote")
_KEYS_OF_THE_LIST = ("citation-number", "year-suffix")  # They describe the list that cites a work, not the work.


def _drop_list_keys(record: Record) -> Record:
    return {key: value for key, value in record.items() if key not in _KEYS_OF_THE_LIST}


CITED_PAPER = StorageRule(schema=PAPER, make_record=_drop_list_keys)
PAPER_WITH_AUTHORS = StorageRule(
    schema=PAPER,
    make_record=make_paper_record,
    parts=(Parts(relation=_AUTHORS, schema=PERSON, make_records=iter_author_records),),
    describes_file=True,
)
PROFILE = StorageRule(schema=PERSON)

# How a cited paper is linked to the document that prints it.
CITED_BY_PAPER = Listing(document_types=("pdf", "docx", "odt", "rtf"), relation=CITES)
LISTED_BY_PERSON = Listing(
    document_types=("html",),
    relation=Relation("lists", "listed by"),
    parts=ListedParts(relation=_AUTHORS, schema=PERSON, make_records=iter_listed_author_records),
)
