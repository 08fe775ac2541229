"""CRFs that know only a few labels, and their sum with the CRF that knows all.

Subtitles, translations and foreign bylines can only be learnt from many invented headers. A CRF of all the labels that
learns from those reads real abstracts and affiliations less well. A specialist takes every label but its own for
Outside, so it cannot change the choice among those others.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ecrf.crf import Chain
from ecrf.extraction.states import OUTSIDE
from ecrf.kinds.header.windows import TEXT_WINDOWS, TITLE_WINDOWS, WINDOWS, WORD_WINDOWS
from training.shared.ensemble import weighted_sum
from training.shared.partial import EncodedPages, fit_known


class Specialist(NamedTuple):
    """The labels that a CRF knows, the windows that it sees, and its share of the sum."""

    labels: tuple[str, ...]
    windows: Sequence[str]
    share: float


SPECIALISTS = (
    Specialist(("title", "translation", "author"), WINDOWS, 1.5),
    Specialist(("title", "translation", "author"), WORD_WINDOWS + TEXT_WINDOWS + TITLE_WINDOWS, 1.0),
    Specialist(("affiliation", "address"), WINDOWS, 1.0),
)
_SETTINGS = {"c1": 0.05, "c2": 0.3, "max_iterations": 100, "min_count": 5}
_TRANSLATION_STARTS = {"B-translation": "I-title", "S-translation": "E-title"}  # and the title's state for each


def fit_specialists(encoded: EncodedPages, weights: Sequence[float]) -> list[Chain]:
    """Train each of SPECIALISTS on pages that were encoded with WINDOWS. `weights` has one weight for each page."""
    states, ids = np.unique(encoded.states, return_inverse=True)
    chains = []
    for labels, windows, _ in SPECIALISTS:
        own = np.array([state if state[2:] in labels else OUTSIDE for state in states])
        keys = encoded.keys[:, list(map(WINDOWS.index, windows))]
        chains.append(fit_known(replace(encoded, states=own[ids]), keys, weights, **_SETTINGS))
    return chains


def sum_with_specialists(general: Chain, specialists: Sequence[Chain]) -> Chain:
    """Return one chain with the states of all."""
    states = sorted({state for chain in (general, *specialists) for state in chain.labels})
    chains = [_add_translation_states(general, states)]
    for chain in specialists:
        sources = [state if state in chain.labels else OUTSIDE for state in states]
        chains.append(_copy_states(chain, states, sources, _copy_transitions(chain, sources), relative_to=OUTSIDE))
    return weighted_sum(chains, [1.0, *(specialist.share for specialist in SPECIALISTS)])


def _add_translation_states(general: Chain, states: Sequence[str]) -> Chain:
    """Return the general chain, scoring a translation as the rest of the title before it.

    That chain has seen no translation. Scored as a second title, one would hardly ever be found.
    """
    titles = [state.replace("translation", "title") for state in states]
    transitions = _copy_transitions(general, titles)
    ends = np.isin(titles, ("E-title", "S-title"))
    starts = np.isin(states, list(_TRANSLATION_STARTS))
    transitions[np.ix_(ends, starts)] = _copy_transitions(general, ["I-title"])
    return _copy_states(general, states, list(map(_TRANSLATION_STARTS.get, states, titles)), transitions)


def _copy_transitions(chain: Chain, sources: Sequence[str]) -> np.ndarray:
    """Return the transitions among some of the chain's states, which may be repeated."""
    ids = list(map(chain.labels.index, sources))
    return chain.transitions[np.ix_(ids, ids)]


def _copy_states(
    chain: Chain, states: Sequence[str], sources: Sequence[str], transitions: np.ndarray, relative_to: str | None = None
) -> Chain:
    """Return a chain of `states`, each with the weights of its source among the chain's states.

    Taking the weights of the state `relative_to` from those of all changes no probability, and its copies take no room.
    """
    keys, label_ids, values = chain.to_weights()
    distinct, rows = np.unique(keys, return_inverse=True)
    table = np.zeros((len(distinct), len(chain.labels)), np.float32)  # [keys, states]
    table[rows, label_ids] = values
    if relative_to:
        table = table - table[:, [chain.labels.index(relative_to)]]
    table = table[:, list(map(chain.labels.index, sources))]
    rows, label_ids = table.nonzero()
    return Chain.from_weights(states, distinct[rows], label_ids, table[rows, label_ids], transitions)
