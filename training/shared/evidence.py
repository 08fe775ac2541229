"""Weights for database evidence, to add to a model that was trained without a database.

A CRF with few text features learns text and evidence together, against a simulated database. Only its weights for the
evidence are kept and added to the model, so the model labels as before wherever no database is attached.
"""

from collections.abc import Collection, Iterable, Sequence

import numpy as np

from ecrf.crf import Chain, train_chain
from ecrf.database.matching.schema import Schema
from ecrf.database.store import Store
from ecrf.datatypes import Example
from ecrf.extraction.features.lexicon import Lexicon
from ecrf.extraction.features.templates import Featuriser
from ecrf.extraction.kind import KindSpec
from ecrf.extraction.model import Model
from ecrf.extraction.training import encode
from ecrf.object_types import Mention
from training.shared.ensemble import weighted_sum


def build_store(schema: Schema, mentions: Iterable[Mention]) -> Store:
    """Return an in-memory store that holds the mentions."""
    store = Store(":memory:")
    store.add(schema, mentions)
    return store


def fit_page_evidence(
    kind: KindSpec,
    examples: Sequence[Example],
    store: Store,
    lexicon: Lexicon,
    *,
    evidence_windows: Sequence[str],
    text_windows: Sequence[str],
    labels: Collection[str],
    **settings: float,
) -> Chain:
    """Train on both sets of windows, and return a chain with only the weights of `evidence_windows` for `labels`.

    Every example sees the whole store. `settings` go to `train_chain`.
    """
    featuriser = Featuriser(kind.features, (*evidence_windows, *text_windows), lexicon)
    data = encode(kind, featuriser, examples, 0.0, None, store, ["whole"] * len(examples))
    states, ids = np.unique(data.states, return_inverse=True)
    chain = train_chain(data.sequences, ids, states.tolist(), all_states=True, **settings)
    keys, label_ids, weights = chain.to_weights()
    by_window = data.sequences.keys.reshape(-1, len(featuriser.windows))
    is_evidence = np.isin(keys, by_window[:, : len(evidence_windows)])
    has_label = np.array([state[2:] in labels for state in chain.labels])[label_ids]
    kept = weights * is_evidence * has_label
    return Chain.from_weights(chain.labels, keys, label_ids, kept, np.zeros_like(chain.transitions))


def add_evidence_chains(model: Model, chains: Sequence[Chain], windows: Sequence[str], share: float = 1.0) -> Model:
    """Return the model with `share` times each chain added, and with the evidence `windows` after its own."""
    chain = weighted_sum([model.chain, *chains], [1.0] + [share] * len(chains))
    return Model(model.kind, chain, (*model.featuriser.windows, *windows), model.featuriser.lexicon)
