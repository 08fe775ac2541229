"""Gathers the three types of evidence for a batch of blocks, and turns confident evidence into constraints."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from ecrf.extraction.elements import Elements
from ecrf.extraction.evidence.emission import find_emissions
from ecrf.extraction.evidence.fields import match_fields
from ecrf.extraction.evidence.records import LIKELY, find_records, match_records
from ecrf.extraction.evidence.values import match_attributes
from ecrf.extraction.evidence.words import Finding, TermCounts, Words, fold_elements
from ecrf.extraction.features.templates import Columns

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from ecrf.database.matching.schema import Schema
    from ecrf.database.store import Store
    from ecrf.extraction.evidence.alignment import Alignment
    from ecrf.extraction.kind import KindSpec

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
    unconfirmed: list[list[int]]  # those whose parses may help: none if the block is aligned with a confirmed record


def gather_evidence(
    elements: Elements,
    store: Store,
    schema: Schema,
    hidden: Collection[int] = (),
    windows: tuple[str, ...] | None = None,
) -> Evidence:
    """Look a batch up in what the database holds as confirmed. The batch must have at least one element.

    The blocks whose indices are in `hidden` see the database as if it lacked their own records. If a
    model's `windows` are given, work that they do not need is skipped.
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
        "record": match_alignments(words, schema, best, windows),
    }
    columns: Columns = {
        "db_phrase_edge": words.phrases.edge_codes(),
        "db_follows": elements.index > elements.first,
        "db_leads": elements.index < elements.last,
    }
    for finding in findings.values():
        columns |= finding.columns
    unconfirmed = [
        [] if match and match.probability >= LIKELY else ids for match, ids in zip(best, candidates, strict=True)
    ]
    return Evidence(counts.labels, findings, columns, candidates, unconfirmed)


def match_alignments(
    words: Words, schema: Schema, best: Sequence[Alignment | None], windows: tuple[str, ...] | None
) -> Finding:
    """Match each block's best alignment word by word, by whole fields or in both ways, as the `windows` need."""
    columns = None if windows is None else list_columns(windows)
    if columns is not None and "db_field" not in columns:
        return match_records(words, schema, best)
    by_field = match_fields(words, schema, best)
    if columns is not None and columns.isdisjoint(list_columns(RECORD_WINDOWS)):
        return by_field
    by_word = match_records(words, schema, best)
    return replace(by_word, columns=by_word.columns | by_field.columns)


@lru_cache(maxsize=256)
def list_columns(windows: tuple[str, ...]) -> frozenset[str]:
    """Return the names of the columns that some windows use."""
    return frozenset(part.partition("[")[0] for window in windows for part in window.split())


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


def list_state_labels(kind: KindSpec, states: Sequence[str]) -> list[set[str]]:
    """Return, for each state, the schema's labels whose evidence applies to it.

    A kind's labels may be finer than the schema's: evidence for "container" also applies to a "journal" state. And
    several labels may fill one attribute, so a stored publisher speaks for "institution" as much as for "publisher".
    """
    other_labels = kind.require_storage_rule().schema.other_labels
    names = [{state[2:], kind.label_aliases.get(state[2:], state[2:])} for state in states]
    return [own | {label for label, others in other_labels.items() if own.intersection(others)} for own in names]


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
