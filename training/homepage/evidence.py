"""The homepage model's weights for database evidence, learnt against a simulated database of the pages' owners."""

from collections.abc import Sequence
from random import Random

from ecrf.crf import Chain
from ecrf.database.store import Store
from ecrf.datatypes import Example
from ecrf.extraction.examples import example_to_block
from ecrf.extraction.features.lexicon import Lexicon
from ecrf.kinds.homepage.kind import HOMEPAGE
from ecrf.object_types import Mention
from ecrf.schemas.person import PERSON
from training.homepage.facts import FactInventor
from training.shared.evidence import build_store, fit_page_evidence

EVIDENCE_WINDOWS = ("db_key", "db_key db_trust", "db_pair", "db_pair[1] db_leads", "db_marks", "db_value db_value_edge")
_TEXT_WINDOWS = (
    *("", "shape", "kind", "gap_before", "gap_after", "chunk_sort chunk_edge", "echo early", "marked_up", "resembles"),
    *("tense topic", "line_number", "section", "rank early", "line_sort line_edge", "told form"),
)
_HEADER_LABELS = ("name", "affiliation", "email")  # what a paper's header says about an author
_KNOWN_SHARE = 0.5
_OTHER_PEOPLE = 400
_SETTINGS = {"c2": 2.0, "max_iterations": 60, "min_count": 3}


def simulate_store(examples: Sequence[Example], random: Random) -> Store:
    """Return a store of half of the pages' owners, as their papers describe them, and of invented other people."""
    mentions = []
    for number, example in enumerate(examples):
        record = HOMEPAGE.build_record(
            example_to_block(example), [span for span in example.spans if span[0] in _HEADER_LABELS]
        )
        if "name" in record and random.random() < _KNOWN_SHARE:
            mentions.append(Mention(record, "papers", str(number), False))
    others = ({"name": [FactInventor(random).name()]} for _ in range(_OTHER_PEOPLE))
    mentions += [Mention(record, "co-authors", str(number), False) for number, record in enumerate(others)]
    return build_store(PERSON, mentions)


def fit_evidence(examples: Sequence[Example], lexicon: Lexicon) -> Chain:
    """Learn the evidence weights against a simulated store of the examples' owners."""
    store = simulate_store(examples, Random(0))
    return fit_page_evidence(
        HOMEPAGE,
        examples,
        store,
        lexicon,
        evidence_windows=EVIDENCE_WINDOWS,
        text_windows=_TEXT_WINDOWS,
        labels=_HEADER_LABELS,
        **_SETTINGS,
    )
