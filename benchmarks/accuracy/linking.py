"""Accuracy of record linkage: how well the database tells which mentions are of one work."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from math import comb
from pathlib import Path
from random import Random

import ecrf
from benchmarks.accuracy.counts import Counts
from benchmarks.suite.setting import DBLP, Setting
from benchmarks.suite.tables import Table
from ecrf.database.connection import MEMORY
from ecrf.database.store import Store
from ecrf.datatypes import Record
from ecrf.object_types import Mention
from ecrf.schemas.paper import PAPER
from training.matching.copies import make_copy
from training.matching.data import (
    DBLP_DEV_PART,
    DBLP_TEST_PART,
    read_cora_strings,
    read_dblp_groups,
    read_labelled_pairs,
)

DBLP_ACM = "linking/dblp_acm"
LABELLED_SETS = {
    "DBLP-Scholar": {"dev": "dblp_scholar/train", "test": "dblp_scholar/valid"},
    "DBLP-ACM": {"dev": "dblp_acm/pairs/valid", "test": "dblp_acm/pairs/test"},
}
COPIES = 5000


def link(records: Sequence[Record], texts: Sequence[str] = (), *, seed: int | None = None) -> list[int]:
    """Add the records to a new store, and return the id of each one's object.

    If `texts` are given, the records count as parsed from them. A seed shuffles the order in which they are added.
    """
    order = list(range(len(records)))
    if seed is not None:
        Random(seed).shuffle(order)
    store = Store(MEMORY)
    ids = store.add(PAPER, (Mention(records[i], "", i, bool(texts), texts[i] if texts else "") for i in order))
    store.close()
    return [id_ for _, id_ in sorted(zip(order, ids, strict=True))]


def pairwise_score(objects: Sequence[Hashable], clusters: Sequence[Hashable]) -> Counts:
    """Count the pairs of mentions that share an object, a gold cluster, and both."""

    def pairs(labels: Sequence[Hashable]) -> int:
        return sum(comb(size, 2) for size in Counter(labels).values())

    return Counts(pairs(list(zip(objects, clusters, strict=True))), pairs(objects), pairs(clusters))


def cora_scores(data: Path, split: str, seeds: Sequence[int | None] = (None,)) -> list[Counts]:
    """Parse and link Cora's references, and return the pairwise counts for each seed."""
    texts, clusters = read_cora_strings(data, split)
    records = [result.record for result in ecrf.load("citation").extract_many(texts)]
    return [pairwise_score(link(records, texts, seed=seed), clusters) for seed in seeds]


def score_labelled_pairs(data: Path, name: str, split: str) -> Counts:
    """Link all records of a set's labelled pairs in one store, and return the counts over those pairs."""
    pairs = read_labelled_pairs(data, LABELLED_SETS[name][split])
    records = {id(record): record for pair in pairs for record in pair[:2]}
    objects = dict(zip(records, link(list(records.values())), strict=True))
    joined = [match for a, b, match in pairs if objects[id(a)] == objects[id(b)]]
    return Counts(sum(joined), len(joined), sum(match for _, _, match in pairs))


def score_linking(setting: Setting) -> Iterator[Table]:
    data, split = setting.need("linking/cora1879", DBLP_ACM, "linking/dblp_scholar"), setting.split
    sets = {name: score_labelled_pairs(data, name, split) for name in LABELLED_SETS}
    sets["Cora strings"] = cora_scores(data, split)[0]
    rows = {name: {"F1": each.f1, "precision": each.precision, "recall": each.recall} for name, each in sets.items()}
    yield Table("Linking mentions of one work", rows, "", 2)


def count_wrong_merges(setting: Setting) -> Iterator[Table]:
    """Count wrong merges among records by the same first authors, and the noisy copies that find their original."""
    groups = read_dblp_groups(setting.need(DBLP), [DBLP_TEST_PART if setting.split == "test" else DBLP_DEV_PART])
    records = [
        {key: value for key, value in record.items() if key not in ("DOI", "event-title")}
        for group in groups
        for record in group
    ]
    random = Random(1)
    chosen = random.sample(range(len(records)), min(COPIES, len(records)))
    objects = link(records + [make_copy(records[index], random, records, cited=False) for index in chosen])
    originals, copies = objects[: len(records)], objects[len(records) :]
    reunited, taken = sum(originals[index] == id_ for index, id_ in zip(chosen, copies, strict=True)), set(originals)
    rows = {
        "distinct records": {"count": len(records), "joined another": len(records) - len(taken)},
        "noisy copies": {
            "count": len(copies),
            "joined their own": reunited,
            "joined another": sum(id_ in taken for id_ in copies) - reunited,
        },
    }
    yield Table("Linking among DBLP records by the same first authors", rows)
