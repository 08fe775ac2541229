"""The chain engine beside CRFsuite, and what limits its kernels."""

from collections.abc import Iterator
from dataclasses import asdict

from benchmarks import engine
from benchmarks.kernels import limits, streaming_rate
from benchmarks.speed import inputs
from benchmarks.speed.timing import beside_peer, kernels_to_measure
from benchmarks.suite.setting import Setting
from benchmarks.suite.tables import Table

TRAININGS = {
    "converged": "training to convergence",
    "30-iterations": "training for 30 iterations",
    "l1": "training with L1",
    "all-pairs": "training with all label-feature pairs",
}
TARGETS = {
    **dict(zip(TRAININGS.values(), (12, 10, 10, 7), strict=True)),
    **{"tagging: labels": 10, "tagging: marginals as dicts": 20, "tagging: marginals as arrays": 20},
}


def training(setting: Setting) -> Iterator[Table]:
    data, train, test = inputs.chunks(setting)
    options = {"kernels": kernels_to_measure(), "peer": setting.has_peer("pycrfsuite")}
    for key, name in TRAININGS.items():
        sides = engine.compare_training(train, test, engine.TRAININGS[key], **options)
        yield beside_peer({name: {side: one.seconds for side, one in sides.items()}}, data, "python-crfsuite", TARGETS)
        yield Table(
            "What each training reached",
            {f"{name}: {side}": asdict(one) for side, one in sides.items()},
            "Memory is the growth of the peak above the feature dicts. F1 is over the test set's chunks.",
            decimals=2,
        )


def tagging(setting: Setting) -> Iterator[Table]:
    data, train, test = inputs.chunks(setting)
    rates = engine.compare_tagging(train, test, kernels=kernels_to_measure(), peer=setting.has_peer("sklearn_crfsuite"))
    tokens = sum(map(len, test[0]))
    for name, sides in rates.items():
        times = {f"tagging: {name}": {side: tokens / rate for side, rate in sides.items()}}
        yield beside_peer(times, data, "sklearn-crfsuite" if "marginals" in name else "python-crfsuite", TARGETS)


def kernels(setting: Setting) -> Iterator[Table]:
    rounds = setting.size(7)
    rows = {
        f"{one.kernel}, a {one.unit}": {"in cache": one.cached, "full size": one.full}
        | {"waiting for memory, %": round(100 * one.memory_share)}
        for one in limits(rounds)
    }
    note = f"Nanoseconds, with {kernels_to_measure()[0]}. One thread streams {streaming_rate(rounds):.0f} GB/s."
    yield Table("What limits each kernel", rows, note)
