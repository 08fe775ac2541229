"""Speed of sum-product against vectorised NumPy and PGMax. Each peer runs as many sweeps as ecrf needs to converge."""

import importlib
from collections.abc import Callable, Iterator

import numpy as np

from benchmarks.speed.timing import GENERATED, call_timer, peer_table, race
from benchmarks.suite.setting import Setting
from benchmarks.suite.tables import Table
from ecrf import FactorGraph
from ecrf.crf.graph.solver import Floats, Ints

VARIABLES, STATES, CHAIN, LINKS_PER_VARIABLE = 100_000, 3, 10, 0.6
TARGETS = {"sum-product beside NumPy": 6}


def time_sum_product(setting: Setting) -> Iterator[Table]:
    field = random_field(VARIABLES)
    graph = build_graph(*field)
    solution, peers = graph.sum_product(), {"NumPy": numpy_solver}
    if setting.has_peer("pgmax", "it brings JAX, so it is not among the peers: install pgmax with jax 0.4.30"):
        peers["PGMax"] = pgmax_solver
    for name, make in peers.items():
        peer = make(*field, solution.iterations)
        gap = float(np.abs(peer() - solution.marginals()).max())
        times = race({f"sum-product beside {name}": call_timer(graph.sum_product)}, call_timer(peer), setting.size(15))
        yield peer_table(times, f"{GENERATED}, {VARIABLES:,} variables", name, TARGETS)
        yield Table("Agreement of sum-product", {name: {"sweeps": solution.iterations, "largest difference": gap}})
    works = {
        "sum-product": graph.sum_product,
        "building the graph, and sum-product": lambda: build_graph(*field).sum_product(),
        "max-product": graph.max_product,
    }
    times = race({name: call_timer(work) for name, work in works.items()}, None, setting.size(15))
    rows = {
        name: {f"{side} ms": 1000 * seconds for side, seconds in times[name].items()} | {"sweeps": work().iterations}
        for name, work in works.items()
    }
    yield Table("Solving a factor graph", rows, f"{VARIABLES:,} variables of {STATES} states.")


def numpy_solver(unary: Floats, edges: Ints, table: Floats, sweeps: int) -> Callable[[], Floats]:
    """Return a solver that floods float32 log messages. States are on the first axis, so operations run along rows."""
    senders, receivers = edges.T.ravel(), edges[:, ::-1].T.ravel()
    scores, factor, half = unary.T.astype(np.float32, order="C"), np.exp(table).astype(np.float32), len(edges)

    def run() -> Floats:
        messages, beliefs = np.zeros((STATES, 2 * half), np.float32), scores
        for _ in range(sweeps):
            cavities = beliefs.take(senders, 1) - np.roll(messages, half, 1)
            cavities = np.exp(cavities - cavities.max(0))
            messages = np.log(np.hstack([factor.T @ cavities[:, :half], factor @ cavities[:, half:]]))
            beliefs = scores + np.array([np.bincount(receivers, row, VARIABLES) for row in messages], np.float32)
        chances = np.exp(beliefs - beliefs.max(0))
        return np.asarray(chances / chances.sum(0)).T

    return run


def pgmax_solver(unary: Floats, edges: Ints, table: Floats, sweeps: int) -> Callable[[], Floats]:
    jax, fgraph, fgroup, infer, vgroup = map(
        importlib.import_module, ["jax", "pgmax.fgraph", "pgmax.fgroup", "pgmax.infer", "pgmax.vgroup"]
    )
    variables = vgroup.NDVarArray(num_states=STATES, shape=(VARIABLES,))
    graph, names = fgraph.FactorGraph(variable_groups=variables), variables[:]
    pairs = [[names[a], names[b]] for a, b in edges]
    graph.add_factors(fgroup.PairwiseFactorGroup(variables_for_factors=pairs, log_potential_matrix=table))
    solver = infer.build_inferer(graph.bp_state, backend="bp")
    start = solver.init(evidence_updates={variables: unary})

    def solve(arrays: object) -> object:
        arrays = solver.run(arrays, num_iters=sweeps, damping=0.0, temperature=1.0)
        return infer.get_marginals(solver.get_beliefs(arrays))[variables]

    compiled = jax.jit(solve)
    return lambda: np.asarray(compiled(start))


def random_field(variables: int) -> tuple[Floats, Ints, Floats]:
    """Return the unary scores, edges and shared pairwise table of a graph of short chains, joined at random."""
    rng, link_count = np.random.default_rng(0), int(variables * LINKS_PER_VARIABLE)
    linked = np.flatnonzero(np.arange(variables) % CHAIN)
    ends = rng.choice(variables, link_count, replace=False)
    links = np.column_stack([ends, (ends + rng.integers(2, variables // 2, link_count)) % variables])
    edges = np.vstack([np.column_stack([linked - 1, linked]), links])
    return rng.normal(size=(variables, STATES)), edges, rng.normal(size=(STATES, STATES))


def build_graph(unary: Floats, edges: Ints, table: Floats) -> FactorGraph:
    graph = FactorGraph([1])
    graph.add_unary(graph.add_variables(len(unary), STATES)[:, None], np.arange(STATES), 0, unary)
    graph.add_factors(edges, graph.add_weights(table))
    return graph
