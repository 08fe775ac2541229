"""`Model`, a kind with trained weights, which runs the pipeline on a batch of blocks."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import repeat
from operator import attrgetter, itemgetter
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from ecrf.crf import Chain
from ecrf.datatypes import Block, Result, Span
from ecrf.extraction._spans import make_spans
from ecrf.extraction.columnar import make_many
from ecrf.extraction.constraints import apply_constraints, decode_with_field_counts, field_probabilities
from ecrf.extraction.corrections import CorrectedBlock, correct_result
from ecrf.extraction.elements import Elements, find_elements
from ecrf.extraction.features.lexicon import Lexicon
from ecrf.extraction.features.templates import BatchScorer, Columns, Featuriser
from ecrf.extraction.kind import KindSpec
from ecrf.extraction.stated import StatedBlock, add_stated
from ecrf.extraction.states import StateTable

if TYPE_CHECKING:
    from numpy.typing import NDArray

_SPAN_LABEL, _SPAN_CONFIDENCE = itemgetter(0), itemgetter(3)


class Labeller(Protocol):
    """The interface that `Model` shares with `EnhancedModel`, a model with a database attached."""

    kind: KindSpec

    def label(self, blocks: Sequence[Block]) -> list[tuple[Span, ...]]: ...
    def extract(self, blocks: Sequence[Block]) -> list[Result]: ...


class Model:
    """A kind with a trained chain CRF, the windows that the chain was trained on, and a lexicon.

    `extract` is the whole pipeline, and its steps are `tokenise`, `score_states`, `decode` and `build_results`.
    Threads may share a model, since only its caches change, and they have locks.
    """

    def __init__(self, kind: KindSpec, chain: Chain, windows: Sequence[str], lexicon: Lexicon) -> None:
        self.kind, self.chain = kind, chain
        self.featuriser = Featuriser(kind.features, windows, lexicon)
        self._scorer = BatchScorer(chain, self.featuriser.windows, kind.features.bundles)
        self.states = StateTable(chain.labels)

    def __reduce__(self) -> tuple[Any, ...]:
        return Model, (self.kind, self.chain, self.featuriser.windows, self.featuriser.lexicon)

    def label(self, blocks: Sequence[Block]) -> list[tuple[Span, ...]]:
        """Return the most probable spans of each block."""
        elements = self.tokenise(blocks)
        return self.decode(elements, self.score_states(elements)) if elements.texts else [()] * len(blocks)

    def extract(self, blocks: Sequence[Block]) -> list[Result]:
        """Label the blocks and build their records."""
        return self.build_results(blocks, self.label(blocks))

    def tokenise(self, blocks: Sequence[Block]) -> Elements:
        return find_elements(blocks, self.kind.tokenise)

    def score_states(self, elements: Elements, evidence: Columns | None = None) -> NDArray[np.float32]:
        """Return the score [N, states] of each state at each element. `evidence` holds a database's columns."""
        columns = self.featuriser.add_context(elements, self.featuriser.template_columns(elements))
        scores = self._scorer.score(elements, columns, evidence)
        if self.kind.add_biases:
            self.kind.add_biases(elements, self.chain.labels, scores)
        return scores

    def decode(self, elements: Elements, scores: NDArray[np.float32]) -> list[tuple[Span, ...]]:
        """Return the spans on each block's best path under its constraints, each with its probability."""
        scores = apply_constraints(scores, elements, self.chain.labels)
        if self.kind.choose_spans:
            return self.kind.choose_spans(elements, self.chain.labels, self.chain.marginals(scores, elements.starts))
        # One pass gives both the path and its fields' probabilities. It cannot limit the counts of fields, and it
        # returns None for extreme scores. Those cases take two passes.
        limits_counts = self.kind.unique_labels or self.kind.required_labels
        one_pass = None if limits_counts else self.chain.viterbi_with_factors(scores, elements.starts)
        path = one_pass[0] if one_pass else decode_with_field_counts(self.kind, self.chain, scores, elements.starts)
        label_ids, first, end = self.states.find_fields(elements, path)
        if one_pass:
            probability = field_probabilities(one_pass[1], first, end)
        else:
            ranges = np.stack((first, end, np.full_like(first, -1)), axis=1)  # -1: any state may follow
            probability = self.chain.span_probabilities(scores, elements.starts, path, ranges)

        texts, bounds = [block.text for block in elements.blocks], first.searchsorted(elements.starts).tolist()
        begins, ends, confidences = elements.begin[first], elements.end[end - 1], np.minimum(probability.round(4), 1)
        return make_spans(texts, bounds, self.states.labels, label_ids, begins, ends, confidences)

    def build_results(self, blocks: Sequence[Block], block_spans: Sequence[tuple[Span, ...]]) -> list[Result]:
        """Build each block's result, with its record, from its spans. A corrected block has its own instead."""
        kind = self.kind
        rated = kind.rate_records(blocks, block_spans)
        results = make_many(
            Result,
            len(blocks),
            kind=repeat(kind.name),
            spans=block_spans,
            record=map(itemgetter(0), rated),
            confidence=map(self._block_confidence, block_spans, map(itemgetter(1), rated)),
            shape=repeat(kind.shape),
            definition=repeat(kind.definition),
            **{name: map(attrgetter(name), blocks) for name in ("text", "source", "number", "runs", "page_size")},
        )
        if kind.stated_keys:
            results = [replace(r, stated=tuple(key for key in kind.stated_keys if key in r.record)) for r in results]
        for index, block in enumerate(blocks):
            if isinstance(block, CorrectedBlock):
                results[index] = correct_result(kind, results[index], block)
            elif isinstance(block, StatedBlock):
                results[index] = add_stated(results[index], block.stated, is_whole=block.is_whole)
        return results

    def _block_confidence(self, spans: Sequence[Span], rating: float) -> float:
        """Return the probability of the least probable field, times the record's rating and its plausibility."""
        if not spans:
            return 0.0
        lowest: float = min(map(_SPAN_CONFIDENCE, spans))
        factor = rating * self.kind.plausibility(frozenset(map(_SPAN_LABEL, spans)))
        return lowest if factor == 1 else round(lowest * factor, 4)  # A span's is rounded already.
