"""A factor graph as flat arrays, and the two ways of passing messages over them.

The general way keeps float64 logarithms. A graph of pairs of variables with up to four states and mild tables
keeps float32 probabilities instead, a vector to a message, grouped by receiver. Both sweep breadth first, inwards and
outwards by turns, so two sweeps solve a tree.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecrf.crf.graph import _graph
from ecrf.forks import cached_property

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Messages = NDArray[Any]  # float64 [states of all edges], or float32 [E, LANES]

LANES = 4
# In nats; float32 ends at 87. The span of one table, and of all the messages that a variable may simply multiply.
MILD_TABLE = 30
MILD_PRODUCT = 60
# Most graphs converge within this many sweeps. These are not saved, but run again if one turns out to be the best.
UNSAVED_SWEEPS = 20


def offsets(sizes: Ints) -> Ints:
    return np.concatenate([[0], np.cumsum(sizes)]).astype(np.int64)


def spread(starts: Ints, sizes: Ints) -> Ints:
    """The ranges start:start + size, end to end."""
    return np.repeat(starts - offsets(sizes)[:-1], sizes) + np.arange(sizes.sum())


@dataclass(frozen=True)
class Group:
    """F factors over K variables each, which share a table with T terms in a cell."""

    variables: Ints  # [F, K]
    weights: Ints  # [states of the first, ..., states of the last, T]
    values: Floats  # the same shape

    def table(self, weights: Floats) -> Floats:
        terms = (weights if len(weights) else np.zeros(1))[self.weights] * self.values
        return np.asarray(terms.sum(-1))


@dataclass(frozen=True)
class Pairs:
    """The vector layout. Variables are in order of depth, and a slot holds one incoming message."""

    starts: NDArray[np.int32]  # [V + 1] each variable's slots
    middles: NDArray[np.int32]  # [V] where those from earlier variables end
    routes: NDArray[np.int32]  # [E, 2] the slot and table of the reply to each slot
    cells: NDArray[np.int32]  # [V, 2] where each variable's states start among all states, and their number
    messages: Ints  # [states of all edges] where each lies in an [E, LANES] array


class Layout:
    """All that does not depend on the weights. An edge joins a factor to one of its variables."""

    def __init__(self, sizes: Ints, groups: list[Group]) -> None:
        self.sizes, self.groups, self.starts = sizes, groups, offsets(sizes)
        self.counts = np.array([len(group.variables) for group in groups], np.int64)
        self.arities = np.repeat(np.array([group.variables.shape[1] for group in groups], np.int64), self.counts)
        cells = np.array([group.weights[..., 0].size for group in groups], np.int64)
        self.largest = int(cells.max(initial=1))
        bounds = offsets(self.arities)
        # [F, 4]: first edge, end of edges, start of the table, cells
        self.factors = np.column_stack(
            [bounds[:-1], bounds[1:], np.repeat(offsets(cells)[:-1], self.counts), np.repeat(cells, self.counts)]
        )
        ends = np.concatenate([np.empty(0, np.int64), *(group.variables.ravel() for group in groups)])
        # [E, 4]: variable, its number of states, start of its belief, start of the message to it
        self.edges = np.column_stack([ends, sizes[ends], self.starts[ends], offsets(sizes[ends])[:-1]])
        self.degrees = np.bincount(ends, minlength=len(sizes))
        self.depths, self.order = np.zeros(len(sizes), np.int64), np.empty(len(self.factors), np.int64)
        neighbours = np.repeat(np.arange(len(self.factors)), self.arities)[np.argsort(ends, kind="stable")]
        seen = np.zeros(len(sizes) + len(self.factors), np.uint8)
        _graph.search(
            offsets(self.degrees),
            neighbours,
            self.factors,
            self.edges,
            np.empty_like(sizes),
            self.order,
            self.depths,
            seen,
        )
        self.pairwise = bool(groups) and bool((self.arities == 2).all()) and sizes.max() <= LANES

    @cached_property
    def receivers(self) -> Ints:
        """The state that each entry of the messages is about."""
        return spread(self.edges[:, 2], self.edges[:, 1])

    @cached_property
    def pairs(self) -> Pairs:
        owners, count = self.edges[:, 0], len(self.sizes)
        others = owners[np.arange(len(owners)) ^ 1]
        # Like variables go side by side within a depth, so that the processor foresees the lengths of their loops.
        ranks = self.depths
        for _ in range(2):
            order = np.lexsort(
                (np.bincount(owners[ranks[others] < ranks[owners]], minlength=count), self.degrees, self.depths)
            )
            ranks = np.empty_like(order)
            ranks[order] = np.arange(count)
        later = ranks[others] > ranks[owners]
        edges, starts = np.argsort(2 * ranks[owners] + later, kind="stable"), offsets(self.degrees[order])
        slots = np.empty_like(edges)
        slots[edges] = np.arange(len(edges))
        tables = 2 * np.repeat(np.arange(len(self.groups)), self.counts)[edges // 2] + edges % 2
        return Pairs(
            starts.astype(np.int32),
            (starts[1:] - np.bincount(ranks[owners[later]], minlength=count)).astype(np.int32),
            np.column_stack([slots[edges ^ 1], tables]).astype(np.int32),
            np.column_stack([self.starts[order], self.sizes[order]]).astype(np.int32),
            spread(LANES * slots, self.edges[:, 1]),
        )

    def logarithms(self, messages: Messages) -> Floats:
        if messages.ndim == 1:
            return messages.copy()
        return np.asarray(np.log(messages.ravel()[self.pairs.messages], dtype=np.float64))

    def beliefs(self, scores: Floats, messages: Floats) -> Floats:
        return scores + np.bincount(self.receivers, messages, len(scores))

    def shifted(self, scores: Floats) -> Floats:
        """With each variable's best state at 0."""
        return np.asarray(scores - np.repeat(np.maximum.reduceat(scores, self.starts[:-1]), self.sizes))

    def best_states(self, scores: Floats) -> Ints:
        places = np.where(self.shifted(scores) == 0, np.arange(len(scores)), len(scores))
        return np.asarray(np.minimum.reduceat(places, self.starts[:-1]) - self.starts[:-1])


@dataclass(frozen=True)
class Problem:
    layout: Layout
    scores: Floats  # [states] unary scores; minus infinity where evidence rules a state out
    tables: list[Floats]
    evidence: Ints  # [V] a state, or -1


@dataclass(frozen=True)
class Schedule:
    damping: float
    tolerance: float
    max_iterations: int

    def run(
        self, sweep: Callable[[int], float], messages: Messages, first: Messages | None = None
    ) -> tuple[int, float]:
        """Sweep, and leave the steadiest messages in place. Return the number of sweeps and the least change."""
        saved = messages.copy() if first is None else first  # `first` broadcasts to the messages as they are now
        saved_at, best, least = 0, 0, np.inf
        for iteration in range(1, int(self.max_iterations) + 1):
            change = sweep(iteration)
            if change <= self.tolerance:
                return iteration, change
            if change < least:
                best, least = iteration, change
                if iteration > UNSAVED_SWEEPS:
                    saved, saved_at = messages.copy(), iteration
        messages[:] = saved
        for iteration in range(saved_at + 1, best + 1):
            sweep(iteration)
        return self.max_iterations, least


@dataclass(frozen=True, eq=False)
class Outcome:
    problem: Problem = field(repr=False)
    messages: Messages
    probabilities: Floats  # [states]
    decoded: Ints | None  # only from max-product
    iterations: int
    change: float


def solve(problem: Problem, schedule: Schedule, start: Messages | None, *, maximise: bool) -> Outcome:
    mild = problem.layout.pairwise and max(np.ptp(table) for table in problem.tables) <= MILD_TABLE
    messages, probabilities, report = (_solve_pairs if mild else _solve_general)(problem, schedule, start, maximise)
    return Outcome(problem, messages, probabilities, _decode(problem, messages) if maximise else None, *report)


def _general_arrays(problem: Problem) -> tuple[Ints, Ints, Ints, Floats]:
    tables = np.concatenate([np.empty(0), *((table - table.max()).ravel() for table in problem.tables)])
    return problem.layout.order, problem.layout.factors, problem.layout.edges, tables


def _decode(problem: Problem, messages: Messages) -> Ints:
    layout, logarithms = problem.layout, problem.layout.logarithms(messages)
    beliefs = layout.shifted(layout.beliefs(problem.scores, logarithms))
    states = layout.best_states(beliefs)
    _graph.decode(*_general_arrays(problem), logarithms, beliefs, np.empty((1, layout.largest)), states)
    return states


def _solve_general(
    problem: Problem, schedule: Schedule, start: Messages | None, maximise: bool
) -> tuple[Messages, Floats, tuple[int, float]]:
    layout, graph = problem.layout, _general_arrays(problem)
    messages = np.zeros(len(layout.receivers)) if start is None else layout.logarithms(start)
    beliefs, work = layout.beliefs(problem.scores, messages), np.empty((2, layout.largest))

    def sweep(iteration: int) -> float:
        backward = iteration % 2 == 1
        return _graph.sweep(*graph, problem.evidence, messages, beliefs, work, schedule.damping, backward, maximise)

    report = schedule.run(sweep, messages)
    probabilities = np.exp(layout.shifted(layout.beliefs(problem.scores, messages)))
    probabilities /= np.repeat(np.add.reduceat(probabilities, layout.starts[:-1]), layout.sizes)
    return messages, probabilities, report


def _solve_pairs(
    problem: Problem, schedule: Schedule, start: Messages | None, maximise: bool
) -> tuple[Messages, Floats, tuple[int, float]]:
    pairs = problem.layout.pairs
    # [sender's state, receiver's state]. Spare columns repeat the last, so that every lane of a message is positive.
    lanes = np.arange(LANES)
    sides = [side - side.max() for table in problem.tables for side in (table, table.T)]
    tables = np.exp([side.take(lanes, 0, mode="clip").take(lanes, 1, mode="clip") for side in sides]).astype(np.float32)
    span = -min(side.min() for side in sides)
    steep_degree = int(MILD_PRODUCT / max(span, 1e-6))
    first = np.ones(1, np.float32)
    if start is not None and start.ndim == 2:  # `steep_degree` assumes no message is lower than these tables make it
        first = np.maximum(start, np.float32(np.exp(-span)))
    messages, priors = np.full((len(pairs.routes), LANES), first), np.empty((len(pairs.cells), LANES), np.float32)
    solver = _graph.PairSolver(
        pairs.starts, pairs.routes, pairs.cells, problem.scores, tables, priors, messages, steep_degree
    )

    def sweep(iteration: int) -> float:
        backward, begins, ends = iteration % 2 == 1, pairs.starts, pairs.starts[1:]
        if iteration > 1 and not schedule.damping:  # a reply against the sweep would be replaced before it is read
            begins, ends = (begins, pairs.middles) if backward else (pairs.middles, ends)
        return solver.sweep(begins, ends, schedule.damping, backward, maximise)

    report = schedule.run(sweep, messages, first)
    probabilities = np.empty_like(problem.scores)
    solver.beliefs(probabilities)
    return messages, probabilities, report


def cell_totals(outcome: Outcome) -> list[Floats]:
    """For each group, the probability of each cell of its table, summed over its factors."""
    layout = outcome.problem.layout
    messages = layout.logarithms(outcome.messages)
    cavities = layout.beliefs(outcome.problem.scores, messages)[layout.receivers] - messages
    totals = []
    blocks = offsets(layout.counts * np.array([sum(table.shape) for table in outcome.problem.tables], np.int64))
    for table, first, last in zip(outcome.problem.tables, blocks[:-1], blocks[1:], strict=True):
        rows, total = cavities[first:last].reshape(-1, sum(table.shape)), np.zeros(table.size)
        step = max(1, (1 << 18) // table.size)  # factors at a time, to bound memory
        for at in range(0, len(rows), step):
            sides = np.split(np.ascontiguousarray(rows[at : at + step].T), np.cumsum(table.shape)[:-1])
            joint = sides[0]
            for side in sides[1:]:
                joint = joint[..., None, :] + side
            joint = joint.reshape(table.size, -1) + table.reshape(-1, 1)
            joint = np.exp(joint - joint.max(0))
            total += (joint / joint.sum(0)).sum(1)
        totals.append(total)
    return totals
