"""The record of a training run, under the names that python-crfsuite gives it, and the lines that `verbose` prints."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from ecrf.crf.chain import Chain
from ecrf.crf.features import read_features, read_labels
from ecrf.crf.sequences import Floats, Sequences, offsets_of
from ecrf.crf.training import Progress
from ecrf.errors import EcrfError, InputError


class LabelScore(NamedTuple):
    """How many held-out tokens have a label in both labellings, in the model's and in the reference."""

    match: int
    model: int
    ref: int
    precision: float | None  # None if the reference never has the label
    recall: float | None
    f1: float | None


@dataclass
class TrainingLog:
    """A dict for each iteration, with its `num`, `loss` and `time` in seconds, and what else was measured."""

    iterations: list[dict[str, Any]] = field(default_factory=list)

    @property
    def last_iteration(self) -> dict[str, Any] | None:
        return self.iterations[-1] if self.iterations else None

    @property
    def training_seconds(self) -> float:
        return float(sum(iteration["time"] for iteration in self.iterations))


class Holdout:
    """Labelled sequences that are scored after each iteration, and have no effect on the model."""

    def __init__(self, X: Iterable[Any], y: Iterable[Iterable[str]], labels: tuple[str, ...]) -> None:
        try:
            self._sequences = Sequences(*read_features(X))
            gold = read_labels(y, self._sequences.starts)
        except EcrfError as error:
            raise type(error)(f"in X_dev and y_dev, {error}") from None
        if not gold:
            raise InputError("X_dev has no tokens; give at least one labelled sequence, or leave it out")
        self._numbers = {label: number for number, label in enumerate(dict.fromkeys([*labels, *gold]))}
        self._gold = np.array([self._numbers[label] for label in gold])

    def score(self, chain: Chain) -> dict[str, Any]:
        """Return each label's scores, their means over all labels, and the accuracy by token and by sequence."""
        starts = self._sequences.starts
        path = chain.viterbi(chain.scores(self._sequences), starts)
        right = path == self._gold
        counts = [np.bincount(ids, minlength=len(self._numbers)).tolist() for ids in (path[right], path, self._gold)]
        scores = dict(zip(self._numbers, map(_score_label, *counts), strict=True))
        result: dict[str, Any] = {"scores": scores}
        for measure in "precision", "recall", "f1":
            result[f"avg_{measure}"] = sum(getattr(score, measure) or 0 for score in scores.values()) / len(scores)
        for unit, hits in ("item", right), ("instance", np.diff(offsets_of(~right)[starts]) == 0):
            share = Fraction(int(hits.sum()), len(hits))
            result |= {f"{unit}_accuracy": share, f"{unit}_accuracy_float": float(share)}
        return result


class Recorder:
    """Fills a `TrainingLog`. Its methods are the `watch` and `progress` of `train_chain`."""

    def __init__(
        self, holdout: Holdout | None, *, verbose: bool, progress: Callable[[Progress], object] | None
    ) -> None:
        self.log = TrainingLog()
        self._holdout, self._verbose, self._progress = holdout, verbose, progress
        self._measures: dict[str, Any] = {}
        self._clock = time.perf_counter()

    def watch(self, weights: Floats, build_chain: Callable[[Floats], Chain]) -> None:
        self._measures = {
            "active_features": int(np.count_nonzero(weights != 0)),
            "feature_norm": float(np.einsum("i,i", weights, weights, dtype=np.float64)) ** 0.5,
        }
        if self._holdout is not None:
            self._measures |= self._holdout.score(build_chain(weights))

    def progress(self, progress: Progress) -> None:
        last, self._clock = self._clock, time.perf_counter()
        entry = {"num": progress.iteration, "loss": progress.objective, "time": self._clock - last, "scores": {}}
        self.log.iterations.append(entry | self._measures)
        if self._verbose:
            print(_format_iteration(self.log.iterations[-1]), flush=True)
        if self._progress is not None:
            self._progress(progress)

    def finish(self) -> TrainingLog:
        """Print the last scores of each label, if they were asked for, and return the log."""
        if self._verbose and (scores := self._measures.get("scores")):
            width = max(map(len, ["label", *scores]))
            print(f"{'label':{width}}  precision  recall     F1  support")
            for label, (*_, support, precision, recall, f1) in sorted(scores.items()):
                print(f"{label:{width}}  {precision or 0:9.3f}  {recall or 0:6.3f}  {f1 or 0:5.3f}  {support:7}")
        return self.log


def _score_label(match: int, model: int, ref: int) -> LabelScore:
    if not ref:
        return LabelScore(match, model, ref, None, None, None)
    return LabelScore(match, model, ref, match / max(model, 1), match / ref, 2 * match / (model + ref))


def _format_iteration(entry: dict[str, Any]) -> str:
    line = (
        "Iter {num:<3} time={time:<5.2f} loss={loss:<8.2f} active={active_features:<5} feature_norm={feature_norm:.2f}"
    )
    if entry["scores"]:
        line += " precision={avg_precision:.3f} recall={avg_recall:.3f} F1={avg_f1:.3f}"
        line += " tokens={item_accuracy_float:.3f} sequences={instance_accuracy_float:.3f}"
    return line.format_map(entry)
