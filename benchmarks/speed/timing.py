"""Races between each set of ecrf's kernels and a peer, and the tables that they fill."""

import os
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

from benchmarks.speed.commands import Cost, cost_of
from benchmarks.suite.setting import Missing
from benchmarks.suite.tables import Cells, Plot, Table
from ecrf import _core

Timer = Callable[[], float]  # does the work, and gives its seconds
Times = Mapping[str, float]  # seconds, for each set of kernels and for PEER if it ran

PEER, GENERATED = "peer", "generated"
_TICK = 1e-9  # stands for a time too short for the clock


def kernels_to_measure() -> list[str]:
    """All the vectorised ones that this processor runs, unless ECRF_KERNELS names one."""
    vectorised = [name for name in _core.available_kernels() if name != "plain"]
    return [_core.kernels_in_use()] if os.environ.get("ECRF_KERNELS") or not vectorised else vectorised


@contextmanager
def using(kernels: str) -> Iterator[None]:
    """In this process and in those that it starts."""
    before, variable = _core.kernels_in_use(), os.environ.get("ECRF_KERNELS", "")
    _core.use_kernels(kernels)
    os.environ["ECRF_KERNELS"] = kernels
    try:
        yield
    finally:
        _core.use_kernels(before)
        os.environ["ECRF_KERNELS"] = variable


def call(work: Callable[[], object], clock: Callable[[], float] = time.process_time) -> Timer:
    """The time includes freeing the result."""

    def timer() -> float:
        start = clock()
        work()
        return clock() - start

    return timer


def need_posix() -> None:
    if sys.platform == "win32":
        raise Missing("Windows does not give a command's CPU time and memory this way: use WSL")


def command_cost(*arguments: object) -> Cost:
    need_posix()
    return cost_of(*arguments)


def command(*arguments: object) -> Timer:
    """Of Python with these arguments."""
    return lambda: command_cost(*arguments).seconds


def best(timer: Timer, rounds: int = 3) -> float:
    return min(timer() for _ in range(rounds))


def race(ours: Mapping[str, Timer], peer: Timer | None, rounds: int = 3) -> dict[str, Times]:
    """The least times of each of our works. All run by turns, so that a change of load falls on all alike."""
    times: dict[str, dict[str, float]] = {name: {} for name in ours}
    for number in range(rounds):
        theirs = {PEER: peer()} if peer else {}
        for name, timer in ours.items():
            taken = dict(theirs)
            for kernels in kernels_to_measure()[:: -1 if number % 2 else 1]:  # the first finds the caches cold
                with using(kernels):
                    taken[kernels] = timer()
            times[name] |= {side: min(seconds, times[name].get(side, seconds)) for side, seconds in taken.items()}
    return times


def ratio(numerator: float, denominator: float) -> float:
    return numerator / max(denominator, _TICK)


def beside_peer(times: Mapping[str, Times], data: str, peer: str, targets: Mapping[str, int] | None = None) -> Table:
    rows = {}
    for name, own in times.items():
        ratios = {side: ratio(own[PEER], own[side]) for side in own if side != PEER and PEER in own}
        target = {"target": targets[name]} if targets and name in targets else {}
        rows[name] = ratios | target | _milliseconds(own) | {"peer": peer if PEER in own else "skipped", "data": data}
    note = "Under each set of kernels is the peer's CPU time over ecrf's. Targets are for avx2 on the corpora."
    plot = Plot("speed", tuple(kernels_to_measure()), "times as fast as the peer", mark=1)
    return Table("Speed beside the peers", rows, note, plot=plot)


def above_floor(times: Mapping[str, Times], data: str, floor: str) -> Table:
    rows = {}
    for name, own in times.items():
        ratios = {side: ratio(own[side], own[PEER]) for side in own if side != PEER}
        rows[name] = ratios | _milliseconds(own, "floor") | {"floor": floor, "data": data}
    note = (
        "Under each set of kernels is ecrf's CPU time over that of a library that does only the first step of the work."
    )
    return Table("Cost above a floor", rows, note)


def _milliseconds(times: Times, peer: str = PEER) -> Cells:
    return {f"{peer if side == PEER else side} ms": 1000 * times[side] for side in sorted(times, key=PEER.__eq__)}
