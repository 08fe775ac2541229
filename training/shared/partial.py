"""Learning from pages whose labels are known only in part, and keeping rare words out of the model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from ecrf.crf import Chain, Sequences, train_chain
from ecrf.datatypes import Example
from ecrf.extraction.examples import lay_out
from ecrf.extraction.features.templates import Featuriser
from ecrf.extraction.kind import KindSpec
from ecrf.extraction.states import states_of

LEAST_DOCUMENTS, LEAST_SOURCES = 5, 3  # that a word's feature must occur in


class Page(Protocol):
    example: Example
    source: str
    unknown: Sequence[tuple[int, int]]  # the stretches of its text whose labels are not known


@dataclass(frozen=True)
class Encoded:
    """N elements of some pages."""

    keys: np.ndarray  # [N, windows]
    states: np.ndarray  # [N]
    page: np.ndarray  # [N]
    known: np.ndarray  # [N]: whether the element's label is known


def encode(kind: KindSpec, pages: Sequence[Page], featuriser: Featuriser) -> Encoded:
    elements, fields = lay_out(kind, [page.example for page in pages])
    columns = featuriser.add_context(elements, featuriser.template_columns(elements))
    keys = featuriser.sequences(elements, columns).keys.reshape(len(elements.texts), -1)
    lengths = np.diff(elements.starts).tolist()
    states = [state for own, length in zip(fields, lengths, strict=True) for state in states_of(own, length)]
    known = np.ones(len(states), bool)
    for number, page in enumerate(pages):
        own = slice(*elements.starts[number : number + 2])
        for start, end in page.unknown:
            known[own] &= (elements.begin[own] < start) | (elements.begin[own] >= end)
    return Encoded(keys, np.array(states), elements.block, known)


def common_keys(kind: KindSpec, pages: Sequence[Page], featuriser: Featuriser) -> np.ndarray:
    """The features that enough pages, from enough sources, have."""
    encoded = encode(kind, pages, featuriser)
    keys, ids = np.unique(encoded.keys, return_inverse=True)
    sources = np.unique([page.source for page in pages], return_inverse=True)[1]

    def spread(groups: np.ndarray) -> np.ndarray:
        pairs = np.unique(ids.reshape(encoded.keys.shape) * len(pages) + groups[:, None])
        return np.bincount(pairs // len(pages))

    return keys[(spread(encoded.page) >= LEAST_DOCUMENTS) & (spread(sources[encoded.page]) >= LEAST_SOURCES)]


def fit_known(encoded: Encoded, keys: np.ndarray, weights: Sequence[float], **settings: float) -> Chain:
    """Features see the whole page, but only its stretches of known labels are learnt, each as a sequence."""
    known, page = encoded.known, encoded.page
    opens = np.append(True, (page[1:] != page[:-1]) | ~known[:-1])[known]
    starts = np.append(np.flatnonzero(opens), len(opens))
    states, ids = np.unique(encoded.states[known], return_inverse=True)
    sequences = Sequences(starts, np.arange(len(opens) + 1) * keys.shape[1], keys[known])
    shares = np.array(weights)[page[known][opens]]
    return train_chain(sequences, ids, states.tolist(), all_states=True, sequence_weights=shares, **settings)
