"""Accuracy of removing the duplicates of three literature searches, on which nothing is fitted."""

import csv
import lzma
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from benchmarks.accuracy.counts import Counts
from benchmarks.suite.setting import Setting
from benchmarks.suite.tables import Table
from ecrf.database.clustering import cluster_records
from ecrf.schemas.paper import PAPER
from training.matching.data import import_rows

SEARCHES = ("stroke", "diabetes", "digital_work")
COLUMNS = ("title", "author", "year", "journal", "volume", "number", "pages", "doi")  # that all three have


def read_search(data: Path, name: str) -> tuple[list[dict[str, str]], dict[str, str]]:
    """Return a search's rows, and a map from the "ID" of each to that of its work."""
    folder = data / "linking" / name
    packed = next(folder.glob("records*.csv.xz"))
    with lzma.open(packed, "rt", encoding="utf-8-sig", errors="replace", newline="") as file:
        rows = [row | {"ID": row.get("ID") or f"id_{int(row['record_id']):07}"} for row in csv.DictReader(file)]
    with (folder / "merged_record_ids.csv").open(encoding="utf-8", newline="") as file:
        groups = [row["merged_ids"].split(";") for row in csv.DictReader(file)]
    work = {id_: min(group) for group in groups for id_ in group}
    return rows, {row["ID"]: work.get(row["ID"], row["ID"]) for row in rows}


def count_removals(groups: Iterable[Sequence[Hashable]], gold: Mapping[Hashable, str]) -> Counts:
    """Count the duplicates removed. In a group, each repeat of a work is right, and each further work is wrong."""
    right = removed = 0
    for group in groups:
        right += len(group) - len({gold[id_] for id_ in group})
        removed += len(group) - 1
    return Counts(right, removed, len(gold) - len(set(gold.values())))


def score_search(rows: Sequence[Mapping[str, str]], works: Mapping[str, str]) -> dict[str, float]:
    """Cluster a search as `dedupe` does, and again with the right answer to each doubt."""
    samples, gold = [(record, False) for record in import_rows(rows, COLUMNS)], dict(enumerate(works.values()))
    clusters = cluster_records(PAPER, samples)
    counts, same = count_removals(clusters.groups, gold), [(a, b) for a, b, _ in clusters.doubts if gold[a] == gold[b]]
    settled = count_removals(cluster_records(PAPER, samples, together=same).groups, gold)
    return {
        "records": len(rows),
        "F1": counts.f1,
        "false merges": counts.found - counts.right,
        "% removed after review": 100 * settled.right / settled.wanted,
        "doubts in 100 records": 100 * len(clusters.doubts) / len(rows),
    }


def score_searches(setting: Setting) -> Iterator[Table]:
    data = setting.need(*(f"linking/{name}" for name in SEARCHES))
    rows = {name: score_search(*read_search(data, name)) for name in SEARCHES}
    yield Table("Duplicates removed from literature searches", rows, "These have no dev split.", 2)
