"""Sum-product beside vectorised NumPy and PGMax. Each runs as many sweeps as ecrf needs to converge."""

from collections.abc import Iterator

import numpy as np

from benchmarks.graph import CHAIN, LINKS, STATES, VARIABLES, with_numpy, with_pgmax
from benchmarks.speed.timing import GENERATED, beside_peer, call, race
from benchmarks.suite.setting import Setting
from benchmarks.suite.tables import Table
from ecrf import FactorGraph


def sum_product(setting: Setting) -> Iterator[Table]:
    random, linked = np.random.default_rng(0), np.flatnonzero(np.arange(VARIABLES) % CHAIN)
    ends = random.choice(VARIABLES, LINKS, replace=False)
    others = (ends + random.integers(2, VARIABLES // 2, LINKS)) % VARIABLES
    edges = np.vstack([np.column_stack([linked - 1, linked]), np.column_stack([ends, others])])
    unary, table = random.normal(size=(VARIABLES, STATES)), random.normal(size=(STATES, STATES))
    graph = FactorGraph([1])
    graph.add_unary(graph.add_variables(VARIABLES, STATES)[:, None], np.arange(STATES), 0, unary)
    graph.add_factors(edges, graph.add_weights(table))
    solution, peers = graph.sum_product(), {"NumPy": with_numpy}
    if setting.has_peer("pgmax", "it brings JAX, so it is not among the peers: see docs/graph.md"):
        peers["PGMax"] = with_pgmax
    for name, make in peers.items():
        peer = make(unary, edges, table, solution.iterations)
        gap = float(np.abs(peer() - solution.marginals()).max())
        times = race({f"sum-product beside {name}": call(graph.sum_product)}, call(peer), setting.size(15))
        yield beside_peer(times, f"{GENERATED}, {VARIABLES:,} variables", name)
        yield Table("Agreement of sum-product", {name: {"sweeps": solution.iterations, "largest difference": gap}})
