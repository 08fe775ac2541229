"""A model with a database attached: the Enhanced CRF of the extraction paper."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

from ecrf.datatypes import Block, Result, Span
from ecrf.extraction.elements import Elements
from ecrf.extraction.evidence.gathering import (
    constraint_biases,
    gather_evidence,
    list_evidence_types,
    list_state_labels,
)
from ecrf.extraction.evidence.parses import SecondOpinions
from ecrf.extraction.evidence.words import schema_labels
from ecrf.extraction.model import Model

if TYPE_CHECKING:
    from ecrf.database.store import Store

TAU = 0.9  # the default confidence above which evidence becomes a constraint
_LONG_BLOCK_CHARACTERS = 400


class _Labelling(NamedTuple):
    """For each block of a batch: its spans, the types of evidence that found anything, and its candidate objects."""

    spans: list[tuple[Span, ...]]
    evidence_types: list[tuple[str, ...]]
    candidates: list[list[int]] | None  # None if the batch has no element


class EnhancedModel:
    """Labels and extracts as a `Model` does, using a database's evidence, and names the object that each block matches.

    It reads the database afresh for each batch, so it sees every change.
    """

    def __init__(self, model: Model, store: Store, tau: float = TAU) -> None:
        self.kind, self._model, self._store, self.tau = model.kind, model, store, tau
        # Makes this model's pickle unique. A worker caches models by their pickles, and an earlier one with the same
        # database path may hold a file that has since been replaced.
        self._serial = os.urandom(8)
        rule = model.kind.require_storage_rule()
        self._schema = rule.schema
        # Converts a record to the form that the database stores, so that looking up and saving match the same objects.
        self._stored_record = rule.make_record
        self._state_labels = list_state_labels(model.kind, model.chain.labels)
        self._second_opinions = SecondOpinions(model, store, self._state_labels)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle without the schema, whose matchers need not be picklable."""
        return EnhancedModel, (self._model, self._store, self.tau), {"_serial": self._serial}

    def label(self, blocks: Sequence[Block]) -> list[tuple[Span, ...]]:
        """Return the most probable spans of each block."""
        if not schema_labels(self._schema):
            return self._model.label(blocks)
        return self._label_elements(self._model.tokenise(blocks)).spans

    def extract(self, blocks: Sequence[Block]) -> list[Result]:
        """Label the blocks and build their results, each with its matching object and the types of evidence used."""
        if not schema_labels(self._schema):  # Its objects give no evidence, and are only matched.
            results = self._model.extract(blocks)
            ids = self._store.match_records(self._schema, [self._stored_record(result.record) for result in results])
            return [replace(result, object=id_, evidence=()) for result, id_ in zip(results, ids, strict=True)]
        spans, evidence_types, candidates = self._label_elements(self._model.tokenise(blocks))
        results = self._model.build_results(blocks, spans)
        if candidates is None:
            return [replace(result, evidence=()) for result in results]
        records = [self._stored_record(result.record) for result in results]
        object_ids = self._store.match_records(self._schema, records, candidates)
        # Searching with a long block can miss its record, so search again with the record that has now been extracted.
        missed = [
            index
            for index, block in enumerate(blocks)
            if object_ids[index] is None and len(block.text) > _LONG_BLOCK_CHARACTERS
        ]
        for index, object_id in zip(
            missed, self._store.match_records(self._schema, [records[index] for index in missed]), strict=True
        ):
            object_ids[index] = object_id
        return [
            replace(result, object=object_id, evidence=() if result.corrected else types)
            for result, object_id, types in zip(results, object_ids, evidence_types, strict=True)
        ]

    def _label_elements(self, elements: Elements) -> _Labelling:
        model = self._model
        if not elements.texts:
            return _Labelling([()] * len(elements.blocks), [()] * len(elements.blocks), None)
        evidence = gather_evidence(elements, self._store, self._schema, windows=model.featuriser.windows)
        scores = model.score_states(elements, evidence.columns)
        scores += constraint_biases(evidence, self._state_labels, self.tau)
        spans = model.decode(elements, scores)
        types = list_evidence_types(evidence, elements)
        for index, revised in self._second_opinions.revise(elements, scores, spans, evidence, self.tau).items():
            spans[index], types[index] = revised, tuple(dict.fromkeys((*types[index], "record")))
        return _Labelling(spans, types, evidence.candidates)
