"""Fits the model of ecrf/database/matching/model.py to labelled evidence, and writes its weights file."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy import optimize, sparse, special

from ecrf.database.matching.model import CIRCUMSTANCES, STRICT, Evidence


class Example(NamedTuple):
    """The evidence on one pair, and whether it is a match."""

    evidence: Evidence
    match: bool
    weight: float = 1.0


def fit_model(
    examples: Iterable[Example],
    *,
    shared: Mapping[str, str] | None = None,
    hidden: int = 6,
    starts: int = 3,
    penalty: float = 0.1,
    hidden_penalty: float = 1.0,
    iterations: int = 500,
) -> dict[str, Any]:
    """Minimise the weighted log-loss plus penalty * |weights|² / 2, and return the model's parameters.

    Fields that `shared` maps to one name have the same weights. The fit is made from several random `starts`, with
    `hidden` units each, and the log-odds are averaged. The hidden layer has its own, higher penalty, so that the model
    stays additive where the examples allow it.
    """
    names, inputs, labels, mass = _tabulate(examples, shared or {})
    shape, transposed = (1 + len(names), 2 + hidden), inputs.T.tocsr()
    size = shape[0] * shape[1]
    is_strict = inputs @ np.array([0, *(name == (CIRCUMSTANCES, STRICT) for name in names)])
    is_free = np.array([True, *(field == CIRCUMSTANCES for field, _ in names)])
    lower = np.r_[np.repeat(np.where(is_free, -np.inf, 0.0), shape[1]), np.zeros(hidden)]
    penalties = np.r_[
        np.tile([penalty, *[hidden_penalty] * hidden, 3 * penalty], shape[0]), np.full(hidden, hidden_penalty)
    ]
    penalties[: shape[1]] = 0.01  # the biases

    def measure_loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        weights, output = flat[:size].reshape(shape), flat[size:]
        sums = inputs @ weights  # [examples, 2 + hidden]
        units = np.tanh(sums[:, 1:-1])
        odds = sums[:, 0] + units @ output + is_strict * sums[:, -1]
        error = mass * (special.expit(odds) - labels)
        back = np.c_[error, error[:, None] * output * (1 - units * units), error * is_strict]
        loss = mass @ (np.logaddexp(0, odds) - labels * odds) + penalties @ (flat * flat) / 2
        return loss, np.r_[(transposed @ back).ravel(), error @ units] + penalties * flat

    fits, bounds = [], optimize.Bounds(lower, np.inf)
    for seed in range(starts):
        start = np.maximum(np.random.default_rng(seed).normal(0.05, 0.2, size + hidden), lower)
        options = {"maxiter": iterations, "maxcor": 30}
        fits.append(
            optimize.minimize(measure_loss, start, jac=True, method="L-BFGS-B", bounds=bounds, options=options).x
        )
    layers = [flat[:size].reshape(shape) for flat in fits]
    mean = np.mean(layers, axis=0)
    rows = np.c_[mean[:, 0], *(layer[:, 1:-1] for layer in layers), mean[:, -1]].round(3) + 0.0
    weights: dict[str, dict[str, list[float]]] = {}
    for (field, finding), row in zip(names, rows[1:].tolist(), strict=True):
        weights.setdefault(field, {})[finding] = row
    output = (np.concatenate([flat[size:] for flat in fits]) / starts).round(3)
    return {"bias": rows[0].tolist(), "output": output.tolist(), "weights": weights}


def _tabulate(
    examples: Iterable[Example], shared: Mapping[str, str]
) -> tuple[list[tuple[str, str]], sparse.csr_array, np.ndarray, np.ndarray]:
    """Return the (field, finding) of each column but the bias's, and the distinct examples' inputs, labels and mass."""
    counts: Counter[tuple[tuple[tuple[tuple[str, str], float], ...], bool]] = Counter()
    for evidence, match, weight in examples:
        cells = [
            ((shared.get(field, field), finding), round(value, 2))
            for field, findings in evidence.items()
            for finding, value in findings.items()
        ]
        counts[tuple(sorted(cells)), match] += weight
    names = sorted({name for cells, _ in counts for name, _ in cells})
    column_of = {name: column for column, name in enumerate(names, 1)}
    rows = [[(0, 1.0), *((column_of[name], value) for name, value in cells)] for cells, _ in counts]
    columns, values = zip(*(cell for row in rows for cell in row), strict=True)
    inputs = sparse.csr_array((values, columns, np.cumsum([0, *map(len, rows)])), shape=(len(rows), 1 + len(names)))
    return names, inputs, np.array([match for _, match in counts], float), np.array(list(counts.values()))


def write_weights(parameters: Mapping[str, Any], path: Path) -> None:
    """Write a model's parameters as JSON, with a line for each finding."""
    fields = [
        f" {json.dumps(field)}: {{\n"
        + ",\n".join(f"  {json.dumps(finding)}: {json.dumps(row)}" for finding, row in findings.items())
        + "\n }"
        for field, findings in parameters["weights"].items()
    ]
    head = f'{{"bias": {parameters["bias"]},\n"output": {parameters["output"]},\n"weights": {{\n'
    path.write_text(head + ",\n".join(fields) + "\n}}\n", encoding="utf-8")
