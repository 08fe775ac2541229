"""The three sorts of evidence for a batch of blocks, and the constraints that they give."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ecrf.extraction.elements import Elements
from ecrf.extraction.evidence.counts import TermCounts
from ecrf.extraction.evidence.emission import emission
from ecrf.extraction.evidence.records import find_records, record_match
from ecrf.extraction.evidence.values import attribute_match
from ecrf.extraction.evidence.words import Finding, read_words
from ecrf.extraction.features.templates import Columns

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from ecrf.database.matching.schema import Schema
    from ecrf.database.store import Store

MOST_CONFIDENCE = 0.999  # The text can always overrule a constraint.
# A window that looks past a block's end has a value there. db_follows and db_leads switch it off, so that a database
# with nothing to say changes nothing.
TERM_WINDOWS = (
    *("db_word", "db_word[-1] db_follows", "db_word[1] db_leads", "db_pair", "db_pair[1] db_leads", "db_phrase"),
    *("db_phrase db_phrase_edge", "db_value", "db_value db_value_edge"),
    *("db_value[-1] db_value_edge[-1] db_follows", "db_value[1] db_value_edge[1] db_leads"),
)
RECORD_WINDOWS = (
    *("db_key db_trust", "db_side db_trust", "db_side db_type", "db_marks db_side", "db_marks db_marks[-1]"),
    *("db_marks db_marks[1]", "db_marks db_type", "db_side db_lead db_trust"),
)
WINDOWS = TERM_WINDOWS + RECORD_WINDOWS


@dataclass(frozen=True)
class Evidence:
    labels: tuple[str, ...]  # the schema's
    findings: Mapping[str, Finding]  # by sort
    columns: Columns
    candidates: list[list[int]]  # for each block, the objects that it may describe


def gather_evidence(elements: Elements, store: Store, schema: Schema, hidden: Collection[int] = ()) -> Evidence:
    """The blocks in `hidden` see the database as if it lacked their own records. There must be an element."""
    words = read_words(elements)
    candidates, alignments = find_records(words, store, schema)
    counts = TermCounts(store, schema, {block: [own.record for own in alignments[block]] for block in hidden})
    best = [found[0] if found and block not in hidden else None for block, found in enumerate(alignments)]
    findings = {
        "emission": emission(words, counts),
        "attribute": attribute_match(words, counts),
        "record": record_match(words, schema, best),
    }
    phrases, index = words.phrases, elements.index
    columns: Columns = {
        "db_phrase_edge": 1 + (index == phrases.first[phrases.of]) + 2 * (index == phrases.last[phrases.of]),
        "db_follows": index > elements.first,
        "db_leads": index < elements.last,
    }
    for finding in findings.values():
        columns |= finding.columns
    return Evidence(counts.labels, findings, columns, candidates)


def constraint_biases(evidence: Evidence, state_labels: Sequence[Collection[str]], tau: float) -> NDArray[np.float32]:
    """[N, states]: equation 5 for each element's most confident proposal, if that is above tau.

    The paper's element is a whole phrase, so the words that share a proposal share its log-odds.
    """
    findings = list(evidence.findings.values())
    confidence, label, size = (
        np.stack([getattr(f, part) for f in findings]) for part in ("confidence", "label", "size")
    )
    best = confidence.argmax(axis=0), np.arange(confidence.shape[1])
    capped = np.clip(confidence[best], 1 - MOST_CONFIDENCE, MOST_CONFIDENCE)
    bias = np.where(confidence[best] > tau, np.log(capped / (1 - capped)) / size[best], 0).astype(np.float32)
    states = np.array([[name in names for names in state_labels] for name in evidence.labels], np.float32)
    biases: NDArray[np.float32] = states[label[best]] * bias[:, None]
    return biases


def sorts_used(evidence: Evidence, elements: Elements) -> list[tuple[str, ...]]:
    """For each block, the sorts of evidence that had something to say of it."""
    used = []
    for finding in evidence.findings.values():
        spoke = np.any([column != 0 for column in finding.columns.values()], axis=0)
        used.append(np.bincount(elements.block[spoke], minlength=len(elements.blocks)).tolist())
    return [tuple(sort for sort, n in zip(evidence.findings, row, strict=True) if n) for row in zip(*used, strict=True)]
