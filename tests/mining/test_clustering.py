import random
from itertools import combinations

import numpy as np

from ecrf.mining import clustering


def merge_plainly(sizes, links, threshold):
    def mean(x, y):
        total = sum(links.get((min(a, b), max(a, b)), 0) * sizes[a] * sizes[b] for a in x for b in y)
        return total / sum(sizes[a] for a in x) / sum(sizes[b] for b in y)

    groups = {frozenset([item]) for item in range(len(sizes))}
    while len(groups) > 1 and mean(*(best := max(combinations(groups, 2), key=lambda two: mean(*two)))) > threshold:
        groups = groups - set(best) | {best[0] | best[1]}
    return groups


def merge(sizes, links, threshold):
    clusters, items = clustering.Clusters(sizes, [{} for _ in sizes]), range(len(sizes))
    clusters.merge(*np.array(list(links)).T, np.array(list(links.values())), threshold)
    return {frozenset(other for other in items if clusters.find(other) == clusters.find(item)) for item in items}


def test_merging_is_average_link_clustering(monkeypatch):
    monkeypatch.setattr(clustering, "_SLACK", 1e-12)
    for seed in range(40):
        rng = random.Random(seed)
        sizes = [rng.randint(1, 4) for _ in range(14)]
        links = {two: rng.uniform(0.06, 1) for two in combinations(range(14), 2) if rng.random() < 0.35}
        assert merge(sizes, links, 0.25) == merge_plainly(sizes, links, 0.25)
