"""The header model's weights for database evidence, learnt against a simulated library of the headers' own papers.

As for citations, a narrow CRF learns text and evidence together and only its weights for the evidence are kept, so the
model stays as it was wherever no database is attached.
"""

from collections.abc import Iterable, Sequence
from random import Random

import numpy as np

from ecrf.crf import Chain
from ecrf.database.mentions import Mention
from ecrf.database.store import Store
from ecrf.extraction.features import Featuriser
from ecrf.extraction.lexicon import Lexicon
from ecrf.extraction.training import Settings, encode, fit
from ecrf.kinds.citation.schema import PAPER
from ecrf.kinds.header.kind import HEADER
from ecrf.mending import mend
from ecrf.names import split_names
from ecrf.results import Example, Record
from training.ensemble import seeing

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
    kind = seeing(HEADER, (*beside, *EVIDENCE_WINDOWS))
    chain = fit(
        kind, examples, lexicon, Settings(c2=1.0, max_iterations=50, min_count=5), store=store, views=views
    ).chain
    used = encode(kind, Featuriser(kind.features, EVIDENCE_WINDOWS, lexicon), examples, 0.0, None, store, views)
    keys, label_ids, weights = chain.to_weights()
    weights = weights * np.isin(keys, used.sequences.keys)
    return Chain.from_weights(chain.labels, keys, label_ids, weights, np.zeros_like(chain.transitions))
