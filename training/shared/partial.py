"""Training on pages whose labels are only partly known, and keeping rare words out of the model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from ecrf.crf import Chain, Sequences, train_chain
from ecrf.datatypes import Example
from ecrf.extraction.examples import tokenise_examples
from ecrf.extraction.features.templates import Featuriser
from ecrf.extraction.kind import KindSpec
from ecrf.extraction.states import fields_to_states

MIN_DOCUMENTS, MIN_SOURCES = 5, 3  # in which a word feature must occur


class PartlyLabelledPage(Protocol):
    """A training page. `source` names its publisher, institution or corpus."""

    example: Example
    source: str
    unknown: Sequence[tuple[int, int]]  # the stretches of its text whose labels are not known


@dataclass(frozen=True)
class EncodedPages:
    """The feature keys and states of the N elements of several pages."""

    keys: np.ndarray  # [N, windows]
    states: np.ndarray  # [N]
    page: np.ndarray  # [N]
    known: np.ndarray  # [N]: whether the element's label is known


def encode_pages(kind: KindSpec, pages: Sequence[PartlyLabelledPage], featuriser: Featuriser) -> EncodedPages:
    """Compute the feature keys and the state of every element of the pages."""
    elements, fields = tokenise_examples(kind, [page.example for page in pages])
    columns = featuriser.add_context(elements, featuriser.template_columns(elements))
    keys = featuriser.make_sequences(elements, columns).keys.reshape(len(elements.texts), -1)
    lengths = np.diff(elements.starts).tolist()
    states = [
        state
        for page_fields, length in zip(fields, lengths, strict=True)
        for state in fields_to_states(page_fields, length)
    ]
    known = np.ones(len(states), bool)
    for number, page in enumerate(pages):
        rows = slice(*elements.starts[number : number + 2])
        for start, end in page.unknown:
            known[rows] &= (elements.begin[rows] < start) | (elements.begin[rows] >= end)
    return EncodedPages(keys, np.array(states), elements.block, known)


def find_common_keys(kind: KindSpec, pages: Sequence[PartlyLabelledPage], featuriser: Featuriser) -> np.ndarray:
    """Return the feature keys that occur in at least MIN_DOCUMENTS pages from at least MIN_SOURCES sources."""
    encoded = encode_pages(kind, pages, featuriser)
    keys, ids = np.unique(encoded.keys, return_inverse=True)
    sources = np.unique([page.source for page in pages], return_inverse=True)[1]

    def count_groups(groups: np.ndarray) -> np.ndarray:
        pairs = np.unique(ids.reshape(encoded.keys.shape) * len(pages) + groups[:, None])
        return np.bincount(pairs // len(pages))

    return keys[(count_groups(encoded.page) >= MIN_DOCUMENTS) & (count_groups(sources[encoded.page]) >= MIN_SOURCES)]


def select_known(encoded: EncodedPages, keys: np.ndarray) -> tuple[Sequences, np.ndarray]:
    """Return a sequence for each unbroken stretch of elements whose labels are known, and the page of each.

    `keys` holds some or all of the columns of `encoded.keys`. The features were computed on whole pages, so they still
    see the text that is left out.
    """
    known, page = encoded.known, encoded.page
    is_first = np.append(True, (page[1:] != page[:-1]) | ~known[:-1])[known]
    starts = np.append(np.flatnonzero(is_first), len(is_first))
    return Sequences(starts, np.arange(len(is_first) + 1) * keys.shape[1], keys[known]), page[known][is_first]


def fit_known(encoded: EncodedPages, keys: np.ndarray, weights: Sequence[float], **settings: float) -> Chain:
    """Train a chain on the elements whose labels are known. `weights` has one weight for each page."""
    sequences, pages = select_known(encoded, keys)
    states, ids = np.unique(encoded.states[encoded.known], return_inverse=True)
    sequence_weights = np.array(weights)[pages]
    return train_chain(sequences, ids, states.tolist(), all_states=True, sequence_weights=sequence_weights, **settings)
