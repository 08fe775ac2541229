"""Speed of the chain CRF against python-crfsuite and sklearn-crfsuite. Both sides start from feature dicts."""

import importlib
import multiprocessing
import os
import pickle
import re
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks.conll import Corpus, chunk_f1
from benchmarks.speed import inputs
from benchmarks.speed.timing import PEER, call_timer, kernels_to_measure, peer_table, race, ratio
from benchmarks.suite.setting import Setting
from benchmarks.suite.tables import Cells, Table
from ecrf import CRF, _core

_ALL_PAIRS = {"all_possible_states": True, "all_possible_transitions": True}
TRAININGS = {  # the target speed-up over the peer, and the options of ecrf.CRF
    "training to convergence": (15, {"c2": 1.0, "max_iterations": 1000}),
    "training for 30 iterations": (10, {"c2": 1.0, "max_iterations": 30}),
    "training with L1": (10, {"c1": 0.1, "c2": 0.1, "max_iterations": 100, "all_possible_transitions": True}),
    "training with all label-feature pairs": (7, {"c2": 1.0, "max_iterations": 1000, **_ALL_PAIRS}),
}
TAGGING_TARGETS = {
    "tagging: labels": 14,
    "tagging: labels, a call a sentence": 11,
    "tagging: marginals as dicts": 20,
    "tagging: marginals as arrays": 20,
}
PEER_NAMES = {
    "all_possible_states": "feature.possible_states",
    "all_possible_transitions": "feature.possible_transitions",
}
SEQUENCES_PER_PICKLE = 200  # Loading one large pickle would itself set the peak of memory.


def time_training(setting: Setting) -> Iterator[Table]:
    """Time each training setting. Each side trains in its own process, so that its peak memory can be read."""
    data, train, test = inputs.load_chunks(setting)
    folder = setting.folder("training")
    _store(train, folder / "train")
    _store(test, folder / "test")
    sides = [*kernels_to_measure(), *([PEER] if setting.has_peer("pycrfsuite") else [])]
    note = "Memory is the growth of the peak above the feature dicts, on Linux. F1 is over the test set's chunks."
    for name, (target, options) in TRAININGS.items():
        rows = {}
        for side in sides:
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
                rows[side] = pool.submit(_train, folder, options, side).result()
        times = {side: row["seconds"] for side, row in rows.items()}
        yield peer_table({name: times}, data, "python-crfsuite", {name: target})
        yield Table("What each training reached", {f"{name}: {side}": rows[side] for side in sides}, note, decimals=2)


def time_tagging(setting: Setting) -> Iterator[Table]:
    """Time labels and marginals. Each side's model trains for only ten iterations, as weights do not affect speed."""
    data, train, (X, _) = inputs.load_chunks(setting)
    ours, labels, marginals = CRF(max_iterations=10).fit(*train), None, None
    if setting.has_peer("sklearn_crfsuite"):
        import sklearn_crfsuite

        theirs = sklearn_crfsuite.CRF(max_iterations=10).fit(*train)
        tagger = theirs.tagger_  # python-crfsuite's own
        labels = call_timer(lambda: [tagger.tag(tokens) for tokens in X])
        marginals = call_timer(lambda: theirs.predict_marginals(X))
    labelling = {
        "tagging: labels": call_timer(lambda: ours.predict(X)),
        "tagging: labels, a call a sentence": call_timer(lambda: [ours.predict([tokens]) for tokens in X]),
    }
    marginalising = {
        "tagging: marginals as dicts": call_timer(lambda: ours.predict_marginals(X)),
        "tagging: marginals as arrays": call_timer(lambda: ours.predict_proba(X)),
    }
    tokens = sum(map(len, X))
    for timers, peer, peer_name in (
        (labelling, labels, "python-crfsuite"),
        (marginalising, marginals, "sklearn-crfsuite"),
    ):
        times = race(timers, peer, rounds=5)
        yield peer_table(times, data, peer_name, TAGGING_TARGETS)
        rows = {
            name: {side: ratio(tokens, seconds) for side, seconds in by_side.items()} for name, by_side in times.items()
        }
        yield Table("Tokens tagged a second", rows)


def _store(corpus: Corpus, path: Path) -> None:
    with path.open("wb") as file:
        for first in range(0, len(corpus[0]), SEQUENCES_PER_PICKLE):
            pickle.dump([part[first : first + SEQUENCES_PER_PICKLE] for part in corpus], file)


def _load(path: Path) -> Corpus:
    X, y = [], []
    with path.open("rb") as file:
        while file.peek(1):
            tokens, labels = pickle.load(file)
            X += tokens
            y += labels
    return X, y


def _peak_megabytes() -> float:
    """Read this process's peak memory from /proc. `getrusage` would start from the parent process's peak."""
    status = Path("/proc/self/status")
    match = re.search(r"VmHWM:\s*(\d+) kB", status.read_text()) if status.exists() else None
    return int(match[1]) / 1024 if match else float("nan")


def _train(scratch: Path, options: dict, side: str) -> Cells:
    X, y = _load(scratch / "train")
    if side == PEER:
        importlib.import_module("pycrfsuite")  # before the clock starts, as ecrf was
    memory, start = _peak_megabytes(), time.process_time()
    if side == PEER:
        predict, iterations, objective = _train_peer(X, y, options, os.fspath(scratch / "model"))
    else:
        _core.use_kernels(side)
        model = CRF(**options).fit(X, y)
        predict, iterations, objective = model.predict, model.n_iter_, model.objective_
    seconds, memory = time.process_time() - start, _peak_megabytes() - memory
    X, y = _load(scratch / "test")
    f1 = chunk_f1(y, predict(X))
    return {"seconds": seconds, "megabytes": memory, "iterations": iterations, "objective": objective, "F1": f1}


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
