"""The model for pairs of papers by itself: its calibration, its candidates, and sources left out of its fit."""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from benchmarks.accuracy.counts import Counts
from benchmarks.accuracy.linking import LABELLED_SETS
from benchmarks.suite.setting import DBLP, Setting
from benchmarks.suite.tables import Table
from ecrf.database.clustering import connect_similar
from ecrf.database.matching.decision import MATCH_PROBABILITY, Grouping
from ecrf.database.matching.groups import Entry, Group
from ecrf.database.matching.model import Model, logistic
from ecrf.database.search.keys import make_search_keys
from ecrf.schemas.paper import PAPER
from training.matching import papers
from training.matching.data import Pair, read_labelled_pairs

BINS = 10
SOURCES = ("linking/cora1879", "linking/dblp_acm", "linking/dblp_scholar")


def judge_pairs(model: Model, pairs: Sequence[papers.WeightedPair]) -> dict[str, float]:
    """Return the F1, the precision and the expected calibration error of a model on pairs that are judged singly."""
    profiles = [[PAPER.profile(record, parsed=pair.parsed) for record in pair[:2]] for pair in pairs]
    chances = np.array(
        [0 if PAPER.is_unrelated(*two) else logistic(model.score(PAPER.compare(*two))) for two in profiles]
    )
    labels, joined = np.array([pair.match for pair in pairs]), chances >= MATCH_PROBABILITY
    counts = Counts(int((labels & joined).sum()), int(joined.sum()), int(labels.sum()))
    gaps = np.bincount(np.minimum(chances * BINS, BINS - 1).astype(int), chances - labels)
    return {
        "F1": counts.f1,
        "precision": counts.precision,
        "calibration error %": 100 * np.abs(gaps).sum() / len(pairs),
    }


def measure_candidates(pairs: Sequence[Pair]) -> float:
    """Return the percentage of the matches that the model accepts whose records the search brings into touch."""
    grouping = Grouping(PAPER)
    entries = {id(record): Entry(record, False) for pair in pairs for record in pair[:2]}
    for entry in entries.values():
        grouping.add(Group([entry]))
    connect_similar(grouping, {entry: make_search_keys(PAPER, entry.record, False) for entry in entries.values()})
    grouping.agglomerate()
    matches = [(entries[id(a)], entries[id(b)]) for a, b, match in pairs if match]
    accepted = [pair for pair in matches if logistic(grouping.score(*pair)) >= MATCH_PROBABILITY]
    groups = [(grouping.group_of[a], grouping.group_of[b]) for a, b in accepted]
    return 100 * sum(first is second or second in first.edges for first, second in groups) / len(groups)


def score_pairs(setting: Setting) -> Iterator[Table]:
    data, rows = setting.need(*SOURCES), {}
    for name, splits in LABELLED_SETS.items():
        pairs = read_labelled_pairs(data, splits[setting.split])
        rows[name] = judge_pairs(PAPER.model, [papers.WeightedPair(*pair) for pair in pairs])
        rows[name]["% found by the search"] = measure_candidates(pairs)
    yield Table("Pairs of papers, judged singly", rows, f"Calibration is over {BINS} bins of equal width.", 2)


def score_left_out(setting: Setting) -> Iterator[Table]:
    """Refit the model without each labelled source in turn, and judge that source's training pairs."""
    data = setting.need(*SOURCES, DBLP, "citations")
    examples = {name: list(papers.gather_examples(pairs)) for name, pairs in papers.list_sources(data).items()}
    judged = {
        name: [papers.WeightedPair(*pair) for pair in read_labelled_pairs(data, splits["dev"])]
        for name, splits in LABELLED_SETS.items()
    } | {"Cora": list(papers.list_cora_pairs(data))}
    rows = {}
    for name, pairs in judged.items():
        others = chain.from_iterable(each for source, each in examples.items() if source != name)
        rows[name] = judge_pairs(Model(papers.fit_examples(others, starts=1), PAPER.weight_names), pairs)
        rows[name]["F1 of the shipped model"] = judge_pairs(PAPER.model, pairs)["F1"]
    yield Table("Pairs of a source that was left out of the fit", rows, "", 2)
