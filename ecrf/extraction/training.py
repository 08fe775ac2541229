"""Fitting a kind's CRF to labelled examples. Start at `fit`.

`evidence/` is imported only when there is a database, since it loads the database's search and matching.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ecrf.crf import Sequences, train_chain
from ecrf.datatypes import Example
from ecrf.errors import InputError
from ecrf.extraction.elements import Elements
from ecrf.extraction.examples import tokenise_examples
from ecrf.extraction.features.lexicon import Lexicon
from ecrf.extraction.features.templates import Columns, Featuriser, uses_evidence
from ecrf.extraction.kind import KindSpec
from ecrf.extraction.model import Model
from ecrf.extraction.states import fields_to_states

if TYPE_CHECKING:
    from ecrf.database.store import Store

Progress = Callable[[str, int, int], None]  # called with the stage's name, the amount done and the total

_BATCH_SIZE = 1000
# A view is how a training example sees the database: whole, without the example's own record, or not at all. Each
# example is learnt in all three, since a model that always found the answer in the database would fail without it.
VIEW_WEIGHTS = {"whole": 0.4, "without own": 0.3, "none": 0.3}


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The hyperparameters of training."""

    c1: float = 0.02  # the L1 penalty
    c2: float = 0.2  # the L2 penalty
    max_iterations: int = 100
    min_count: int = 1  # features seen less often are left out
    word_dropout: float = 0.1  # word dropout: the share of elements that are treated as unknown words
    n_jobs: int = 1


@dataclass(frozen=True)
class TrainingSet:
    """Examples as the CRF's trainer takes them: the feature keys and the true state of each of N elements."""

    sequences: Sequences
    states: list[str]  # [N]


def encode(
    kind: KindSpec,
    featuriser: Featuriser,
    examples: Sequence[Example],
    word_dropout: float,
    progress: Progress | None = None,
    store: Store | None = None,
    views: Sequence[str] = (),
) -> TrainingSet:
    """Compute the examples' feature keys and states.

    A random share `word_dropout` of the elements have their identity columns blanked. With a store, the features
    include its evidence, and `views` gives each example's view of it (see `VIEW_WEIGHTS`).
    """
    random = np.random.default_rng(0)
    keys, lengths, states = [], [], []
    for done in range(0, len(examples), _BATCH_SIZE):
        if progress:
            progress("features", done, len(examples))
        batch = slice(done, done + _BATCH_SIZE)
        elements, fields = tokenise_examples(kind, examples[batch])
        lengths += np.diff(elements.starts).tolist()
        if not elements.texts:
            continue
        for block_fields, length in zip(fields, lengths[done:], strict=True):
            states += fields_to_states(block_fields, length)
        columns = featuriser.template_columns(elements)
        is_kept = random.random(len(elements.texts)) >= word_dropout
        columns |= {name: columns[name] * is_kept for name in kind.features.identity_columns}
        evidence = None if store is None else _gather_evidence_in_views(kind, elements, store, views[batch])
        keys.append(featuriser.make_sequences(elements, featuriser.add_context(elements, columns), evidence).keys)
    if not keys:
        raise InputError("the examples hold no word or number to learn from")
    # Every element has the same number of keys: one for each window.
    indptr = np.arange(len(states) + 1, dtype=np.int64) * (sum(map(len, keys)) // len(states))
    return TrainingSet(Sequences(np.cumsum([0, *lengths], dtype=np.int64), indptr, np.concatenate(keys)), states)


def _gather_evidence_in_views(kind: KindSpec, elements: Elements, store: Store, views: Sequence[str]) -> Columns:
    """Return the evidence columns, with each block seeing the database in its own view."""
    from ecrf.extraction.evidence.gathering import gather_evidence
    from ecrf.extraction.evidence.words import schema_labels

    if not schema_labels(kind.require_storage_rule().schema):
        raise InputError(f"a database gives no evidence on a {kind.name}'s labels; train without one")
    hidden = {block for block, view in enumerate(views) if view == "without own"}
    sees_database = np.array([view != "none" for view in views])[elements.block]
    columns = gather_evidence(elements, store, kind.require_storage_rule().schema, hidden).columns
    return {name: column * sees_database for name, column in columns.items()}


def fit(
    kind: KindSpec,
    examples: Sequence[Example],
    lexicon: Lexicon,
    settings: Settings,
    *,
    base: Model | None = None,
    weights: Sequence[float] | None = None,
    progress: Progress | None = None,
    store: Store | None = None,
    views: Sequence[str] | None = None,
) -> Model:
    """Train a model of the kind on the examples, which `weights` may weight.

    With a `base` model, the penalties pull towards its weights instead of zero, so weights that the examples do not
    touch stay as they are. With a `store`, the model also learns to use its evidence. Each example is then learnt in
    the view that `views` gives it, or in all three if there are no `views`.
    """
    windows = base.featuriser.windows if base else kind.features.windows
    if store is not None and not any(map(uses_evidence, windows)):
        from ecrf.extraction.evidence.gathering import WINDOWS

        windows += WINDOWS
    if store is not None and views is None:
        views = [view for view in VIEW_WEIGHTS for _ in examples]
        weights = [share * weight for share in VIEW_WEIGHTS.values() for weight in weights or [1.0] * len(examples)]
        examples = list(examples) * len(VIEW_WEIGHTS)
    featuriser = Featuriser(kind.features, windows, lexicon)
    data = encode(kind, featuriser, examples, settings.word_dropout, progress, store, views or ())
    base_states = base.chain.labels if base else ()
    states = (*base_states, *sorted(set(data.states).difference(base_states)))
    state_ids = {state: number for number, state in enumerate(states)}
    chain = train_chain(
        data.sequences,
        np.array([state_ids[state] for state in data.states], np.int32),
        states,
        c1=settings.c1,
        c2=settings.c2,
        max_iterations=settings.max_iterations,
        min_count=settings.min_count,
        sequence_weights=None if weights is None else np.array(weights),
        prior=base.chain if base else None,
        n_jobs=settings.n_jobs,
        progress=progress and (lambda step: progress("training", step.iteration, settings.max_iterations)),
    )
    return Model(kind, chain, windows, lexicon)
