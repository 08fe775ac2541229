"""Training on top of a base model, which learns the examples and otherwise changes as little as it can."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from ecrf.datatypes import Block, Example
from ecrf.extraction.examples import spans_to_fields, tokenise_examples
from ecrf.extraction.kind import KindSpec
from ecrf.extraction.model import Model
from ecrf.extraction.training import Progress, Settings, fit

if TYPE_CHECKING:
    from ecrf.database.store import Store

# The penalties apply to the change from the base. Without L1, every feature of every text would gain a weight for every
# state, and the model would grow several times over.
ADJUSTING = Settings(c1=0.05, c2=1.0, max_iterations=30, word_dropout=0.0)
# A few examples must outweigh the base's certainty and hundreds of replayed texts, so together they count as this many.
_MIN_TOTAL_WEIGHT = 36
_MAX_WEIGHT = 6.0  # of one example, at first
_REPLAYED_SHARE = 0.43  # The shipped citation model is 95% sure of so many of its texts.
_MAX_ROUNDS, _BOOST = 3, 4  # An example that is still labelled wrongly counts so many times more in the next round.


def adjust(
    base: Model,
    kind: KindSpec,
    examples: Sequence[Example],
    settings: Settings,
    *,
    progress: Progress | None = None,
    store: Store | None = None,
) -> Model:
    """Train on top of `base`. `kind` is the base's, with any labels and signs that the examples add.

    Training is repeated while a few examples fail to overrule the base. Many are learnt once, since some of them are
    likely to be mistaken.
    """
    replayed, lexicon = _replay_examples(base), base.featuriser.lexicon
    weights = [min(max(_MIN_TOTAL_WEIGHT / len(examples), 1.0), _MAX_WEIGHT)] * len(examples)
    for rounds_left in reversed(range(_MAX_ROUNDS if len(examples) <= _MIN_TOTAL_WEIGHT else 1)):
        corpus, all_weights = [*examples, *replayed], weights + [1.0] * len(replayed)
        model = fit(kind, corpus, lexicon, settings, base=base, weights=all_weights, progress=progress, store=store)
        if not rounds_left or all(are_learnt := _check_learnt(model, examples)):
            break
        weights = [weight * (1 if learnt else _BOOST) for weight, learnt in zip(weights, are_learnt, strict=True)]
    return model


def _replay_examples(base: Model) -> list[Example]:
    """Label the kind's typical texts with the base model, and keep the surest. Training on them limits forgetting.

    A doubtful text would teach the model to be sure of its guess, and so change how it reads other texts.
    """
    blocks = list(map(Block, base.kind.replay_texts()))
    examples = [Example(block.text, spans) for block, spans in zip(blocks, base.label(blocks), strict=True)]
    examples.sort(key=lambda example: -min((span.confidence for span in example.spans), default=0))
    return examples[: round(_REPLAYED_SHARE * len(examples))]


def _check_learnt(model: Model, examples: Sequence[Example]) -> list[bool]:
    """Return whether the model finds exactly the fields of each example."""
    elements, expected = tokenise_examples(model.kind, examples)
    begins = np.split(elements.begin, elements.starts[1:-1])
    return [
        spans_to_fields(spans, offsets.tolist()) == fields
        for spans, offsets, fields in zip(model.label(elements.blocks), begins, expected, strict=True)
    ]
