"""Gathers the three types of evidence for a batch of blocks, and turns confident evidence into constraints."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ecrf.extraction.elements import Elements
from ecrf.extraction.evidence.emission import find_emissions
from ecrf.extraction.evidence.records import find_records, match_records
from ecrf.extraction.evidence.values import match_attributes
from ecrf.extraction.evidence.words import Finding, TermCounts, fold_elements
from ecrf.extraction.features.templates import Columns

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from ecrf.database.matching.schema import Schema
    from ecrf.database.store import Store

MAX_CONFIDENCE = 0.999  # the cap on a constraint's confidence, so that the text can always overrule it
# The windows over emissions and attribute matches. A column has a non-zero value beyond a block's ends, so windows with
# an offset include db_follows or db_leads, which are 0 there. An empty database thus switches every window off.
TERM_WINDOWS = (
    *("db_word", "db_word[-1] db_follows", "db_word[1] db_leads", "db_pair", "db_pair[1] db_leads", "db_phrase"),
    *("db_phrase db_phrase_edge", "db_value", "db_value db_value_edge"),
    *("db_value[-1] db_value_edge[-1] db_follows", "db_value[1] db_value_edge[1] db_leads"),
)
# The windows over record matches.
RECORD_WINDOWS = (
    *("db_key db_trust", "db_side db_trust", "db_side db_type", "db_marks db_side", "db_marks db_marks[-1]"),
    *("db_marks db_marks[1]", "db_marks db_type", "db_side db_lead db_trust"),
)
WINDOWS = TERM_WINDOWS + RECORD_WINDOWS


@dataclass(frozen=True)
class Evidence:
    """All that a database says about a batch of blocks."""

    labels: tuple[str, ...]  # the schema's
    findings: Mapping[str, Finding]  # by type of evidence
    columns: Columns  # of all the findings
    candidates: list[list[int]]  # for each block, the ids of the objects that it may describe


def gather_evidence(elements: Elements, store: Store, schema: Schema, hidden: Collection[int] = ()) -> Evidence:
    """Look a batch up in the database. The batch must have at least one element.

    The blocks whose indices are in `hidden` see the database as if it lacked their own records.
    """
    words = fold_elements(elements)
    candidates, alignments = find_records(words, store, schema)
    counts = TermCounts(
        store, schema, {block: [alignment.record for alignment in alignments[block]] for block in hidden}
    )
    best = [aligned[0] if aligned and block not in hidden else None for block, aligned in enumerate(alignments)]
    findings = {
        "emission": find_emissions(words, counts),
        "attribute": match_attributes(words, counts),
        "record": match_records(words, schema, best),
    }
    columns: Columns = {
        "db_phrase_edge": words.phrases.edge_codes(),
        "db_follows": elements.index > elements.first,
        "db_leads": elements.index < elements.last,
    }
    for finding in findings.values():
        columns |= finding.columns
    return Evidence(counts.labels, findings, columns, candidates)


def constraint_biases(evidence: Evidence, state_labels: Sequence[Collection[str]], tau: float) -> NDArray[np.float32]:
    """Return the biases [N, states] for each element's most confident proposal, if its confidence c is above tau.

    The bias is log(c / (1 - c)), as in equation 5 of the extraction paper. The paper's element is a whole phrase, so
    here the words that share a proposal divide its bias between them. `state_labels` gives, for each state, the
    schema's labels whose evidence applies to it.
    """
    findings = list(evidence.findings.values())
    confidence, label, size = (
        np.stack([getattr(f, part) for f in findings]) for part in ("confidence", "label", "size")
    )
    best = confidence.argmax(axis=0), np.arange(confidence.shape[1])
    capped = np.clip(confidence[best], 1 - MAX_CONFIDENCE, MAX_CONFIDENCE)
    bias = np.where(confidence[best] > tau, np.log(capped / (1 - capped)) / size[best], 0).astype(np.float32)
    label_states = np.array([[name in names for names in state_labels] for name in evidence.labels], np.float32)
    biases: NDArray[np.float32] = label_states[label[best]] * bias[:, None]
    return biases


def list_evidence_types(evidence: Evidence, elements: Elements) -> list[tuple[str, ...]]:
    """Return for each block the types of evidence that found anything in it."""
    counts = []
    for finding in evidence.findings.values():
        has_value = np.any([column != 0 for column in finding.columns.values()], axis=0)
        counts.append(np.bincount(elements.block[has_value], minlength=len(elements.blocks)).tolist())
    return [
        tuple(name for name, count in zip(evidence.findings, row, strict=True) if count)
        for row in zip(*counts, strict=True)
    ]
