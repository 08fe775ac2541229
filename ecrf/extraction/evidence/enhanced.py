"""A model with a database attached: the Enhanced CRF of the extraction paper."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from ecrf.datatypes import Block, Result, Span
from ecrf.extraction.columnar import set_fields
from ecrf.extraction.elements import Elements
from ecrf.extraction.evidence.gathering import (
    constraint_biases,
    gather_evidence,
    list_evidence_types,
    list_state_labels,
)
from ecrf.extraction.evidence.parses import SecondOpinions, list_unsure
from ecrf.extraction.evidence.records import find_candidates
from ecrf.extraction.evidence.words import fold_blocks, schema_labels
from ecrf.extraction.model import Model

if TYPE_CHECKING:
    from ecrf.database.store import Store

TAU = 0.9  # the default confidence above which evidence becomes a constraint
_LONG_BLOCK_CHARACTERS = 400


class _Labelling(NamedTuple):
    """For each block of a batch: its spans, the types of evidence that found anything, and its candidate objects."""

    spans: list[tuple[Span, ...]]
    evidence_types: list[tuple[str, ...]]
    candidates: list[list[int]] | None  # None if they are not wanted


class EnhancedModel:
    """Labels and extracts as a `Model` does, using a database's evidence, and names the object that each block matches.

    It reads the database afresh for each batch, so it sees every change. Results that are about to be stored get their
    objects then, so a caller that stores them turns `identifies` off.
    """

    def __init__(self, model: Model, store: Store, tau: float = TAU, identifies: bool = True) -> None:
        self.kind, self._model, self._store, self.tau = model.kind, model, store, tau
        self._identifies = identifies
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
        return EnhancedModel, (self._model, self._store, self.tau, self._identifies), {"_serial": self._serial}

    def label(self, blocks: Sequence[Block]) -> list[tuple[Span, ...]]:
        """Return the most probable spans of each block."""
        if not schema_labels(self._schema):
            return self._model.label(blocks)
        return self._label_elements(self._model.tokenise(blocks)).spans

    def extract(self, blocks: Sequence[Block]) -> list[Result]:
        """Label the blocks and build their results, each with its matching object and the types of evidence used."""
        if not schema_labels(self._schema):  # Its objects give no evidence, and are only matched.
            results = self._model.extract(blocks)
            evidence_types: list[tuple[str, ...]] = [()] * len(results)
            candidates = None
        else:
            spans, evidence_types, candidates = self._label_elements(self._model.tokenise(blocks))
            results = self._model.build_results(blocks, spans)
        ids = self._match_objects(results, candidates) if self._identifies else [None] * len(results)
        evidence = [() if result.corrected else types for result, types in zip(results, evidence_types, strict=True)]
        set_fields(results, object=ids, evidence=evidence)
        return results

    def _match_objects(self, results: Sequence[Result], candidates: list[list[int]] | None) -> list[int | None]:
        """Return the object that each result matches. Without `candidates`, its record is searched for."""
        records = [self._stored_record(result.record) for result in results]
        object_ids = self._store.match_records(self._schema, records, candidates)
        # Searching with a long block can miss its record, so search again with the record that has now been extracted.
        missed = [
            index
            for index, result in enumerate(results)
            if candidates is not None and object_ids[index] is None and len(result.text) > _LONG_BLOCK_CHARACTERS
        ]
        for index, object_id in zip(
            missed, self._store.match_records(self._schema, [records[index] for index in missed]), strict=True
        ):
            object_ids[index] = object_id
        return object_ids

    def _label_elements(self, elements: Elements) -> _Labelling:
        model = self._model
        if not elements.texts:
            return _Labelling([()] * len(elements.blocks), [()] * len(elements.blocks), [[]] * len(elements.blocks))
        if self._store.may_confirm(self._schema):
            evidence = gather_evidence(elements, self._store, self._schema, windows=model.featuriser.windows)
            scores = model.score_states(elements, evidence.columns)
            scores += constraint_biases(evidence, self._state_labels, self.tau)
            spans, types = model.decode(elements, scores), list_evidence_types(evidence, elements)
            candidates, unconfirmed = evidence.candidates, dict(enumerate(evidence.unconfirmed))
        else:  # Only second opinions can help, as in a database of nothing but saved references.
            scores = model.score_states(elements)
            spans, types = model.decode(elements, scores), [()] * len(elements.blocks)
            sought = range(len(spans)) if self._identifies else list_unsure(spans)
            candidates = find_candidates(fold_blocks(elements, sought), self._store, self._schema)
            unconfirmed = dict(zip(sought, candidates, strict=True))
        for index, revised in self._second_opinions.revise(elements, scores, spans, unconfirmed, self.tau).items():
            spans[index], types[index] = revised, tuple(dict.fromkeys((*types[index], "record")))
        return _Labelling(spans, types, candidates if self._identifies else None)
