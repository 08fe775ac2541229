"""The homepage model's weights for database evidence, learnt against a simulated database of the pages' owners.

A narrow CRF learns text and evidence together and only its weights for the evidence are kept, so the model stays as it
was wherever no database is attached.
"""

from collections.abc import Sequence
from random import Random

import numpy as np

from ecrf.crf import Chain, train_chain
from ecrf.database.mentions import Mention
from ecrf.database.store import Store
from ecrf.extraction.examples import block_of
from ecrf.extraction.features import Featuriser
from ecrf.extraction.lexicon import Lexicon
from ecrf.extraction.training import encode
from ecrf.kinds.homepage.kind import HOMEPAGE
from ecrf.kinds.person.schema import PERSON
from ecrf.results import Example
from training.homepage_facts import Invent

EVIDENCE_WINDOWS = ("db_key", "db_key db_trust", "db_pair", "db_pair[1] db_leads", "db_marks", "db_value db_value_edge")
_BESIDE = (
    *("", "shape", "kind", "gap_before", "gap_after", "chunk_sort chunk_edge", "echo early", "marked_up", "resembles"),
    *("tense topic", "line_number", "section", "rank early", "line_sort line_edge", "told form"),
)
_FROM_PAPERS = ("name", "affiliation", "email")  # what a header tells of an author
_KNOWN_SHARE = 0.5
_OTHERS = 400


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
    """A chain with no transitions and no weights but those of the evidence."""
    windows, store = (*EVIDENCE_WINDOWS, *_BESIDE), database_of(examples, Random(0))
    featuriser = Featuriser(HOMEPAGE.features, windows, lexicon)
    data = encode(HOMEPAGE, featuriser, examples, 0.0, None, store, ["whole"] * len(examples))
    states, ids = np.unique(data.states, return_inverse=True)
    chain = train_chain(data.sequences, ids, states.tolist(), c2=2.0, max_iterations=60, min_count=3, all_states=True)
    keys, label_ids, weights = chain.to_weights()
    of_evidence = data.sequences.keys.reshape(-1, len(windows))[:, : len(EVIDENCE_WINDOWS)]
    weights = weights * np.isin(keys, of_evidence) * np.array([s[2:] in _FROM_PAPERS for s in chain.labels])[label_ids]
    return Chain.from_weights(chain.labels, keys, label_ids, weights, np.zeros_like(chain.transitions))
