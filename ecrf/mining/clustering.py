"""Average-link clustering in which rows that one page tells apart never come together, whatever lies between them."""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Sequence

from ecrf.mining.candidates.cues import Floats, Ints

_RESTATEMENT_WEIGHT = 4  # further pages that one counts for if it shows two clusters to be the same row
_SLACK = 0.02  # by which a pair may be out of turn, which bounds how often it is queued again
_MIN_SIMILARITY = 0.05  # a weaker link is taken as 0, which saves time


class Clusters:
    """Items in clusters, each of which starts alone.

    Item i stands for `sizes[i]` members. `labels[i]` has, for each page on which it is a row, that row's label. Two
    clusters clash on a page if they have different labels there, and then stay apart unless the share of their pages
    on which they clash is at most `tolerance`.
    """

    def __init__(self, sizes: Sequence[float], labels: Sequence[dict[int, str]], tolerance: float = 0) -> None:
        self._sizes, self._labels, self._tolerance = list(sizes), list(labels), tolerance
        self._weights, self._leaders = sizes, list(range(len(sizes)))
        self._settled: set[int] = set()

    def find(self, item: int) -> int:
        """Return the item that leads this one's cluster."""
        leaders = self._leaders
        while leaders[item] != item:
            leaders[item] = leaders[leaders[item]]
            item = leaders[item]
        return item

    def settle(self, items: Iterable[int]) -> None:
        """Keep the clusters of these items apart from each other, and from those settled before. They may grow."""
        self._settled.update(map(self.find, items))

    def join(self, leader: int, other: int) -> None:
        """Put one leader's cluster into another's."""
        self._leaders[other] = leader
        self._sizes[leader] += self._sizes[other]
        smaller, self._labels[leader] = sorted((self._labels[leader], self._labels[other]), key=len)
        self._labels[leader].update(smaller)
        if other in self._settled:
            self._settled.add(leader)

    def merge(self, first: Ints, second: Ints, similarities: Floats, threshold: float) -> None:
        """Merge clusters, the most alike first, while the mean similarity of their members is above the threshold."""
        sizes, find = self._sizes, self.find
        totals: defaultdict[int, dict[int, float]] = defaultdict(dict)  # summed over two clusters' members
        kept = similarities > _MIN_SIMILARITY
        for a, b, similarity in zip(
            first[kept].tolist(), second[kept].tolist(), similarities[kept].tolist(), strict=True
        ):
            if (x := find(a)) != (y := find(b)):
                totals[x][y] = totals[y][x] = totals[x].get(y, 0) + similarity * self._weights[a] * self._weights[b]

        # A link waits in the heap of one of its clusters, and a cluster has one place in the queue, for its best link.
        # Growth lowers all of a cluster's means by one factor, so its heap stays in order and only that place moves.
        links: dict[int, list[tuple[float, int]]] = {}
        for x, row in totals.items():
            links[x] = [(-total / sizes[y], y) for y, total in row.items() if (len(totals[y]), x) < (len(row), y)]
            heapq.heapify(links[x])
        queue = [(heap[0][0] / sizes[x], x) for x, heap in links.items() if heap]
        heapq.heapify(queue)
        while queue and queue[0][0] < -threshold:
            queued, x = queue[0]
            heap, row = links[x], totals[x]
            while heap and heap[0][1] not in row:
                heapq.heappop(heap)
            if not heap:
                heapq.heappop(queue)
                continue
            y = heap[0][1]
            if (gap := -row[y] / sizes[y]) / sizes[x] >= min(queued + _SLACK, -threshold):
                heapq.heapreplace(heap, (gap, y))
                heapq.heapreplace(queue, (heap[0][0] / sizes[x], x))
            elif self._are_apart(x, y):
                heapq.heappop(heap)
            else:
                if len(row) < len(totals[y]):
                    x, y = y, x
                    heapq.heapreplace(queue, (queued, x))
                self.join(x, y)
                links[y].clear()
                for neighbour, total in totals.pop(y).items():
                    del totals[neighbour][y]
                    if neighbour != x:
                        totals[x][neighbour] = totals[neighbour][x] = totals[x].get(neighbour, 0) + total
                        heapq.heappush(links[x], (-totals[x][neighbour] / sizes[neighbour], neighbour))

    def _are_apart(self, x: int, y: int) -> bool:
        if x in self._settled and y in self._settled:
            return True
        smaller, larger = sorted((self._labels[x], self._labels[y]), key=len)
        shared = [larger[page] == label for page, label in smaller.items() if page in larger]
        return shared.count(False) > self._tolerance * (len(smaller) + _RESTATEMENT_WEIGHT * shared.count(True))
