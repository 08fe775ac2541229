"""The homepage model's weights for database evidence, learnt against a simulated database of the pages' owners."""

from collections.abc import Sequence
from random import Random

from ecrf.crf import Chain
from ecrf.database.mentions import Mention
from ecrf.database.store import Store
from ecrf.datatypes import Example
from ecrf.extraction.examples import block_of
from ecrf.extraction.features.lexicon import Lexicon
from ecrf.extraction.features.templates import Featuriser
from ecrf.kinds.homepage.kind import HOMEPAGE
from ecrf.schemas.person import PERSON
from training.homepage.facts import Invent
from training.shared.page_evidence import evidence_chain

EVIDENCE_WINDOWS = ("db_key", "db_key db_trust", "db_pair", "db_pair[1] db_leads", "db_marks", "db_value db_value_edge")
_BESIDE = (
    *("", "shape", "kind", "gap_before", "gap_after", "chunk_sort chunk_edge", "echo early", "marked_up", "resembles"),
    *("tense topic", "line_number", "section", "rank early", "line_sort line_edge", "told form"),
)
_FROM_PAPERS = ("name", "affiliation", "email")  # what a header tells of an author
_KNOWN_SHARE = 0.5
_OTHERS = 400
_SETTINGS = {"c2": 2.0, "max_iterations": 60, "min_count": 3}


def database_of(examples: Sequence[Example], random: Random) -> Store:
    """Half of the owners, as their papers describe them, and other people, whom the pages may name too."""
    mentions = []
    for number, example in enumerate(examples):
        record = HOMEPAGE.build_record(block_of(example), [span for span in example.spans if span[0] in _FROM_PAPERS])
        if "name" in record and random.random() < _KNOWN_SHARE:
            mentions.append(Mention(record, "papers", str(number), False))
    others = ({"name": [Invent(random).name()]} for _ in range(_OTHERS))
    mentions += [Mention(record, "co-authors", str(number), False) for number, record in enumerate(others)]
    store = Store(":memory:")
    store.add(PERSON, mentions)
    return store


def evidence_weights(examples: Sequence[Example], lexicon: Lexicon) -> Chain:
    featuriser = Featuriser(HOMEPAGE.features, (*EVIDENCE_WINDOWS, *_BESIDE), lexicon)
    store = database_of(examples, Random(0))
    return evidence_chain(HOMEPAGE, examples, store, featuriser, EVIDENCE_WINDOWS, _FROM_PAPERS, **_SETTINGS)
