"""The cost of comparing two records, relative to one of rapidfuzz's string comparisons."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise, starmap

from rapidfuzz.fuzz import token_set_ratio

from benchmarks.accuracy.linking import DBLP_ACM
from benchmarks.speed.timing import best_time, call_timer, ratio
from benchmarks.suite.setting import Setting
from benchmarks.suite.tables import Table
from ecrf.datatypes import Record
from ecrf.schemas.paper import PAPER
from training.matching.data import read_labelled_pairs


def time_comparisons(setting: Setting) -> Iterator[Table]:
    pairs = read_labelled_pairs(setting.need(DBLP_ACM), "dblp_acm/pairs/train")
    records = list({id(a): a for a, _, _ in pairs}.values())
    profiles = sorted((PAPER.profile(record, parsed=False) for record in records), key=lambda profile: profile.text)
    neighbours = [(a, b) for a, b in pairwise(profiles) if not PAPER.probability(a, b)]
    matches = [(a, b) for a, b, match in pairs if match]

    def first_comparison(a: Record, b: Record) -> float:
        return PAPER.probability(PAPER.profile(a, parsed=False), PAPER.profile(b, parsed=False))

    jobs: dict[str, tuple[Callable[..., object], Sequence[tuple[object, ...]]]] = {
        "rapidfuzz's token_set_ratio of two titles": (token_set_ratio, [(a.text, b.text) for a, b in neighbours]),
        "a record's search text": (PAPER.search_text, list(zip(records))),
        "a record's exact keys": (PAPER.exact_keys, list(zip(records))),
        "rejecting an alphabetical neighbour": (PAPER.probability, neighbours),
        "preparing and comparing a match": (first_comparison, matches),
    }
    costs = {
        name: 1e6 * best_time(call_timer(lambda job=job: list(starmap(*job))), 5) / len(job[1])
        for name, job in jobs.items()
    }
    first = next(iter(costs.values()))
    yield Table("Costs of matching", {name: {"µs": cost, "ratio": ratio(cost, first)} for name, cost in costs.items()})
