"""Timers, races between each set of ecrf's kernels and a peer, and the tables of their results."""

import os
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

from benchmarks.speed.commands import Cost, measure_command
from benchmarks.suite.setting import SkipJob
from benchmarks.suite.tables import Cells, Plot, Table
from ecrf import _core

Timer = Callable[[], float]  # does the work, and gives its seconds
Times = Mapping[str, float]  # seconds, for each set of kernels and for PEER if it ran

PEER, GENERATED = "peer", "generated"
_TICK = 1e-9  # stands for a time too short for the clock


def kernels_to_measure() -> list[str]:
    """Return the vectorised kernel sets that this processor runs, or only the one that ECRF_KERNELS names."""
    vectorised = [name for name in _core.available_kernels() if name != "plain"]
    return [_core.kernels_in_use()] if os.environ.get("ECRF_KERNELS") or not vectorised else vectorised


@contextmanager
def use_kernels(kernels: str) -> Iterator[None]:
    """Use a set of kernels for a while, in this process and in those that it starts."""
    before, variable = _core.kernels_in_use(), os.environ.get("ECRF_KERNELS", "")
    _core.use_kernels(kernels)
    os.environ["ECRF_KERNELS"] = kernels
    try:
        yield
    finally:
        _core.use_kernels(before)
        os.environ["ECRF_KERNELS"] = variable


def call_timer(work: Callable[[], object], clock: Callable[[], float] = time.process_time) -> Timer:
    """Return a timer of a function call. The time includes freeing the result."""

    def timer() -> float:
        start = clock()
        work()
        return clock() - start

    return timer


def require_posix() -> None:
    if sys.platform == "win32":
        raise SkipJob("Windows does not give a command's CPU time and memory this way: use WSL")


def command_cost(*arguments: object) -> Cost:
    require_posix()
    return measure_command(*arguments)


def command_timer(*arguments: object) -> Timer:
    """Return a timer of Python run with these arguments."""
    return lambda: command_cost(*arguments).seconds


def best_time(timer: Timer, rounds: int = 3) -> float:
    return min(timer() for _ in range(rounds))


def race(ours: Mapping[str, Timer], peer: Timer | None, rounds: int = 3) -> dict[str, Times]:
    """Return the best time of each of our timers under each set of kernels, and that of the peer.

    All take turns, so that a change in the machine's load affects them alike.
    """
    times: dict[str, dict[str, float]] = {name: {} for name in ours}
    for round_number in range(rounds):
        theirs = {PEER: peer()} if peer else {}
        for name, timer in ours.items():
            taken = dict(theirs)
            for kernels in kernels_to_measure()[:: -1 if round_number % 2 else 1]:  # the first finds the caches cold
                with use_kernels(kernels):
                    taken[kernels] = timer()
            times[name] |= {side: min(seconds, times[name].get(side, seconds)) for side, seconds in taken.items()}
    return times


def ratio(numerator: float, denominator: float) -> float:
    return numerator / max(denominator, _TICK)


def peer_table(times: Mapping[str, Times], data: str, peer: str, targets: Mapping[str, int] | None = None) -> Table:
    """Tabulate how many times as fast as the peer each set of kernels is."""
    rows = {}
    for name, by_side in times.items():
        ratios = {side: ratio(by_side[PEER], by_side[side]) for side in by_side if side != PEER and PEER in by_side}
        target = {"target": targets[name]} if targets and name in targets else {}
        rows[name] = (
            ratios | target | _milliseconds(by_side) | {"peer": peer if PEER in by_side else "skipped", "data": data}
        )
    note = "Under each set of kernels is the peer's CPU time over ecrf's. Targets are for avx2 on the corpora."
    plot = Plot("speed", tuple(kernels_to_measure()), "times as fast as the peer", mark=1)
    return Table("Speed beside the peers", rows, note, plot=plot)


def floor_table(times: Mapping[str, Times], data: str, floor: str) -> Table:
    """Tabulate ecrf's time as a multiple of a floor, which is a library that does only the first step of the work."""
    rows = {}
    for name, by_side in times.items():
        ratios = {side: ratio(by_side[side], by_side[PEER]) for side in by_side if side != PEER}
        rows[name] = ratios | _milliseconds(by_side, "floor") | {"floor": floor, "data": data}
    note = (
        "Under each set of kernels is ecrf's CPU time over that of a library that does only the first step of the work."
    )
    return Table("Cost above a floor", rows, note)


def _milliseconds(times: Times, peer: str = PEER) -> Cells:
    return {f"{peer if side == PEER else side} ms": 1000 * times[side] for side in sorted(times, key=PEER.__eq__)}
