"""The header model's weights for database evidence, learnt against a simulated library of the headers' own papers."""

from collections.abc import Iterable, Sequence
from random import Random

from ecrf.crf import Chain
from ecrf.database.store import Store
from ecrf.datatypes import Example, Record
from ecrf.extraction.features.lexicon import Lexicon
from ecrf.kinds.header.kind import HEADER
from ecrf.object_types import Mention
from ecrf.schemas.paper import PAPER
from ecrf.text.names import split_names
from ecrf.text.typography import mend
from training.shared.evidence import build_store, fit_page_evidence

# The matching record's title and names, and whole values such as a known name. Counts of single words are left out:
# a library holds titles and no abstracts, so they would take any sentence on its subject for a title.
EVIDENCE_WINDOWS = (
    *("db_key db_trust", "db_side db_trust", "db_marks db_side", "db_marks db_marks[-1]", "db_marks db_marks[1]"),
    "db_value db_value_edge",
)
_LIBRARY_LABELS = ("title", "author")
_SETTINGS = {"c2": 0.5, "max_iterations": 50, "min_count": 5}


def catalogue_record(title: str, authors: Iterable[str]) -> Record:
    """Return the record that a library would hold for a paper."""
    return {"type": "article", "title": title, "author": [name for text in authors for name in split_names(text)]}


def build_library(records: Iterable[Record]) -> Store:
    """Return an in-memory store of these papers."""
    return build_store(PAPER, [Mention(record, "library", str(number), False) for number, record in enumerate(records)])


def fit_evidence(examples: Sequence[Example], text_windows: Sequence[str], lexicon: Lexicon) -> Chain:
    """Learn the evidence weights, beside `text_windows`, against a library that holds 60% of the examples' papers."""
    random, records = Random(0), []
    for example in examples:
        titles, authors = (
            [mend(example.text[span.start : span.end]) for span in example.spans if span.label == label]
            for label in _LIBRARY_LABELS
        )
        if titles and random.random() < 0.6:
            records.append(catalogue_record(" ".join(titles), authors))
    return fit_page_evidence(
        HEADER,
        examples,
        build_library(records),
        lexicon,
        evidence_windows=EVIDENCE_WINDOWS,
        text_windows=text_windows,
        labels=_LIBRARY_LABELS,
        **_SETTINGS,
    )
