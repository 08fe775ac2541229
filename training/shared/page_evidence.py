"""Weights for database evidence alone, to add to a model of pages.

A narrow CRF learns text and evidence together and only its weights for the evidence are kept, so the model stays as it
was wherever no database is attached.
"""

from collections.abc import Collection, Sequence

import numpy as np

from ecrf.crf import Chain, train_chain
from ecrf.database.store import Store
from ecrf.datatypes import Example
from ecrf.extraction.features.templates import Featuriser
from ecrf.extraction.kind import KindSpec
from ecrf.extraction.training import encode


def evidence_chain(
    kind: KindSpec,
    examples: Sequence[Example],
    store: Store,
    featuriser: Featuriser,
    evidence: Sequence[str],
    labels: Collection[str],
    **settings: float,
) -> Chain:
    """A chain with no transitions, and no weights but those of the `evidence` windows for `labels`."""
    data = encode(kind, featuriser, examples, 0.0, None, store, ["whole"] * len(examples))
    states, ids = np.unique(data.states, return_inverse=True)
    chain = train_chain(data.sequences, ids, states.tolist(), all_states=True, **settings)
    keys, label_ids, weights = chain.to_weights()
    by_window = data.sequences.keys.reshape(-1, len(featuriser.windows))
    of_evidence = np.isin(keys, by_window[:, list(map(featuriser.windows.index, evidence))])
    of_labels = np.array([state[2:] in labels for state in chain.labels])[label_ids]
    kept = weights * of_evidence * of_labels
    return Chain.from_weights(chain.labels, keys, label_ids, kept, np.zeros_like(chain.transitions))
