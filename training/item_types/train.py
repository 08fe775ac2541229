"""Remake the model of CSL types: python -m training.item_types DATA

It takes about two minutes once the references are rendered, and needs scikit-learn. The model is a multinomial logistic
regression. Reading the references' fields uses the present model, though only to recognise the genre of a thesis.
"""

import argparse
import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax
from sklearn.feature_extraction import DictVectorizer

from ecrf.kinds.citation.record import type_features as features
from ecrf.kinds.citation.record.item_type import WEIGHTS, infer_item_type
from training.item_types.examples import (
    Typed,
    drop_fields,
    is_held_out,
    shorten_books,
    type_dblp,
    type_listed_values,
    type_real,
    type_rendered,
)
from training.shared.rendering import Citation, render_citations
from training.shared.sources import read_shippable_citations, read_shippable_lists, read_training_dblp

RENDERED, HELD_OUT, DBLP_PAPERS = 60_000, 5000, 4000
EPOCHS, BATCHES, RATE, PENALTY = 25, 60, 0.4, 0.7
SCALE = 10  # a weight is stored as a whole number, this many times its value
MIN_COUNT = 4  # a rarer feature is dropped
# How much an example counts. Rendering gives the rare types far more than their share of real lists.
_SHARES = dict.fromkeys(("article-journal", "book", "chapter", "paper-conference", "webpage", "document"), 1.0)
_RARE_SHARE = 0.5


def describe(typed: Typed) -> list[tuple[str, str]]:
    """Return the (slot, feature) pairs that `infer_item_type` weighs."""
    record = typed.record
    if not typed.cues and features.is_plain(record):
        values = features.list_plain_values(record["container-title"])
    else:
        values = features.list_values(record, typed.cues, typed.institution)
    return [(slot, name) for slot, value in values for name in features.describe_value(slot, value)]


def fit(examples: Sequence[Typed]) -> dict[str, Any]:
    """Return the content of the model's file."""
    vectoriser = DictVectorizer(dtype=np.float32)
    matrix = vectoriser.fit_transform(Counter(map(" ".join, describe(typed))) for typed in examples)
    frequent = np.flatnonzero(np.bincount(matrix.indices) >= MIN_COUNT)
    matrix, names = matrix[:, frequent], [vectoriser.feature_names_[column] for column in frequent]
    matrix.indices, matrix.indptr = matrix.indices.astype("int32"), matrix.indptr.astype("int32")

    types = sorted({name for typed in examples for name in typed.types})
    possible = np.array([[name in typed.types for name in types] for typed in examples])
    shares = np.array([_SHARES.get(typed.types[0], _RARE_SHARE) for typed in examples], dtype=np.float32)
    fitted = _fit_softmax(matrix, possible, shares)

    weights: dict[str, dict[str, str]] = defaultdict(dict)
    for name, row in zip(names, np.rint(fitted * SCALE).astype(int).tolist(), strict=True):
        if cells := [f"{item_type} {weight}" for item_type, weight in zip(types, row, strict=True) if abs(weight) > 1]:
            slot, _, feature = name.partition(" ")
            weights[slot][feature] = " ".join(cells)
    return {"types": types, "weights": weights}


def _fit_softmax(matrix: Any, possible: NDArray[np.bool_], shares: NDArray[np.float32]) -> NDArray[np.float32]:
    """Return the weights [features, types] that make the possible types likely, by AdaGrad with an L1 penalty."""
    weights = np.zeros((matrix.shape[1], possible.shape[1]), dtype=np.float32)
    squares = np.full_like(weights, 0.1)
    random = np.random.default_rng(0)
    for epoch in range(EPOCHS):
        rate = RATE * min(1, (EPOCHS - epoch) / 10)  # The last steps are small, so that the weights settle.
        for rows in np.array_split(random.permutation(len(possible)), BATCHES):
            batch = matrix[rows]
            expected = softmax(batch @ weights, axis=1)
            observed = (expected + 1e-12) * possible[rows]
            gradient = batch.T @ ((expected - observed / observed.sum(axis=1, keepdims=True)) * shares[rows, None])
            squares += gradient**2
            rates = rate / np.sqrt(squares)
            weights -= rates * gradient
            rates *= PENALTY / BATCHES
            weights -= np.clip(weights, -rates, rates)
    return weights


def gather_examples(data: Path, citations: Sequence[Citation]) -> tuple[list[Typed], dict[str, list[Typed]]]:
    """Return the examples to learn from, and by name those that are held out."""
    random = Random(0)
    rendered = type_rendered(citations[HELD_OUT:], random)
    papers = [row for row in read_training_dblp(data) if row.get("venue")]
    random.shuffle(papers)
    learnt, held_out = (
        list(type_dblp([row for row in papers if is_held_out(row["venue"]) == held][:DBLP_PAPERS], random))
        for held in (False, True)
    )
    real = type_real(read_shippable_citations(data) + read_shippable_lists(data), random)
    examples = [*rendered, *type_listed_values(rendered, random), *real, *learnt]
    examples += list(shorten_books(examples, random))
    examples += list(drop_fields(examples, random))
    return examples, {"rendered": type_rendered(citations[:HELD_OUT], random), "DBLP, other venues": held_out}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.item_types", description="Remake the model of CSL types.")
    parser.add_argument("data", type=Path, help="the folder that holds citations/, lists/ and references/")
    data = parser.parse_args().data
    examples, held_out = gather_examples(data, render_citations(data, RENDERED))
    WEIGHTS.write_text(json.dumps(fit(examples), ensure_ascii=False, indent=0) + "\n", encoding="utf-8")
    print(f"{WEIGHTS}: {WEIGHTS.stat().st_size:,} bytes")
    for name, rows in held_out.items():
        right = sum(infer_item_type(typed.record, typed.cues, typed.institution) in typed.types for typed in rows)
        print(f"{name}: {right / len(rows):.1%} of {len(rows):,}")
