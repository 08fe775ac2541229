"""The chain engine beside python-crfsuite and sklearn-crfsuite.

    python -m benchmarks.engine DATA [JOB...]

DATA holds CoNLL-2000's train.txt and test.txt, itself or under sequences/conll2000. Times are CPU time on one thread,
from feature dicts. The `compare_` functions take any corpus, and give a figure for each side: each set of kernels, and
PEER if it is installed.
"""

import argparse
import importlib.util
import multiprocessing
import os
import pickle
import re
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from benchmarks.conll import chunk_f1, read_chunks
from ecrf import CRF, _core

Corpus = tuple[list[list[dict]], list[list[str]]]  # feature dicts and labels, by sequence

PEER = "peer"
KERNELS = tuple(name for name in _core.available_kernels() if name != "plain")
TRAININGS = {
    "converged": {"c2": 1.0, "max_iterations": 1000},
    "30-iterations": {"c2": 1.0, "max_iterations": 30},
    "l1": {"c1": 0.1, "c2": 0.1, "max_iterations": 100, "all_possible_transitions": True},
    "all-pairs": {"c2": 1.0, "max_iterations": 1000, "all_possible_states": True, "all_possible_transitions": True},
}
JOBS = [*TRAININGS, "tagging", "threads"]
PEER_NAMES = {
    "all_possible_states": "feature.possible_states",
    "all_possible_transitions": "feature.possible_transitions",
}
SEQUENCES_A_PICKLE = 200  # Loading one large pickle would itself set the peak of memory.


@dataclass(frozen=True)
class Training:
    seconds: float
    megabytes: float  # the growth of the peak, above the feature dicts; NaN except on Linux
    iterations: int
    objective: float
    f1: float  # over the chunks of B- and I- labels

    def __str__(self) -> str:
        return (
            f"{self.seconds:7.2f} s {self.megabytes:5.0f} MB {self.iterations:4} iterations, "
            f"objective {self.objective:.2f}, F1 {self.f1:.2f}"
        )


def compare_training(
    train: Corpus, test: Corpus, options: dict, *, kernels: Sequence[str] = KERNELS, peer: bool = True
) -> dict[str, Training]:
    """Each side trains with the `options` of ecrf.CRF in a process of its own, so that its peak memory can be read."""
    results = {}
    with tempfile.TemporaryDirectory() as scratch:
        _store(train, Path(scratch, "train"))
        _store(test, Path(scratch, "test"))
        for side in [*kernels, *([PEER] if peer and installed("pycrfsuite") else [])]:
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
                results[side] = pool.submit(_train, Path(scratch), options, side).result()
    return results


def compare_tagging(
    train: Corpus, test: Corpus, *, kernels: Sequence[str] = KERNELS, peer: bool = True, rounds: int = 5
) -> dict[str, dict[str, float]]:
    """Tokens a second for each call and side, the best of `rounds` in which the sides take turns.

    Both sides tag with a model of their own, trained for ten iterations: the weights' values do not affect speed.
    """
    ours, X = CRF(max_iterations=10).fit(*train), test[0]
    calls = {
        "labels": (lambda: ours.predict(X), "labels"),
        "labels, a call a sentence": (lambda: [ours.predict([tokens]) for tokens in X], "labels"),
        "marginals as dicts": (lambda: ours.predict_marginals(X), "marginals"),
        "marginals as arrays": (lambda: ours.predict_proba(X), "marginals"),
    }
    timers = {(name, side): partial(_seconds_with, side, calls[name][0]) for name in calls for side in kernels}
    if peer and installed("sklearn_crfsuite"):
        import sklearn_crfsuite

        theirs = sklearn_crfsuite.CRF(max_iterations=10).fit(*train)
        tagger = theirs.tagger_  # python-crfsuite's own
        timers["labels", PEER] = partial(seconds_of, lambda: [tagger.tag(tokens) for tokens in X])
        timers["marginals", PEER] = partial(seconds_of, lambda: theirs.predict_marginals(X))
    times = zip(*([timer() for timer in timers.values()] for _ in range(rounds)), strict=True)
    rates = {key: sum(map(len, X)) / max(min(seconds), 1e-9) for key, seconds in zip(timers, times, strict=True)}
    return {
        name: {side: rates[name, side] for side in kernels} | ({PEER: rates[job, PEER]} if (job, PEER) in rates else {})
        for name, (_, job) in calls.items()
    }


def compare_threads(
    train: Corpus, *, kernels: Sequence[str] = KERNELS, max_iterations: int = 100, rounds: int = 3
) -> dict[str, tuple[float, float]]:
    """For each set of kernels, the seconds by the clock that `fit` takes on one thread and on two: best of `rounds`."""

    def seconds(side: str, threads: int) -> float:
        model = CRF(max_iterations=max_iterations, n_jobs=threads)
        return _seconds_with(side, partial(model.fit, *train), time.perf_counter)

    def best(side: str) -> tuple[float, float]:
        one, two = zip(*((seconds(side, 1), seconds(side, 2)) for _ in range(rounds)), strict=True)
        return min(one), min(two)

    return {side: best(side) for side in kernels}


def seconds_of(work: Callable[[], object], clock: Callable[[], float] = time.process_time) -> float:
    """The time includes freeing the result."""
    start = clock()
    work()
    return clock() - start


def installed(module: str) -> bool:
    return importlib.util.find_spec(module) is not None


def _seconds_with(kernels: str, work: Callable[[], object], clock: Callable[[], float] = time.process_time) -> float:
    before = _core.kernels_in_use()
    _core.use_kernels(kernels)
    try:
        return seconds_of(work, clock)
    finally:
        _core.use_kernels(before)


def _store(corpus: Corpus, path: Path) -> None:
    with path.open("wb") as file:
        for first in range(0, len(corpus[0]), SEQUENCES_A_PICKLE):
            pickle.dump([part[first : first + SEQUENCES_A_PICKLE] for part in corpus], file)


def _load(path: Path) -> Corpus:
    X, y = [], []
    with path.open("rb") as file:
        while file.peek(1):
            tokens, labels = pickle.load(file)
            X += tokens
            y += labels
    return X, y


def _peak_megabytes() -> float:
    """Linux's own count: `getrusage` would start from the peak of the parent process."""
    status = Path("/proc/self/status")
    found = re.search(r"VmHWM:\s*(\d+) kB", status.read_text()) if status.exists() else None
    return int(found[1]) / 1024 if found else float("nan")


def _train(scratch: Path, options: dict, side: str) -> Training:
    X, y = _load(scratch / "train")
    memory, start = _peak_megabytes(), time.process_time()
    if side == PEER:
        predict, iterations, objective = _train_peer(X, y, options, os.fspath(scratch / "model"))
    else:
        _core.use_kernels(side)
        model = CRF(**options).fit(X, y)
        predict, iterations, objective = model.predict, model.n_iter_, model.objective_
    seconds, memory = time.process_time() - start, _peak_megabytes() - memory
    X, y = _load(scratch / "test")
    return Training(seconds, memory, iterations, objective, chunk_f1(y, predict(X)))


def _train_peer(X: list, y: list, options: dict, path: str) -> tuple[Callable, int, float]:
    import pycrfsuite

    trainer = pycrfsuite.Trainer("lbfgs", {PEER_NAMES.get(name, name): value for name, value in options.items()}, False)
    for tokens, labels in zip(X, y, strict=True):
        trainer.append(tokens, labels)
    trainer.train(path)

    def predict(X: list) -> list:
        tagger = pycrfsuite.Tagger()
        with tagger.open(path):
            return [tagger.tag(tokens) for tokens in X]

    return predict, trainer.logparser.last_iteration["num"], trainer.logparser.last_iteration["loss"]


def _report(job: str, train: Corpus, test: Corpus, kernels: Sequence[str], *, peer: bool) -> None:
    if job in TRAININGS:
        results = compare_training(train, test, TRAININGS[job], kernels=kernels, peer=peer)
        for side, result in results.items():
            ratio = f", {results[PEER].seconds / result.seconds:.1f}x" if PEER in results and side != PEER else ""
            print(f"  {side:9}{result}{ratio}")
    elif job == "tagging":
        for name, rates in compare_tagging(train, test, kernels=kernels, peer=peer).items():
            for side, rate in rates.items():
                ratio = f", {rate / rates[PEER]:.1f}x" if PEER in rates and side != PEER else ""
                print(f"  {name:26}{side:9}{rate:11,.0f} tokens/s{ratio}")
    else:
        for side, (one, two) in compare_threads(train, kernels=kernels).items():
            print(f"  {side:9}by the clock, {one:.2f} s on one thread and {two:.2f} s on two, {one / two:.2f}x")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("jobs", nargs="*", metavar="job", help=f"any of {', '.join(JOBS)} (default: all)")
    parser.add_argument("--kernels", nargs="+", choices=_core.available_kernels(), default=KERNELS)
    parser.add_argument("--no-peer", dest="peer", action="store_false", help="time ecrf alone")
    arguments = parser.parse_args()
    folders = arguments.data / "sequences" / "conll2000", arguments.data
    folder = next((folder for folder in folders if (folder / "train.txt").is_file()), None)
    if folder is None:
        parser.error(f"{arguments.data} holds no CoNLL-2000 train.txt")
    if unknown := set(arguments.jobs) - set(JOBS):
        parser.error(f"there is no job {min(unknown)}")
    for module in "pycrfsuite", "sklearn_crfsuite":
        if arguments.peer and not installed(module):
            print(f"skipped: {module} is not installed")
    train, test = read_chunks(folder / "train.txt"), read_chunks(folder / "test.txt")
    for job in arguments.jobs or JOBS:
        print(job, flush=True)
        _report(job, train, test, arguments.kernels, peer=arguments.peer)


if __name__ == "__main__":
    main()
