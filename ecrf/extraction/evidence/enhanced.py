"""A model with a database attached: the paper's Enhanced CRF."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from ecrf.datatypes import Block, Result, Span
from ecrf.extraction.elements import Elements
from ecrf.extraction.evidence.gathering import Evidence, constraint_biases, gather_evidence, sorts_used
from ecrf.extraction.model import Model

if TYPE_CHECKING:
    from ecrf.database.store import Store

TAU = 0.9
_LONG_BLOCK = 400  # characters


class EnhancedModel:
    """It labels and extracts as a Model does, and sees each change to the database."""

    def __init__(self, model: Model, store: Store, tau: float = TAU) -> None:
        self.kind, self._model, self._store, self.tau = model.kind, model, store, tau
        # Pickled with it, so that a worker does not take it for an earlier one, whose file may have been replaced.
        self._serial = os.urandom(8)
        rule = model.kind.require_storage_rule()
        self._schema = rule.schema
        self._kept = rule.kept  # a record as the database would keep it, so that finding and saving agree
        # A kind may part what the schema joins: a state for "journal" answers to evidence for "container".
        labels = [state[2:] for state in model.chain.labels]
        self._state_labels = [(label, model.kind.aliases.get(label, label)) for label in labels]

    def __reduce__(self) -> tuple[Any, ...]:
        """Without the schema, whose matchers need not be picklable."""
        return EnhancedModel, (self._model, self._store, self.tau), {"_serial": self._serial}

    def label(self, blocks: Sequence[Block]) -> list[tuple[Span, ...]]:
        return self._label(self._model.elements(blocks))[0]

    def extract(self, blocks: Sequence[Block]) -> list[Result]:
        elements = self._model.elements(blocks)
        spans, evidence = self._label(elements)
        results = self._model.results(blocks, spans)
        if evidence is None:
            return [replace(result, evidence=()) for result in results]
        records = [self._kept(result.record) for result in results]
        objects = self._store.find(self._schema, records, evidence.candidates)
        # A title is too small a part of a long block to be found by it, so it is sought again now that it is known.
        missed = [at for at, block in enumerate(blocks) if objects[at] is None and len(block.text) > _LONG_BLOCK]
        for at, object_ in zip(missed, self._store.find(self._schema, [records[at] for at in missed]), strict=True):
            objects[at] = object_
        return [
            replace(result, object=object_, evidence=sorts)
            for result, object_, sorts in zip(results, objects, sorts_used(evidence, elements), strict=True)
        ]

    def _label(self, elements: Elements) -> tuple[list[tuple[Span, ...]], Evidence | None]:
        model = self._model
        if not elements.texts:
            return [()] * len(elements.blocks), None
        evidence = gather_evidence(elements, self._store, self._schema)
        scores = model.scores(elements, evidence.columns)
        scores += constraint_biases(evidence, self._state_labels, self.tau)
        return model.decode(elements, scores), evidence
