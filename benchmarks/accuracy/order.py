"""How far the objects that mentions form depend on the order in which they arrive."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import partial
from itertools import permutations
from random import Random
from statistics import mean

import ecrf
from benchmarks.accuracy.linking import pairwise_score
from benchmarks.suite.setting import Setting
from benchmarks.suite.tables import Table
from ecrf.database import objects
from ecrf.database.clustering import cluster_records
from ecrf.database.connection import MEMORY
from ecrf.database.store import Store
from ecrf.object_types import Mention
from ecrf.schemas.paper import PAPER
from training.matching.data import read_cora_strings

ORDERS = 3
SMALL_BATCH = 20  # about one paper's references

Linker = Callable[[Sequence[Mention]], Sequence[Hashable]]  # gives each mention's object


def add_in_batches(mentions: Sequence[Mention], size: int, *, rematch: bool = False) -> list[int]:
    """Add mentions to a new store, some at a time, and return the object in which each ends."""
    store = Store(MEMORY)
    for start in range(0, len(mentions), size):
        store.add(PAPER, mentions[start : start + size])
    if rematch:
        store.rematch(PAPER)
    with store.read_transaction() as connection:
        return [stored.object for stored in objects.read_mentions_by_id(connection, range(1, len(mentions) + 1))]


def cluster_in_memory(mentions: Sequence[Mention]) -> list[int]:
    """Cluster mentions as `dedupe` does, and return the number of each one's group."""
    groups = cluster_records(PAPER, [(mention.record, mention.parsed) for mention in mentions]).groups
    return [number for _, number in sorted((at, number) for number, group in enumerate(groups) for at in group)]


def compare_orders(link: Linker, mentions: Sequence[Mention], gold: Sequence[Hashable]) -> dict[str, float]:
    """Link the mentions in random orders. Return the share of one order's objects that another lacks, and the F1."""
    partitions, scores = [], []
    for seed in range(ORDERS):
        order = Random(seed).sample(range(len(mentions)), len(mentions))
        labels = link([mentions[at] for at in order])
        members: dict[Hashable, set[int]] = {}
        for at, label in zip(order, labels, strict=True):
            members.setdefault(label, set()).add(at)
        partitions.append(set(map(frozenset, members.values())))
        scores.append(pairwise_score(labels, [gold[at] for at in order]).f1)
    return {
        "objects": mean(map(len, partitions)),
        "% that differ": mean(100 * len(first - second) / len(first) for first, second in permutations(partitions, 2)),
        "F1": mean(scores),
    }


def measure_order(setting: Setting) -> Iterator[Table]:
    texts, gold = read_cora_strings(setting.need("linking/cora1879"), setting.split)
    results = ecrf.load("citation").extract_many(texts)
    mentions = [Mention(result.record, "", at, True, result.text) for at, result in enumerate(results)]
    linkers: dict[str, Linker] = {
        "dedupe": cluster_in_memory,
        "saved at once": partial(add_in_batches, size=len(mentions)),
        f"saved {SMALL_BATCH} at a time": partial(add_in_batches, size=SMALL_BATCH),
        "the same, and matched again": partial(add_in_batches, size=SMALL_BATCH, rematch=True),
    }
    rows = {name: compare_orders(link, mentions, gold) for name, link in linkers.items()}
    yield Table("Cora's objects by order of arrival", rows, f"Each figure is a mean over {ORDERS} random orders.", 1)
