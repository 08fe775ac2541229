"""Which mentions are about one feature, whatever they call it and however they spell its value."""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ecrf.mining.candidates.cues import Cues, Floats, Ints, Weights, logistic, numbered
from ecrf.mining.candidates.lexicon import near_seeds
from ecrf.mining.candidates.words import CONNECTORS, Quantity, quantities, same_amount, stem, stems, terms

JOIN = 0.35  # the mean probability between two groups at which they become one
COMMON = 40  # a word in more distinct mentions than this proposes no comparison, which keeps their number linear
_MOST_AMOUNTS = 100  # of one feature on one page, each of which is compared with each on the others


class Candidate(NamedTuple):
    page: int
    name: str  # may be empty
    value: str
    kind: str  # pair, title, subtitle or bullet
    piece: int
    variable: int


def _words(text: str) -> set[str]:
    return {stem(term) for term in terms(text)[:24] if term not in CONNECTORS}


class _Bags:
    """A set of keys for each mention, with rare keys weighing more."""

    def __init__(self, bags: Sequence[Iterable[object]], *, weighted: bool = True) -> None:
        lists = [sorted(bag, key=repr) for bag in bags]
        columns = numbered([key for bag in lists for key in bag])
        starts = np.cumsum([0, *map(len, lists)])
        self.counts = np.bincount(columns, minlength=1)
        self.weights = 1 / np.log2(1 + np.maximum(self.counts, 2)) if weighted else np.ones(len(self.counts))
        self.matrix = csr_array((np.ones(len(columns)), columns, starts), (len(lists), len(self.counts)))
        self.sizes = self.matrix @ self.weights

    def shared(self, a: Ints, b: Ints) -> Floats:
        return np.asarray(self.matrix[a].multiply(self.matrix[b]) @ self.weights)

    def dice(self, a: Ints, b: Ints) -> Floats:
        return np.asarray(2 * self.shared(a, b) / (self.sizes[a] + self.sizes[b] + 1e-9))


def compare(mentions: Sequence[Candidate], seeds: tuple[str, ...]) -> tuple[Ints, Ints, Ints, Cues]:
    """Each mention's wording, the two wordings of each comparison, and the cues for their being one feature."""
    wordings = numbered([(stems(m.name), stems(m.value), m.kind == "pair") for m in mentions])
    distinct = [mentions[at] for at in np.unique(wordings, return_index=True)[1]]
    named = np.array([m.kind == "pair" for m in distinct], bool)
    names, values = [_words(m.name) for m in distinct], [_words(m.value) for m in distinct]
    whole = _Bags([name | value for name, value in zip(names, values, strict=True)])
    rare = whole.matrix[:, np.flatnonzero(whole.counts <= COMMON)]
    a, b = (side.astype(np.int64) for side in (rare @ rare.T).nonzero())
    a, b = a[a < b], b[a < b]
    amounts = [quantities(m.name, m.value)[:6] for m in distinct]
    near = near_seeds((term for m in distinct for term in terms(m.name)), seeds)
    labels = _Bags(names)
    measures = _Bags([{(q.dimension, f"{q.amount:.3g}") for q in qs if q.dimension} for qs in amounts], weighted=False)
    numbers = _Bags([{q.number for q in qs} for qs in amounts], weighted=False)
    dimensions = _Bags([{q.dimension for q in qs if q.dimension} for qs in amounts], weighted=False)
    seeded = _Bags([{near[term] for term in terms(m.name) if term in near} for m in distinct], weighted=False)
    pages: list[set[int]] = [set() for _ in distinct]
    for mention, wording in zip(mentions, wordings.tolist(), strict=True):
        pages[wording].add(mention.page)
    same_page = _Bags(pages, weighted=False).shared(a, b) > 0
    both, name_dice, common = named[a] & named[b], labels.dice(a, b), whole.shared(a, b)
    # "Yes" or "1" says little of which feature is meant.
    telling = _Bags(values)
    plain = np.array([len(value) <= 1 for value in values]) & (telling.sizes < 0.45)
    value_dice = telling.dice(a, b) * ~(plain[a] & plain[b] & both)
    same_measure, same_number = measures.shared(a, b) > 0, numbers.shared(a, b) > 0
    same_dimension = dimensions.shared(a, b) > 0
    phrase_size = np.where(named[a], whole.sizes[b], np.where(named[b], whole.sizes[a], 0))
    phrase_size = np.where(named[a] | named[b], phrase_size, np.minimum(whole.sizes[a], whole.sizes[b]))
    covered = common / (phrase_size + 1e-9) * ~both
    shared_name = labels.shared(a, b)
    other_names = np.minimum(labels.sizes[a], labels.sizes[b]) - shared_name > 1e-6  # each has a word of its own
    other_amount = same_dimension & ~same_measure & (numbers.sizes[a] * numbers.sizes[b] == 1)  # of one number each
    prose = np.array([len(m.value) > 100 and m.value.count(" ") > 5 * m.value.count(";") for m in distinct], bool)
    cues = Cues.of(
        "same",
        len(a),
        bias=1,
        both_named=both,
        equal_names=(name_dice > 0.999) & both & ~same_page,
        names=name_dice,
        name_within=(shared_name > np.minimum(labels.sizes[a], labels.sizes[b]) - 1e-6) & (shared_name > 0),
        other_names=other_names,
        values=value_dice,
        words=whole.dice(a, b),
        covered=covered,
        wholly_covered=covered > 0.999,
        seed=seeded.shared(a, b) > 0,
        same_measure=same_measure / np.sqrt(np.maximum(measures.sizes[a] * measures.sizes[b], 1)),
        same_number=same_number / np.sqrt(np.maximum(numbers.sizes[a] * numbers.sizes[b], 1)),
        number_and_name=same_number & (shared_name > 0),
        other_measure=same_dimension & ~same_measure,
        other_dimension=(dimensions.sizes[a] * dimensions.sizes[b] > 0) & ~same_dimension,
        other_number=(numbers.sizes[a] * numbers.sizes[b] > 0) & ~same_number & ~same_measure,
        same_page=same_page & both,
        contrasted=same_page & both & other_amount & other_names & (shared_name > 0),
        prose=prose[a] | prose[b],
    )
    return wordings, a, b, cues


def attributes_of(mentions: Sequence[Candidate], seeds: tuple[str, ...], weights: Weights) -> Ints:
    """A number for each mention, by average-link clustering."""
    if not mentions:
        return np.empty(0, np.int64)
    wordings, a, b, cues = compare(mentions, seeds)
    sizes: list[int] = np.bincount(wordings).tolist()
    totals: list[defaultdict[int, float]] = [defaultdict(float) for _ in sizes]
    chances = logistic(cues.scores(weights))
    # A page that gives two names two amounts, as for a front and a rear camera, keeps them apart whatever is like both.
    contrasted = cues["same.contrasted"] > 0
    chances[contrasted] = -np.inf
    kept = (chances > 0.05) | contrasted
    for x, y, chance in zip(a[kept].tolist(), b[kept].tolist(), chances[kept].tolist(), strict=True):
        totals[x][y] = totals[y][x] = chance * sizes[x] * sizes[y]

    def distance(x: int, y: int) -> float:
        return -totals[x][y] / (sizes[x] * sizes[y])

    heap = [(distance(x, y), x, y) for x, row in enumerate(totals) for y in row if x < y]
    heapq.heapify(heap)
    leaders = list(range(len(sizes)))
    while heap and heap[0][0] < -JOIN:
        known, x, y = heapq.heappop(heap)
        if leaders[x] != x or leaders[y] != y:
            continue
        # A group that grows moves away from all but its new member's neighbours, so the others can wait until here.
        if (now := distance(x, y)) != known:
            if known < now < -JOIN:
                heapq.heappush(heap, (now, x, y))
            continue
        leaders[y] = x
        sizes[x] += sizes[y]
        for other, total in totals[y].items():
            del totals[other][y]
            if other != x:
                totals[x][other] = totals[other][x] = totals[x][other] + total
                if distance(x, other) < -JOIN:
                    heapq.heappush(heap, (distance(x, other), min(x, other), max(x, other)))
    for number, leader in enumerate(leaders):  # a leader comes before its followers
        leaders[number] = leaders[leader]
    return numbered([leaders[wording] for wording in wordings.tolist()])


def disagree(mentions: Iterable[Candidate]) -> bool:
    """Whether two pages give comparable numbers, or a yes and a no, with none in common."""
    amounts: defaultdict[int, set[Quantity]] = defaultdict(set)
    answers = defaultdict(set)
    for mention in mentions:
        if len(amounts[mention.page]) < _MOST_AMOUNTS:
            amounts[mention.page].update(quantities(mention.name, mention.value))
        if (words := terms(mention.value)) and len(words) == 1 and words[0] in _ANSWERS:
            answers[mention.page].add(_ANSWERS[words[0]])
    if {True} in answers.values() and {False} in answers.values():
        return True
    return any(
        any(p.dimension == q.dimension for p in one for q in other)
        and not any(same_amount(p, q) for p in one for q in other)
        for one, other in combinations({frozenset(found) for found in amounts.values()}, 2)
    )


_ANSWERS = {
    **dict.fromkeys(terms("yes sim sí oui ja tak ano да есть"), True),
    **dict.fromkeys(terms("no não non nein nee nie нет"), False),
}
