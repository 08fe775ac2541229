"""Sum-product beside vectorised NumPy and PGMax. Each runs as many sweeps as ecrf needs to converge."""

from collections.abc import Iterator

import numpy as np

from benchmarks.graph import VARIABLES, build, random_field, with_numpy, with_pgmax
from benchmarks.speed.timing import GENERATED, beside_peer, call, race
from benchmarks.suite.setting import Setting
from benchmarks.suite.tables import Table


def sum_product(setting: Setting) -> Iterator[Table]:
    field = random_field(VARIABLES)
    graph = build(*field)
    solution, peers = graph.sum_product(), {"NumPy": with_numpy}
    if setting.has_peer("pgmax", "it brings JAX, so it is not among the peers: see docs/graph.md"):
        peers["PGMax"] = with_pgmax
    for name, make in peers.items():
        peer = make(*field, solution.iterations)
        gap = float(np.abs(peer() - solution.marginals()).max())
        times = race({f"sum-product beside {name}": call(graph.sum_product)}, call(peer), setting.size(15))
        yield beside_peer(times, f"{GENERATED}, {VARIABLES:,} variables", name)
        yield Table("Agreement of sum-product", {name: {"sweeps": solution.iterations, "largest difference": gap}})
