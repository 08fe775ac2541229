"""Clusters candidate tuples into attributes: those that state one feature, however they name it or spell its value.

Candidates that share a rare word are compared by a logistic model, and average-link clustering does the rest.
"""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ecrf.mining.candidates.cues import Cues, Floats, Ints, Weights, logistic, number_keys
from ecrf.mining.candidates.lexicon import match_seeds
from ecrf.mining.candidates.words import CONNECTORS, stem, stems, terms
from ecrf.text.units import Quantity, find_quantities, is_same_quantity

_MERGE_THRESHOLD = 0.35  # two clusters merge if the mean probability between their members is higher
_MAX_WORD_FREQUENCY = 40  # a word in more wordings proposes no comparison, which keeps the number of comparisons linear
_MAX_AMOUNTS = 100  # of one feature on one page; each is compared with every amount on the other pages
_ANSWERS = {
    **dict.fromkeys(terms("yes sim sí oui ja tak ano да есть"), True),
    **dict.fromkeys(terms("no não non nein nee nie нет"), False),
}


class Candidate(NamedTuple):
    """A candidate tuple, which is a pair or a phrase."""

    page: int
    name: str  # may be empty
    value: str
    role: str  # "pair", or the role of a phrase's line: "title", "subtitle" or "bullet"
    piece: int  # that of a pair's name, or the first of a phrase's line
    variable: int  # in the graph
    section: str = ""  # the heading above a pair


class Comparisons(NamedTuple):
    """The comparisons among candidates. Those with the same stems are one wording, which is compared once."""

    wordings: Ints  # [candidates]
    first: Ints  # [comparisons] a wording
    second: Ints  # [comparisons] a later wording
    cues: Cues  # for the two stating one feature


class _Sets:
    """A set of keys for each wording, as rows of a sparse matrix. If `weighted`, rarer keys count more."""

    def __init__(self, sets: Sequence[Iterable[object]], *, weighted: bool = True) -> None:
        rows = [sorted(keys, key=repr) for keys in sets]  # a fixed order, so that sums do not depend on hashing
        columns = number_keys([key for row in rows for key in row])
        starts = np.cumsum([0, *map(len, rows)])
        self.counts = np.bincount(columns, minlength=1)
        self.weights = 1 / np.log2(1 + np.maximum(self.counts, 2)) if weighted else np.ones(len(self.counts))
        self.matrix = csr_array((np.ones(len(columns)), columns, starts), (len(rows), len(self.counts)))
        self.sizes = self.matrix @ self.weights

    def overlap(self, a: Ints, b: Ints) -> Floats:
        """Return the weight of the keys that each set `a[i]` shares with `b[i]`."""
        return np.asarray(self.matrix[a].multiply(self.matrix[b]) @ self.weights)

    def dice(self, a: Ints, b: Ints) -> Floats:
        """Return Dice's coefficient of each set `a[i]` and `b[i]`."""
        return np.asarray(2 * self.overlap(a, b) / (self.sizes[a] + self.sizes[b] + 1e-9))


def _content_stems(text: str) -> set[str]:
    return {stem(term) for term in terms(text)[:24] if term not in CONNECTORS}


def compare_candidates(candidates: Sequence[Candidate], seeds: tuple[str, ...]) -> Comparisons:
    """Compute the cues for every two wordings that share a rare word."""
    wordings = number_keys([(stems(c.name), stems(c.value), c.role == "pair") for c in candidates])
    distinct = [candidates[index] for index in np.unique(wordings, return_index=True)[1]]
    is_pair = np.array([c.role == "pair" for c in distinct], bool)
    name_stems, value_stems = [_content_stems(c.name) for c in distinct], [_content_stems(c.value) for c in distinct]
    names, values = _Sets(name_stems), _Sets(value_stems)
    words = _Sets([name | value for name, value in zip(name_stems, value_stems, strict=True)])
    rare_words = words.matrix[:, np.flatnonzero(words.counts <= _MAX_WORD_FREQUENCY)]
    a, b = (side.astype(np.int64) for side in (rare_words @ rare_words.T).nonzero())
    a, b = a[a < b], b[a < b]

    amounts = [find_quantities(c.value, c.name)[:6] for c in distinct]
    measures = _Sets([{(q.dimension, f"{q.size:.3g}") for q in qs if q.dimension} for qs in amounts], weighted=False)
    numbers = _Sets([{q.number for q in qs} for qs in amounts], weighted=False)
    dimensions = _Sets([{q.dimension for q in qs if q.dimension} for qs in amounts], weighted=False)
    matches = match_seeds((term for c in distinct for term in terms(c.name)), seeds)
    name_seeds = _Sets([{matches[term] for term in terms(c.name) if term in matches} for c in distinct], weighted=False)
    pages: list[set[int]] = [set() for _ in distinct]
    for candidate, wording in zip(candidates, wordings.tolist(), strict=True):
        pages[wording].add(candidate.page)
    # A common one-word value, such as "Yes" or "1", says little about which feature is meant.
    is_generic = np.array([len(value) <= 1 for value in value_stems]) & (values.sizes < 0.45)
    is_prose = np.array([len(c.value) > 100 and c.value.count(" ") > 5 * c.value.count(";") for c in distinct], bool)

    # From here on, each array has an entry for each comparison.
    both_pairs, same_page = is_pair[a] & is_pair[b], _Sets(pages, weighted=False).overlap(a, b) > 0
    name_dice, name_overlap = names.dice(a, b), names.overlap(a, b)
    smaller_name = np.minimum(names.sizes[a], names.sizes[b])
    other_names = smaller_name - name_overlap > 1e-6  # each name has a word that the other lacks
    same_measure, same_number = measures.overlap(a, b) > 0, numbers.overlap(a, b) > 0
    same_dimension = dimensions.overlap(a, b) > 0
    other_amount = same_dimension & ~same_measure & (numbers.sizes[a] * numbers.sizes[b] == 1)  # with one number each
    # The share of a phrase's words that the other candidate has too. Of two phrases, the shorter counts.
    phrase_size = np.select(
        [is_pair[a], is_pair[b]], [words.sizes[b], words.sizes[a]], np.minimum(words.sizes[a], words.sizes[b])
    )
    covered = words.overlap(a, b) / (phrase_size + 1e-9) * ~both_pairs
    cues = Cues.from_columns(
        "same",
        len(a),
        bias=1,
        both_named=both_pairs,
        equal_names=(name_dice > 0.999) & both_pairs & ~same_page,
        names=name_dice,
        name_within=(name_overlap > smaller_name - 1e-6) & (name_overlap > 0),
        other_names=other_names,
        values=values.dice(a, b) * ~(is_generic[a] & is_generic[b] & both_pairs),
        words=words.dice(a, b),
        covered=covered,
        wholly_covered=covered > 0.999,
        seed=name_seeds.overlap(a, b) > 0,
        same_measure=same_measure / np.sqrt(np.maximum(measures.sizes[a] * measures.sizes[b], 1)),
        same_number=same_number / np.sqrt(np.maximum(numbers.sizes[a] * numbers.sizes[b], 1)),
        number_and_name=same_number & (name_overlap > 0),
        other_measure=same_dimension & ~same_measure,
        other_dimension=(dimensions.sizes[a] * dimensions.sizes[b] > 0) & ~same_dimension,
        other_number=(numbers.sizes[a] * numbers.sizes[b] > 0) & ~same_number & ~same_measure,
        same_page=same_page & both_pairs,
        contrasted=same_page & both_pairs & other_amount & other_names & (name_overlap > 0),
        prose=is_prose[a] | is_prose[b],
    )
    return Comparisons(wordings, a, b, cues)


def cluster_attributes(candidates: Sequence[Candidate], seeds: tuple[str, ...], weights: Weights) -> Ints:
    """Return the attribute number of each candidate."""
    if not candidates:
        return np.empty(0, np.int64)
    wordings, first, second, cues = compare_candidates(candidates, seeds)
    probabilities = logistic(cues.score(weights))
    # If one page gives two like names different amounts, as for a front and a rear camera, they must never merge, even
    # through a third candidate that resembles both.
    contrasted = cues["same.contrasted"] > 0
    probabilities[contrasted] = -np.inf
    kept = (probabilities > 0.05) | contrasted
    edges = zip(first[kept].tolist(), second[kept].tolist(), probabilities[kept].tolist(), strict=True)
    clusters = _cluster_by_average_link(np.bincount(wordings).tolist(), edges)
    return number_keys([clusters[wording] for wording in wordings.tolist()])


def _cluster_by_average_link(sizes: list[int], edges: Iterable[tuple[int, int, float]]) -> list[int]:
    """Return the first item of each item's cluster.

    Item i stands for `sizes[i]` members. An edge gives the similarity of two items, which is otherwise 0.
    """
    totals: list[defaultdict[int, float]] = [defaultdict(float) for _ in sizes]  # summed over two clusters' members
    for x, y, similarity in edges:
        totals[x][y] = totals[y][x] = similarity * sizes[x] * sizes[y]

    def distance(x: int, y: int) -> float:
        return -totals[x][y] / (sizes[x] * sizes[y])

    heap = [(distance(x, y), x, y) for x, row in enumerate(totals) for y in row if x < y]
    heapq.heapify(heap)
    leaders = list(range(len(sizes)))
    while heap and heap[0][0] < -_MERGE_THRESHOLD:
        queued, x, y = heapq.heappop(heap)
        if leaders[x] != x or leaders[y] != y:
            continue
        # A merge moves a cluster away from all but its new member's neighbours, so other entries are updated lazily.
        if (current := distance(x, y)) != queued:
            if queued < current < -_MERGE_THRESHOLD:
                heapq.heappush(heap, (current, x, y))
            continue
        leaders[y] = x
        sizes[x] += sizes[y]
        for neighbour, total in totals[y].items():
            del totals[neighbour][y]
            if neighbour != x:
                totals[x][neighbour] = totals[neighbour][x] = totals[x][neighbour] + total
                if distance(x, neighbour) < -_MERGE_THRESHOLD:
                    heapq.heappush(heap, (distance(x, neighbour), min(x, neighbour), max(x, neighbour)))
    for item, leader in enumerate(leaders):  # a leader precedes its followers, so one pass finds every root
        leaders[item] = leaders[leader]
    return leaders


def has_disagreement(candidates: Iterable[Candidate]) -> bool:
    """Return whether one page says yes and another no, or two pages give comparable amounts with none in common."""
    amounts: defaultdict[int, set[Quantity]] = defaultdict(set)  # by page
    answers = defaultdict(set)
    for candidate in candidates:
        if len(amounts[candidate.page]) < _MAX_AMOUNTS:
            amounts[candidate.page].update(find_quantities(candidate.value, candidate.name))
        if len(words := terms(candidate.value)) == 1 and words[0] in _ANSWERS:
            answers[candidate.page].add(_ANSWERS[words[0]])
    if {True} in answers.values() and {False} in answers.values():
        return True
    return any(
        any(a.dimension == b.dimension for a in first for b in second)
        and not any(is_same_quantity(a, b) for a in first for b in second)
        for first, second in combinations(set(map(frozenset, amounts.values())), 2)
    )
