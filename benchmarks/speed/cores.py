"""What a second core gives, and the rates that bound a larger cluster."""

import os
from collections.abc import Iterator

import ecrf
from benchmarks import engine, scale
from benchmarks.speed import inputs
from benchmarks.speed.timing import kernels_to_measure, need_posix, ratio, using
from benchmarks.suite.setting import Missing, Setting
from benchmarks.suite.tables import Cells, Table


def _by_the_clock(name: str, one: float, two: float, data: str, more: Cells) -> Table:
    row = {"ratio": ratio(one, two), "target": 1.6, "one core, s": one, "two cores, s": two, "data": data}
    return Table("Two cores", {name: row | more}, "Wall time, so both cores must be idle.")


def two_cores(setting: Setting) -> Iterator[Table]:
    if (os.cpu_count() or 1) < 2:
        raise Missing("this machine has one core: use one that has two")
    data, train, _ = inputs.chunks(setting)
    for kernels, (one, two) in engine.compare_threads(train, kernels=kernels_to_measure()).items():
        yield _by_the_clock(f"training: {kernels}", one, two, data, {})
    need_posix()
    data, references = inputs.references(setting)
    for kernels in kernels_to_measure():
        with using(kernels):
            found = scale.two_cores(references)
        one, two = found["one_core_seconds"], found["two_cores_seconds"]
        bound = {"ratio that the CPU times allow": found["cpu_bound"]}
        yield _by_the_clock(f"extract citation: {kernels}", one, two, data, bound)


def rates(setting: Setting) -> Iterator[Table]:
    need_posix()
    data, references = inputs.references(setting)
    found = {f"{name}, references a CPU second": rate for name, rate in scale.rates(references).items()}
    found |= {f"saving, {name}": value for name, value in scale.saving(references).items()}
    found |= {f"the shipped model's pickle, {name}": v for name, v in scale.pickling(ecrf.load("citation")).items()}
    yield Table("Rates for scale", {name.replace("_", " "): {"figure": v} for name, v in found.items()}, f"On {data}.")


def cluster(setting: Setting) -> Iterator[Table]:
    need_posix()
    if setting.has_peer("distributed", 'install it with `pip install ".[dask]"`'):
        data, references = inputs.references(setting)
        rows = {name: {"references a CPU second": rate} for name, rate in scale.on_cluster(references).items()}
        yield Table("Rates on a Dask cluster", rows, f"Two workers on this machine's loopback, on {data}.")
