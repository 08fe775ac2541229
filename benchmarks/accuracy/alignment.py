"""Measures how features line up across products, on the labelled ones."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations

from benchmarks.accuracy.products import f1_percent, judge_tuples
from ecrf.product_types import Mined


def score_across(gold: Sequence[dict], runs: Sequence[Sequence[Mined]]) -> dict[str, float]:
    """Score pairs of right tuples of important features on different products: do they share an id when they should?

    `gold` holds the products of all the runs in order. Only products of one run are paired.
    """
    counts: Counter[str] = Counter()
    products = iter(gold)
    for run in runs:
        found = []
        for number, (mined, product) in enumerate(zip(run, products, strict=False)):
            important = {entry["attr"] for entry in product["important"]}
            for rows, page in zip(mined.tuples.values(), product["pages"], strict=True):
                right = judge_tuples(list(rows), page)[0]
                found += [(number, row.attribute, label["attr"]) for row, label in right if label["attr"] in important]
        for (number, predicted, true), (other_number, other_predicted, other_true) in combinations(found, 2):
            if number != other_number:
                joined, same = predicted == other_predicted, true == other_true
                counts.update(joined=joined, same=same, both=joined and same)
    precision, recall = counts["both"] / (counts["joined"] or 1), counts["both"] / (counts["same"] or 1)
    return {"F1": f1_percent(precision, recall), "P": round(100 * precision, 1), "R": round(100 * recall, 1)}
