"""Sum-product on 100,000 variables beside vectorised NumPy, and PGMax where it is installed.

    python -m benchmarks.graph

Each side runs as many sweeps as ecrf needs to converge. Times are CPU time, the best of 15, on a graph already built.
"""

import importlib.util
import time
from collections.abc import Callable

import numpy as np

from ecrf import FactorGraph
from ecrf.crf.graph_solver import Floats, Ints

VARIABLES, STATES, CHAIN, LINKS_A_VARIABLE = 100_000, 3, 10, 0.6


def timed(run: Callable[[], object], repeats: int = 15) -> float:
    times = []
    for _ in range(repeats):
        start = time.process_time()
        run()
        times.append(time.process_time() - start)
    return min(times)


def with_numpy(unary: Floats, edges: Ints, table: Floats, sweeps: int) -> Callable[[], Floats]:
    """Flooding in float32 logarithms, with states on the first axis so that every operation runs along long rows."""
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


def with_pgmax(unary: Floats, edges: Ints, table: Floats, sweeps: int) -> Callable[[], Floats]:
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
    """Unary scores, edges and their shared table: short chains, joined at random."""
    rng, link_count = np.random.default_rng(0), int(variables * LINKS_A_VARIABLE)
    linked = np.flatnonzero(np.arange(variables) % CHAIN)
    ends = rng.choice(variables, link_count, replace=False)
    links = np.column_stack([ends, (ends + rng.integers(2, variables // 2, link_count)) % variables])
    edges = np.vstack([np.column_stack([linked - 1, linked]), links])
    return rng.normal(size=(variables, STATES)), edges, rng.normal(size=(STATES, STATES))


def build(unary: Floats, edges: Ints, table: Floats) -> FactorGraph:
    graph = FactorGraph([1])
    graph.add_unary(graph.add_variables(len(unary), STATES)[:, None], np.arange(STATES), 0, unary)
    graph.add_factors(edges, graph.add_weights(table))
    return graph


def main() -> None:
    field = random_field(VARIABLES)
    graph = build(*field)
    solution = graph.sum_product()
    sweeps, ours = solution.iterations, timed(graph.sum_product)
    print(f"ecrf: {ours * 1000:.1f} ms for {sweeps} sweeps")
    print(f"ecrf, building included: {timed(lambda: build(*field).sum_product()) * 1000:.1f} ms")
    print(f"ecrf, max-product: {timed(graph.max_product) * 1000:.0f} ms; {graph.max_product()}")
    for name, peer in (("numpy", with_numpy), ("pgmax", with_pgmax)):
        if importlib.util.find_spec(name) is None:
            print(f"{name}: skipped, as it is not installed")
            continue
        run = peer(*field, sweeps)
        gap, theirs = np.abs(run() - solution.marginals()).max(), timed(run)
        print(f"{name}: {theirs * 1000:.1f} ms, {theirs / ours:.1f}x; marginals differ by at most {gap:.0e}")


if __name__ == "__main__":
    main()
