"""Fitting a kind's CRF to labelled examples."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ecrf.crf import Sequences, train_chain
from ecrf.datatypes import Block, Example
from ecrf.errors import EcrfError
from ecrf.extraction.elements import Elements
from ecrf.extraction.examples import lay_out
from ecrf.extraction.features.lexicon import Lexicon
from ecrf.extraction.features.templates import Columns, Featuriser, is_evidence
from ecrf.extraction.kind import KindSpec
from ecrf.extraction.model import Model
from ecrf.extraction.states import states_of

if TYPE_CHECKING:
    from ecrf.database.store import Store

Progress = Callable[[str, int, int], None]  # stage, done, total

_EXAMPLES_A_STEP = 1000
# Each example is learnt three times, as it may be met: with the database, with the database less the example's own
# record, and with none. A model that always saw the answer in the database would fail without it.
VIEWS = {"whole": 0.4, "without own": 0.3, "none": 0.3}


@dataclass(frozen=True, kw_only=True)
class Settings:
    c1: float = 0.02
    c2: float = 0.2
    max_iterations: int = 100
    min_count: int = 1  # features seen less often are left out
    forgetting: float = 0.1  # the share of words that training takes for unknown, as real input's will be
    n_jobs: int = 1


@dataclass(frozen=True)
class TrainingSet:
    sequences: Sequences
    states: list[str]  # [N]


def encode(
    kind: KindSpec,
    featuriser: Featuriser,
    examples: Sequence[Example],
    forgetting: float,
    progress: Progress | None = None,
    store: Store | None = None,
    views: Sequence[str] = (),
) -> TrainingSet:
    """With a store, `views` says how each example sees it."""
    random = np.random.default_rng(0)
    keys, lengths, states = [], [], []
    for done in range(0, len(examples), _EXAMPLES_A_STEP):
        if progress:
            progress("features", done, len(examples))
        elements, fields = lay_out(kind, examples[done : done + _EXAMPLES_A_STEP])
        lengths += np.diff(elements.starts).tolist()
        if not elements.texts:
            continue
        for block_fields, length in zip(fields, lengths[done:], strict=True):
            states += states_of(block_fields, length)
        columns = featuriser.template_columns(elements)
        known = random.random(len(elements.texts)) >= forgetting
        columns |= {name: columns[name] * known for name in kind.features.identities}
        evidence = None if store is None else _as_viewed(kind, elements, store, views[done : done + _EXAMPLES_A_STEP])
        keys.append(featuriser.sequences(elements, featuriser.add_context(elements, columns), evidence).keys)
    if not keys:
        raise EcrfError("the examples hold no word or number to learn from")
    indptr = np.arange(len(states) + 1, dtype=np.int64) * (sum(map(len, keys)) // len(states))
    return TrainingSet(Sequences(np.cumsum([0, *lengths], dtype=np.int64), indptr, np.concatenate(keys)), states)


def _as_viewed(kind: KindSpec, elements: Elements, store: Store, views: Sequence[str]) -> Columns:
    from ecrf.extraction.evidence.gathering import gather_evidence

    hidden = {block for block, view in enumerate(views) if view == "without own"}
    seen = np.array([view != "none" for view in views])[elements.block]
    columns = gather_evidence(elements, store, kind.require_storage_rule().schema, hidden).columns
    return {name: column * seen for name, column in columns.items()}


def replay_examples(base: Model) -> list[Example]:
    """The kind's typical texts, as the base labels them."""
    blocks = list(map(Block, base.kind.replay_texts()))
    return [Example(block.text, spans) for block, spans in zip(blocks, base.label(blocks), strict=True)]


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
    """With a base, the penalty pulls towards its weights instead of zero, so what the examples do not touch stays.

    With a store, each example is learnt in its one of `views`, or else in all of them.
    """
    windows = base.featuriser.windows if base else kind.features.windows
    if store is not None and not any(map(is_evidence, windows)):
        from ecrf.extraction.evidence.gathering import WINDOWS

        windows += WINDOWS
    if store is not None and views is None:
        views = [view for view in VIEWS for _ in examples]
        weights = [share * weight for share in VIEWS.values() for weight in weights or [1.0] * len(examples)]
        examples = list(examples) * len(VIEWS)
    featuriser = Featuriser(kind.features, windows, lexicon)
    data = encode(kind, featuriser, examples, settings.forgetting, progress, store, views or ())
    known = base.chain.labels if base else ()
    states = (*known, *sorted(set(data.states).difference(known)))
    index = {state: number for number, state in enumerate(states)}
    chain = train_chain(
        data.sequences,
        np.array([index[state] for state in data.states], np.int32),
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
