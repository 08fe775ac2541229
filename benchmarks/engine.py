"""The chain engine beside python-crfsuite and sklearn-crfsuite, on CoNLL-2000.

    python -m benchmarks.engine DATA [JOB...]

DATA holds train.txt and test.txt, itself or under sequences/conll2000. Times are CPU time on one thread, from feature
dicts. Each training runs in a process of its own, so that its peak memory can be read.
"""

import argparse
import importlib.util
import multiprocessing
import os
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from benchmarks.conll import chunk_f1, read_chunks
from ecrf import CRF, _core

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


@dataclass(frozen=True)
class Training:
    seconds: float
    megabytes: float  # the growth of the peak, above the feature dicts
    iterations: int
    objective: float
    f1: float

    def __str__(self) -> str:
        return (
            f"{self.seconds:7.2f} s {self.megabytes:5.0f} MB {self.iterations:4} iterations, "
            f"objective {self.objective:.2f}, F1 {self.f1:.2f}"
        )


def peak_megabytes() -> float:
    if sys.platform == "win32":
        return float("nan")
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10)


def train(folder: Path, options: dict, *, peer: bool) -> Training:
    X, y = read_chunks(folder / "train.txt")
    with tempfile.TemporaryDirectory() as scratch:
        memory, start = peak_megabytes(), time.process_time()
        predict, iterations, objective = train_peer(X, y, options, scratch) if peer else train_ours(X, y, options)
        seconds, memory = time.process_time() - start, peak_megabytes() - memory
        X, y = read_chunks(folder / "test.txt")
        return Training(seconds, memory, iterations, objective, chunk_f1(y, predict(X)))


def train_ours(X: list, y: list, options: dict) -> tuple[Callable, int, float]:
    model = CRF(**options).fit(X, y)
    return model.predict, model.n_iter_, model.objective_


def train_peer(X: list, y: list, options: dict, scratch: str) -> tuple[Callable, int, float]:
    import pycrfsuite

    trainer = pycrfsuite.Trainer("lbfgs", {PEER_NAMES.get(name, name): value for name, value in options.items()}, False)
    for tokens, labels in zip(X, y, strict=True):
        trainer.append(tokens, labels)
    path = os.path.join(scratch, "model")
    trainer.train(path)

    def predict(X: list) -> list:
        tagger = pycrfsuite.Tagger()
        with tagger.open(path):
            return [tagger.tag(tokens) for tokens in X]

    return predict, trainer.logparser.last_iteration["num"], trainer.logparser.last_iteration["loss"]


def compare_training(folder: Path, job: str) -> None:
    def in_new_process(*, peer: bool) -> Training:
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            return pool.submit(train, folder, TRAININGS[job], peer=peer).result()

    ours = in_new_process(peer=False)
    print(f"  ecrf            {ours}")
    if installed("pycrfsuite"):
        theirs = in_new_process(peer=True)
        print(f"  python-crfsuite {theirs}\n  ratio {theirs.seconds / ours.seconds:.1f}x")


def compare_tagging(folder: Path) -> None:
    """Both sides tag with a model of their own, trained for ten iterations: the weights' values do not affect speed."""
    if not installed("sklearn_crfsuite"):
        return
    import sklearn_crfsuite

    training = read_chunks(folder / "train.txt")
    ours, theirs = CRF(max_iterations=10).fit(*training), sklearn_crfsuite.CRF(max_iterations=10).fit(*training)
    del training
    X, _ = read_chunks(folder / "test.txt")
    tagger = theirs.tagger_
    contests = {
        "labels": (lambda: ours.predict(X), lambda: [tagger.tag(tokens) for tokens in X]),
        "labels, a call a sentence": (lambda: [ours.predict([x]) for x in X], lambda: [tagger.tag(x) for x in X]),
        "marginals as arrays": (lambda: ours.predict_proba(X), lambda: theirs.predict_marginals(X)),
        "marginals as dicts": (lambda: ours.predict_marginals(X), lambda: theirs.predict_marginals(X)),
    }
    for name, pair in contests.items():
        rounds = [[seconds_of(work) for work in pair] for _ in range(5)]
        our_rate, their_rate = (sum(map(len, X)) / min(times) for times in zip(*rounds, strict=True))
        print(f"  {name:26}{our_rate:11,.0f} tokens/s, peer {their_rate:8,.0f}, ratio {our_rate / their_rate:.1f}x")


def compare_threads(folder: Path) -> None:
    X, y = read_chunks(folder / "train.txt")
    one, two = (seconds_of(lambda n=n: CRF(n_jobs=n).fit(X, y), time.perf_counter) for n in (1, 2))
    print(f"  100 iterations by the clock: {one:.2f} s on one thread, {two:.2f} s on two, ratio {one / two:.2f}x")


def seconds_of(work: Callable[[], object], clock: Callable[[], float] = time.process_time) -> float:
    start = clock()
    work()
    return clock() - start


def installed(module: str) -> bool:
    if (found := importlib.util.find_spec(module)) is None:
        print(f"  skipped: {module} is not installed")
    return found is not None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("jobs", nargs="*", metavar="job", help=f"any of {', '.join(JOBS)} (default: all)")
    arguments = parser.parse_args()
    folders = arguments.data / "sequences" / "conll2000", arguments.data
    folder = next((folder for folder in folders if (folder / "train.txt").is_file()), None)
    if folder is None:
        parser.error(f"{arguments.data} holds no CoNLL-2000 train.txt")
    if unknown := set(arguments.jobs) - set(JOBS):
        parser.error(f"there is no job {min(unknown)}")
    print(f"kernels: {_core.kernels_in_use()}")
    for job in arguments.jobs or JOBS:
        print(job, flush=True)
        if job in TRAININGS:
            compare_training(folder, job)
        else:
            (compare_tagging if job == "tagging" else compare_threads)(folder)


if __name__ == "__main__":
    main()
