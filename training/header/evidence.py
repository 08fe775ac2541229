"""The header model's weights for database evidence, learnt against a simulated library of the headers' own papers."""

from collections.abc import Iterable, Sequence
from random import Random

from ecrf.crf import Chain
from ecrf.database.mentions import Mention
from ecrf.database.store import Store
from ecrf.datatypes import Example, Record
from ecrf.extraction.features.lexicon import Lexicon
from ecrf.extraction.features.templates import Featuriser
from ecrf.kinds.header.kind import HEADER
from ecrf.schemas.paper import PAPER
from ecrf.text.names import split_names
from ecrf.text.typography import mend
from training.shared.page_evidence import evidence_chain

# The matching record's title and names, and whole values such as a known name. Counts of single words are left out:
# a library holds titles and no abstracts, so they would take any sentence on its subject for a title.
EVIDENCE_WINDOWS = (
    *("db_key db_trust", "db_side db_trust", "db_marks db_side", "db_marks db_marks[-1]", "db_marks db_marks[1]"),
    "db_value db_value_edge",
)
_IN_A_LIBRARY = ("title", "author")
_SETTINGS = {"c2": 0.5, "max_iterations": 50, "min_count": 5}


def catalogue_record(title: str, authors: Iterable[str]) -> Record:
    return {"type": "article", "title": title, "author": [name for one in authors for name in split_names(one)]}


def library_of(records: Iterable[Record]) -> Store:
    store = Store(":memory:")
    store.add(PAPER, [Mention(record, "library", str(number), False) for number, record in enumerate(records)])
    return store


def evidence_weights(examples: Sequence[Example], beside: Sequence[str], lexicon: Lexicon) -> Chain:
    """As learnt beside some windows of the text."""
    random, records = Random(0), []
    for example in examples:
        titles, authors = (
            [mend(example.text[span.start : span.end]) for span in example.spans if span.label == label]
            for label in _IN_A_LIBRARY
        )
        if titles and random.random() < 0.6:
            records.append(catalogue_record(" ".join(titles), authors))
    featuriser = Featuriser(HEADER.features, (*EVIDENCE_WINDOWS, *beside), lexicon)
    return evidence_chain(
        HEADER, examples, library_of(records), featuriser, EVIDENCE_WINDOWS, _IN_A_LIBRARY, **_SETTINGS
    )
