"""How well the database tells which mentions are one work, and what a comparison costs.

    python -m benchmarks.linking DATA [--split dev|test] [JOB...]

DATA holds linking/ and references/. digital_work has no dev split, so it is only run with the test sets.
"""

import argparse
import csv
import lzma
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import comb
from pathlib import Path
from random import Random

import ecrf
from ecrf.database.connection import MEMORY
from ecrf.database.mentions import Mention
from ecrf.database.store import Store
from ecrf.kinds.citation.schema import PAPER
from ecrf.results import Record
from training.matching import DBLP_SHARE, dblp_sample
from training.matching_data import as_imported, cora_strings, dblp_acm_pairs
from training.matching_noise import noisy

ORDERS = 5
COPIES = 5000


@dataclass(frozen=True)
class Score:
    right: int
    found: int
    wanted: int

    @property
    def f1(self) -> float:
        return 200 * self.right / (self.found + self.wanted)

    def __str__(self) -> str:
        return (
            f"F1 {self.f1:.2f}: {self.right} right, {self.found - self.right} wrong, {self.wanted - self.right} missed"
        )


def link(records: Sequence[Record], texts: Sequence[str] = (), *, seed: int | None = None) -> list[int]:
    """The object of each record, parsed from `texts` if they are given. A seed shuffles the order of arrival."""
    order = list(range(len(records)))
    if seed is not None:
        Random(seed).shuffle(order)
    store = Store(MEMORY)
    ids = store.add(PAPER, (Mention(records[i], "", i, bool(texts), texts[i] if texts else "") for i in order))
    store.close()
    return [id_ for _, id_ in sorted(zip(order, ids, strict=True))]


def pairwise_score(objects: Sequence[Hashable], clusters: Sequence[Hashable]) -> Score:
    def pairs(labels: Sequence[Hashable]) -> int:
        return sum(comb(size, 2) for size in Counter(labels).values())

    return Score(pairs(list(zip(objects, clusters, strict=True))), pairs(objects), pairs(clusters))


def cora_scores(data: Path, split: str, seeds: Sequence[int | None] = (None,)) -> list[Score]:
    texts, clusters = cora_strings(data, split)
    records = [result.record for result in ecrf.load("citation").extract_many(texts)]
    return [pairwise_score(link(records, texts, seed=seed), clusters) for seed in seeds]


def dblp_acm_scores(data: Path, split: str, seeds: Sequence[int | None] = (None,)) -> list[Score]:
    """Every record of the labelled pairs goes into one database, and then the pairs are judged."""
    pairs = dblp_acm_pairs(data, "valid" if split == "dev" else split)
    records = {id(record): record for pair in pairs for record in pair[:2]}
    scores = []
    for seed in seeds:
        objects = dict(zip(records, link(list(records.values()), seed=seed), strict=True))
        joined = [match for a, b, match in pairs if objects[id(a)] == objects[id(b)]]
        scores.append(Score(sum(joined), len(joined), sum(match for _, _, match in pairs)))
    return scores


def digital_work_scores(data: Path, seeds: Sequence[int | None] = (None,)) -> list[Score]:
    """BibDedupe's measure. In an object, each repeat of a gold group is right, and each further group is wrong."""
    folder = data / "linking" / "digital_work"
    with lzma.open(folder / "records_pre_merged.csv.xz", "rt", encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    with (folder / "merged_record_ids.csv").open(encoding="utf-8", newline="") as file:
        groups = [row["merged_ids"].split(";") for row in csv.DictReader(file)]
    gold = {id_: group[0] for group in groups for id_ in group}
    labels = [gold.get(row["ID"], row["ID"]) for row in rows]
    records, scores = as_imported(rows, rows[0]), []
    for seed in seeds:
        members = defaultdict(set)
        for id_, label in zip(link(records, seed=seed), labels, strict=True):
            members[id_].add(label)
        right = len(rows) - sum(map(len, members.values()))
        scores.append(Score(right, len(rows) - len(members), len(rows) - len(set(labels))))
    return scores


def dblp(data: Path, split: str) -> None:
    """Wrong merges among distinct records by the same first authors, and how many noisy copies find their own."""
    groups, _ = dblp_sample(data, part=DBLP_SHARE - 1 if split == "test" else 1)
    records = [{key: value for key, value in each.items() if key != "DOI"} for group in groups for each in group]
    random = Random(1)
    chosen = random.sample(range(len(records)), COPIES)
    objects = link(records + [noisy(records[at], random, parsed=False) for at in chosen])
    own, copies = objects[: len(records)], objects[len(records) :]
    found, taken = sum(own[at] == id_ for at, id_ in zip(chosen, copies, strict=True)), set(own)
    print(f"  {len(records)} records, {len(records) - len(taken)} merged with another")
    print(f"  {COPIES} noisy copies, {found} joined their own, {sum(id_ in taken for id_ in copies) - found} another")


def accuracy(data: Path, split: str) -> None:
    seeds = (None, *range(ORDERS))
    sets = {"Cora strings": cora_scores(data, split, seeds), "DBLP-ACM": dblp_acm_scores(data, split, seeds)}
    if split == "test":
        sets["digital_work"] = digital_work_scores(data, seeds)
    for name, (given, *shuffled) in sets.items():
        f1s = [score.f1 for score in shuffled]
        print(f"  {name:14}{given}; in {ORDERS} random orders, {min(f1s):.2f} to {max(f1s):.2f}")


def speed(data: Path, split: str) -> None:
    from rapidfuzz.fuzz import token_set_ratio

    pairs = dblp_acm_pairs(data, "train")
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
    costs = {name: min(_microseconds(*job) for _ in range(5)) for name, job in jobs.items()}
    for name, cost in costs.items():
        print(f"  {name:44}{cost:6.1f} us {cost / next(iter(costs.values())):6.1f}x")


def _microseconds(function: Callable[..., object], calls: Sequence[tuple[object, ...]]) -> float:
    start = time.process_time()
    for arguments in calls:
        function(*arguments)
    return 1e6 * (time.process_time() - start) / len(calls)


JOBS = {"accuracy": accuracy, "dblp": dblp, "speed": speed}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("jobs", nargs="*", metavar="JOB", help=f"some of {', '.join(JOBS)}; all by default")
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    arguments = parser.parse_intermixed_args()
    if unknown := set(arguments.jobs) - set(JOBS):
        parser.error(f"unknown job {min(unknown)!r}")
    for name in arguments.jobs or JOBS:
        print(name)
        JOBS[name](arguments.data, arguments.split)


if __name__ == "__main__":
    main()
