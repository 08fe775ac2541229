"""Whether memory or arithmetic limits each kernel.

Each kernel does the same work twice: on data that fits in a core's own caches, and on data of the size of CoNLL-2000's.
The time that the second adds is spent waiting for memory.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from benchmarks.speed import graphs, timing
from benchmarks.suite.setting import Setting
from benchmarks.suite.tables import Table
from ecrf import _core
from ecrf.crf import Chain, _learning
from ecrf.crf.features import read_features
from ecrf.crf.graph.solver import Schedule, solve

LABELS, SENTENCE = 22, 24
TOKENS, ATTRIBUTES, WEIGHTS, ROWS = 8800 * SENTENCE, 335_000, 450_000, 24_000
ATTRIBUTES_PER_TOKEN, ROWS_PER_TOKEN, CELLS_PER_TOKEN = 19, 13, 6
FEW_TOKENS = 40 * SENTENCE
HISTORY = 12
VECTORS_PER_ITERATION = 37  # that `set_direction` (14), `set_trial` (3) and `record_step` (20) read or write

Work = tuple[Callable[[], object], int]  # a call, and the units of work that it does


@dataclass(frozen=True)
class Limit:
    """A kernel's time on data that fits in the caches, and on data of full size."""

    kernel: str
    unit: str
    cached: float  # nanoseconds a unit
    full: float

    @property
    def memory_share(self) -> float:
        return max(1 - self.cached / self.full, 0)


def time_per_unit(*works: Work, rounds: int) -> list[float]:
    """Return each work's nanoseconds per unit. The works take turns, and short ones repeat to match the longest."""
    most = max(units for _, units in works)

    def timed(call: Callable[[], object], units: int) -> float:
        repeats = min(most // units, 200)
        return timing.call_timer(lambda: [call() is None for _ in range(repeats)])() / (repeats * units) * 1e9

    return [min(times) for times in zip(*([timed(*work) for work in works] for _ in range(rounds)), strict=True)]


def draw_zipf(count: int, among: int) -> np.ndarray:
    """Draw `count` numbers below `among` by Zipf's law, as attributes occur."""
    return (among ** np.random.default_rng(count).random(count)).astype(np.int32) - 1


def random_chain(attributes: int) -> Chain:
    """Return a chain with keys 1, 2, ..., of which the commonest have weights for four labels and the rest for one."""
    rng = np.random.default_rng(0)
    keys = np.arange(1, attributes + 1, dtype=np.uint64)
    keys = np.repeat(keys, np.where(keys <= attributes * ROWS // ATTRIBUTES, 4, 1))
    labels = [str(label) for label in range(LABELS)]
    weights, transitions = rng.normal(size=len(keys)), rng.normal(size=(LABELS, LABELS))
    return Chain.from_weights(labels, keys, np.arange(len(keys)) % LABELS, weights, transitions)


def gradient_work(row_count: int, weight_count: int, *, bare: bool = False) -> Work:
    """Prepare a gradient pass over TOKENS tokens. `bare` tokens have no attributes, so skip gather and scatter."""
    rng, width = np.random.default_rng(0), _core.row_width(LABELS)
    starts = np.arange(0, TOKENS + 1, SENTENCE)
    indptr = np.cumsum([0, *rng.integers(ROWS_PER_TOKEN - 2, ROWS_PER_TOKEN + 3, TOKENS)]) * (not bare)
    tokens = np.arange(TOKENS * CELLS_PER_TOKEN) // CELLS_PER_TOKEN
    places = tokens % SENTENCE * width + rng.integers(0, LABELS, len(tokens))
    cells = np.column_stack([draw_zipf(len(tokens), weight_count), places]).astype(np.int32)
    batch = _learning.Batch(
        starts,
        rng.integers(0, LABELS, TOKENS, np.int32),
        np.ones(len(starts) - 1, np.float32),
        (indptr, draw_zipf(indptr[-1] + 1, row_count), None),
        (starts * CELLS_PER_TOKEN * (not bare), cells, None),
    )
    work = _core.Workspace(_core.Transitions(random_chain(1).transitions), SENTENCE)
    weights, sums = np.full((2, weight_count), 0.01, np.float32)
    rows, row_sums = _core.new_rows(2 * row_count, LABELS).reshape(2, -1)
    rows += 0.01
    steps = np.zeros((LABELS, LABELS))
    return partial(batch.add_gradient, work, 0, len(starts) - 1, weights, rows, width, sums, row_sums, steps), TOKENS


def decoding_work(kernel: Callable[..., object], tokens: int, *, marginals: bool) -> Work:
    work = _core.Workspace(_core.Transitions(random_chain(1).transitions), SENTENCE)
    scores = np.random.default_rng(0).standard_normal((tokens, LABELS), np.float32)
    out = np.empty_like(scores) if marginals else np.empty(tokens, np.int32)
    return partial(kernel, work, scores, np.arange(0, tokens + 1, SENTENCE), out), tokens


def optimiser_work(size: int) -> Work:
    search = _learning.LbfgsState(np.ones(size, np.float32), 0, 0, None, HISTORY)
    for vector in search.history, search.gradient, search.trial_gradient:
        vector.fill(1)
    scales = np.full(HISTORY + 1, 0.01, np.float32)
    return lambda: (
        search.set_direction(scales, 0, size),
        search.set_trial(1, 0, size),
        search.record_step(0, HISTORY, 0, size),
    ), size


def hashing_work(tokens: int) -> Work:
    names = [f"name{number}" for number in range(ATTRIBUTES_PER_TOKEN)]
    words = draw_zipf(tokens * len(names), ATTRIBUTES).reshape(-1, SENTENCE, len(names)).tolist()
    X = [[dict(zip(names, map(str, token), strict=True)) for token in sentence] for sentence in words]
    return partial(read_features, X), tokens


def lookup_work(attributes: int) -> Work:
    tokens = TOKENS // 4
    keys = draw_zipf(tokens * ATTRIBUTES_PER_TOKEN, attributes).astype(np.uint64) + 1
    indptr = np.arange(tokens + 1) * ATTRIBUTES_PER_TOKEN
    return partial(random_chain(attributes).unchecked_scores, indptr, keys, None), tokens


def sum_product_work(variables: int) -> Work:
    unary, edges, table = graphs.random_field(variables)
    solution = graphs.build_graph(unary, edges, table / 2).sum_product()
    call = partial(solve, solution._outcome.problem, Schedule(0, 1e-4, 100), None, maximise=False)
    return call, len(edges) * (solution.iterations + 1)  # The first sweep sends both ways along an edge.


def measure_limits(rounds: int) -> list[Limit]:
    def limit(kernel: str, unit: str, make: Callable[[int], Work], small: int, large: int) -> Limit:
        return Limit(kernel, unit, *time_per_unit(make(small), make(large), rounds=rounds))

    passes = gradient_work(2, 2, bare=True), gradient_work(100, 2000), gradient_work(ROWS, WEIGHTS)
    bare, cached, full = time_per_unit(*passes, rounds=rounds)
    return [
        Limit("gather and scatter", "token", cached - bare, full - bare),
        limit("forward-backward", "token", partial(decoding_work, _core.marginals, marginals=True), FEW_TOKENS, TOKENS),
        limit("Viterbi", "token", partial(decoding_work, _core.viterbi, marginals=False), FEW_TOKENS, TOKENS),
        limit("optimiser, seen pairs", "weight", optimiser_work, 8000, WEIGHTS),
        limit("optimiser, all pairs", "weight", optimiser_work, 8000, ATTRIBUTES * LABELS),
        limit("hashing dicts", "token", hashing_work, FEW_TOKENS // 2, TOKENS // 4),
        limit("looking up weights", "token", lookup_work, 2000, ATTRIBUTES),
        limit("sum-product", "message", sum_product_work, 8000, graphs.VARIABLES),
    ]


def streaming_rate(rounds: int) -> float:
    """Measure the gigabytes a second that one thread moves when NumPy adds two long vectors into a third."""
    a, b, total = np.ones((3, 1 << 25), np.float32)
    return 1 / time_per_unit((partial(np.add, a, b, out=total), 3 * a.nbytes), rounds=rounds)[0]


def time_kernels(setting: Setting) -> Iterator[Table]:
    rounds, rows = setting.size(7, 2), {}  # The first round also pays for touching new memory.
    for limit in measure_limits(rounds):
        row = {
            "in cache": limit.cached,
            "full size": limit.full,
            "waiting for memory, %": round(100 * limit.memory_share),
        }
        streamed = {"GB/s": 4 * VECTORS_PER_ITERATION / limit.full} if limit.unit == "weight" else {}
        rows[f"{limit.kernel}, a {limit.unit}"] = row | streamed
    note = f"Nanoseconds, with {_core.kernels_in_use()}. One thread streams {streaming_rate(rounds):.0f} GB/s."
    yield Table("What limits each kernel", rows, note)
