"""The header model's weights for database evidence, learnt against a simulated library of the headers' own papers.

As for citations, a narrow CRF learns text and evidence together and only its weights for the evidence are kept, so the
model stays as it was wherever no database is attached.
"""

from collections.abc import Iterable, Sequence
from random import Random

import numpy as np

from ecrf.crf import Chain, train_chain
from ecrf.database.mentions import Mention
from ecrf.database.store import Store
from ecrf.extraction.features import Featuriser
from ecrf.extraction.lexicon import Lexicon
from ecrf.extraction.training import encode
from ecrf.kinds.citation.schema import PAPER
from ecrf.kinds.header.kind import HEADER
from ecrf.mending import mend
from ecrf.names import split_names
from ecrf.results import Example, Record

# The matching record's title and names, and whole values such as a known name. Counts of single words are left out:
# a library holds titles and no abstracts, so they would take any sentence on its subject for a title.
EVIDENCE_WINDOWS = (
    *("db_key db_trust", "db_side db_trust", "db_marks db_side", "db_marks db_marks[-1]", "db_marks db_marks[1]"),
    "db_value db_value_edge",
)


def catalogue_record(title: str, authors: Iterable[str]) -> Record:
    return {"type": "article", "title": title, "author": [name for one in authors for name in split_names(one)]}


def library_of(records: Iterable[Record]) -> Store:
    store = Store(":memory:")
    store.add(PAPER, [Mention(record, "library", str(number), False) for number, record in enumerate(records)])
    return store


def evidence_weights(examples: Sequence[Example], beside: Sequence[str], lexicon: Lexicon) -> Chain:
    """A chain with no transitions and no weights but those of the evidence, as learnt beside some other windows."""
    random, records = Random(0), []
    for example in examples:
        titles, authors = (
            [mend(example.text[span.start : span.end]) for span in example.spans if span.label == label]
            for label in ("title", "author")
        )
        if titles and random.random() < 0.6:
            records.append(catalogue_record(" ".join(titles), authors))
    store, views = library_of(records), ["whole"] * len(examples)
    windows = (*EVIDENCE_WINDOWS, *beside)
    data = encode(HEADER, Featuriser(HEADER.features, windows, lexicon), examples, 0.0, None, store, views)
    states, ids = np.unique(data.states, return_inverse=True)
    chain = train_chain(data.sequences, ids, states.tolist(), c2=0.5, max_iterations=50, min_count=5, all_states=True)
    keys, label_ids, weights = chain.to_weights()
    # A library knows titles and names, and so says nothing of the other labels.
    known = np.array([state[2:] in ("title", "author") for state in chain.labels])[label_ids]
    weights = weights * known * np.isin(keys, data.sequences.keys.reshape(-1, len(windows))[:, : len(EVIDENCE_WINDOWS)])
    return Chain.from_weights(chain.labels, keys, label_ids, weights, np.zeros_like(chain.transitions))
