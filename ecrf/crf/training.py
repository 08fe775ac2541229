"""Trains a chain from labelled sequences: checks the options, builds the problem and runs a trainer."""

import os
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, cast

import numpy as np
from numpy.typing import ArrayLike

from ecrf.crf.chain import Chain, check_labels
from ecrf.crf.sequences import Floats, Ids, NumberedSequences, Offsets, Sequences, describe_token
from ecrf.errors import InputError, choose_error
from ecrf.limits import MAX_PENALTY, MAX_SEQUENCE_WEIGHT, MAX_THREADS
from ecrf.log import Log

if TYPE_CHECKING:
    from ecrf.crf.problem import Problem

_log = Log(__name__)
_ALGORITHMS = ("lbfgs", "perceptron")


@dataclass(frozen=True)
class Progress:
    """The state of training after an iteration. For the perceptron, the objective is the number of wrong tokens."""

    iteration: int
    max_iterations: int
    objective: float


def train_chain(
    sequences: Sequences | NumberedSequences,
    label_ids: ArrayLike,
    labels: Sequence[str],
    *,
    c1: float = 0.0,
    c2: float = 1.0,
    max_iterations: int = 100,
    algorithm: str = "lbfgs",
    min_count: int = 1,
    min_freq: float | None = None,
    all_states: bool = False,
    all_transitions: bool = True,
    sequence_weights: ArrayLike | None = None,
    initial: Chain | None = None,
    prior: Chain | None = None,
    precondition: bool = False,
    decorrelate: bool = False,
    trainer_options: Mapping[str, Any] | None = None,
    n_jobs: int = 1,
    progress: Callable[[Progress], object] | None = None,
    watch: Callable[[Floats, Callable[[Floats], Chain]], object] | None = None,
) -> Chain:
    """Train a chain on sequences in which token t has the label labels[label_ids[t]].

    "lbfgs" minimises the negative log-likelihood + c1 * sum(|w|) + c2 * sum(w ** 2). "perceptron" runs the averaged
    perceptron, which ignores the penalties.

    An attribute seen at least `min_count` times gets a weight for each label that it was seen with, or with
    `all_states` for every label. Without `all_transitions`, only the transitions that occur get a weight.
    `min_freq` then drops the weights of rare pairs: see `drop_rare_weights`.

    `initial` only sets where the search starts. `prior` is a model to adapt: the penalties apply to the change from its
    weights, the attributes of the training set get weights for every label, and its other attributes are kept. Any of
    its labels that `labels` lacks are added at the end.

    `precondition` makes L-BFGS take shorter steps in the weights that are used most, unless c1 is above 0. It reaches
    the same minimum sooner, so a search that `max_iterations` cuts short ends with a closer fit. `decorrelate` does
    that too, and then goes on in variables that are fitted to the curvature: see `ecrf.crf.preconditioning`.

    `trainer_options` go unchecked to `minimise` or `run_averaged_perceptron`. After each iteration, and before
    `progress`, `watch` is called with the weight vector and a function that builds a chain from it.
    """
    # Imported here so that a program that only tags never loads the trainers.
    from ecrf.crf.perceptron import run_averaged_perceptron
    from ecrf.crf.problem import build_problem, drop_rare_weights

    _check_options(algorithm, {"c1": c1, "c2": c2}, {"max_iterations": max_iterations, "min_count": min_count})
    threads = _count_threads(n_jobs)
    if sequences.starts[-1] == 0:
        raise InputError("the training set has no tokens; give at least one labelled sequence")
    labels = check_labels(labels)
    label_ids = _check_label_ids(label_ids, sequences.starts, len(labels))
    if prior is not None:
        labels = check_labels(list(dict.fromkeys(labels + prior.labels)))
    problem = build_problem(
        sequences, label_ids, labels, _check_sequence_weights(sequence_weights, len(sequences.starts) - 1),
        min_count=min_count, all_states=bool(all_states), all_transitions=bool(all_transitions), prior=prior,
    )  # fmt: skip
    if min_freq is not None:
        problem = drop_rare_weights(problem, min_freq)
    _log.debug("fitting %d weights on %d sequences by %s", problem.size, len(sequences.starts) - 1, algorithm)
    centre = None if prior is None else problem.copy_weights(prior)
    weights = np.zeros(problem.size, np.float32) if centre is None else centre
    if initial is not None:
        weights = problem.copy_weights(initial)
    if problem.size == 0:
        return problem.build_chain(weights, prior)

    options = dict(trainer_options or {})
    if algorithm == "perceptron":
        iterations = run_averaged_perceptron(problem, weights, **options)
    else:
        options |= {"c1": float(c1), "c2": float(c2)}
        iterations = _maximise_likelihood(problem, weights, centre, options, threads, precondition, decorrelate)
    try:
        for iteration in range(max_iterations + 1):
            if (state := next(iterations, None)) is None:
                break
            weights, objective = state
            _log.debug("iteration %d of %d: objective %.6g", iteration, max_iterations, objective)
            if iteration and watch is not None:
                watch(weights, partial(problem.build_chain, prior=prior))
            if iteration and progress is not None:
                progress(Progress(iteration, max_iterations, objective))
    except OverflowError:
        raise InputError("the feature values are too large to train on in float32; scale them down") from None
    finally:
        iterations.close()
    return problem.build_chain(weights, prior)


def _maximise_likelihood(
    problem: "Problem",
    start: Floats,
    centre: Floats | None,
    options: dict[str, Any],
    threads: int,
    precondition: bool,
    decorrelate: bool,
) -> Generator[tuple[Floats, float], None, None]:
    """Yield the weights and objective of each L-BFGS iterate. The penalties pull towards `centre`, or else 0."""
    # Imported here for the same reason as in `train_chain`.
    from ecrf.crf.lbfgs import minimise
    from ecrf.crf.likelihood import Likelihood
    from ecrf.crf.preconditioning import compute_support_units, minimise_in_stages
    from ecrf.crf.threads import ThreadTeam

    with ThreadTeam(threads) as team:
        likelihood = Likelihood(problem, team, centre)
        search: Callable[..., Iterator[tuple[Floats, float]]]
        if options["c1"] or not (precondition or decorrelate):  # OWL-QN is slower with units of support.
            search = partial(minimise, units=problem.units())
        elif decorrelate:
            search = partial(minimise_in_stages, problem)
        else:
            search = partial(minimise, units=compute_support_units(problem, likelihood))
        if centre is None:
            yield from search(likelihood, start, team=team, **options)
        else:
            changes = search(likelihood, start - centre, team=team, **options)
            yield from ((centre + change, objective) for change, objective in changes)


def _check_options(algorithm: str, penalties: dict[str, object], counts: dict[str, object]) -> None:
    if algorithm not in _ALGORITHMS:
        raise InputError(f"the algorithm {algorithm!r} is unknown; choose {' or '.join(map(repr, _ALGORITHMS))}")
    for name, value in penalties.items():
        if not isinstance(value, Real) or not 0 <= cast(float, value) <= MAX_PENALTY:
            raise choose_error(value, MAX_PENALTY)(f"{name} is {value!r}; give a number from 0 to {MAX_PENALTY:g}")
    for name, value in counts.items():
        if not isinstance(value, Integral) or int(value) < 1:
            raise InputError(f"{name} is {value!r}; give a whole number of 1 or more")


def _count_threads(n_jobs: object) -> int:
    if not isinstance(n_jobs, Integral) or not (1 <= int(n_jobs) <= MAX_THREADS or n_jobs == -1):
        raise choose_error(n_jobs, MAX_THREADS)(
            f"n_jobs is {n_jobs!r}; give from 1 to {MAX_THREADS} threads, or -1 for one on each core"
        )
    if n_jobs != -1:
        return int(n_jobs)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _check_label_ids(label_ids: ArrayLike, starts: Offsets, label_count: int) -> Ids:
    ids = np.asarray(label_ids)
    if ids.shape != (starts[-1],) or ids.dtype.kind not in "iu":
        raise InputError(f"got {ids.size} label ids for {starts[-1]} tokens; give one integer for each token")
    if (unknown := (ids < 0) | (ids >= label_count)).any():
        token = int(unknown.argmax())
        raise InputError(
            f"{describe_token(token, starts)} has the label id {ids[token]}; give one from 0 to {label_count - 1}"
        )
    return ids.astype(np.int32)


def _check_sequence_weights(sequence_weights: ArrayLike | None, count: int) -> Floats:
    if sequence_weights is None:
        return np.ones(count, np.float32)
    try:
        weights = np.asarray(sequence_weights)
    except ValueError:  # ragged lists
        weights = np.asarray(sequence_weights, object)
    if weights.shape != (count,) or weights.dtype.kind not in "biuf":
        raise InputError(
            f"the weights of {count} sequences are {sequence_weights!r:.40}; give one number for each sequence"
        )
    if not (usable := (weights >= 0) & (weights <= MAX_SEQUENCE_WEIGHT)).all():
        sequence = int(usable.argmin())
        raise choose_error(weights[sequence], MAX_SEQUENCE_WEIGHT)(
            f"sequence {sequence} has the weight {weights[sequence]}; give one from 0 to {MAX_SEQUENCE_WEIGHT:,.0f}"
        )
    return weights.astype(np.float32)
