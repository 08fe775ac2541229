"""Clusters one product's candidate tuples into attributes: those that state one feature, however they word it.

Candidates that share a word or an amount are compared by a logistic model, and average-link clustering does the rest.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ecrf.mining.candidates.cues import Cues, Ints, Weights, logistic, number_keys
from ecrf.mining.candidates.lexicon import match_seeds
from ecrf.mining.candidates.words import stems, terms
from ecrf.mining.clustering import Clusters
from ecrf.mining.labels import label_rows
from ecrf.mining.sets import Sets, join_proposals
from ecrf.mining.statements import (
    ANSWER,
    GRID,
    TEXT,
    Statement,
    find_measures,
    find_stems,
    list_content,
    measure_plainness,
    read_statement,
)

_MERGE_THRESHOLD = 0.22  # two clusters merge if the mean probability between their members is higher
_MAX_PARTNERS = 30  # that one word proposes for a wording, which keeps the number of comparisons linear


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
    labels: list[dict[int, str]]  # [wordings] its label on each page where it is a row


def _label_candidates(candidates: Sequence[Candidate]) -> list[str]:
    """Return the label of each pair among the rows of its page, and "" for each phrase."""
    by_page, labels = defaultdict(list), [""] * len(candidates)
    for index, candidate in enumerate(candidates):
        if candidate.role == "pair":
            by_page[candidate.page].append(index)
    for indices in by_page.values():
        rows = [(candidates[index].name, candidates[index].value, candidates[index].section) for index in indices]
        for index, label in zip(indices, label_rows(rows), strict=True):
            labels[index] = label
    return labels


def _find_advertised(candidates: Sequence[Candidate], wordings: Ints, read: Sequence[Statement]) -> NDArray[np.bool_]:
    """Return for each wording whether a page that has it states its amount in a title or a list too."""
    stated = [
        (c, wording, {(c.page, q.number) for q in read[wording].quantities})
        for c, wording in zip(candidates, wordings.tolist(), strict=True)
    ]
    in_phrases = {key for c, _, keys in stated if c.role != "pair" for key in keys}
    return np.isin(np.arange(len(read)), [wording for _, wording, keys in stated if not in_phrases.isdisjoint(keys)])


def compare_candidates(candidates: Sequence[Candidate], seeds: tuple[str, ...]) -> Comparisons:
    """Compute the cues for every two wordings that share a word or an amount, unless a page tells them apart."""
    row_labels = _label_candidates(candidates)
    wordings = number_keys(
        [(label, stems(c.name), stems(c.value)) for label, c in zip(row_labels, candidates, strict=True)]
    )
    firsts = np.unique(wordings, return_index=True)[1].tolist()
    distinct = [candidates[index] for index in firsts]
    labels: list[dict[int, str]] = [{} for _ in distinct]
    for candidate, wording, label in zip(candidates, wordings.tolist(), row_labels, strict=True):
        if label:
            labels[wording][candidate.page] = label
    bullets = [index for index, candidate in enumerate(candidates) if candidate.role == "bullet"]
    in_lists = Sets(len(distinct), wordings[bullets], [candidates[index].page for index in bullets])
    read = [read_statement(c.name, c.value) for c in distinct]
    words = Sets.of([s.name + s.value for s in read], weighted=True)
    measures = Sets.of([find_measures(s) for s in read])
    is_pair = np.array([c.role == "pair" for c in distinct], bool)
    a, b = join_proposals(sets.propose(~is_pair, _MAX_PARTNERS) for sets in (words, measures))
    label_numbers, on_pages = number_keys([row_labels[index] for index in firsts]), Sets.of(list(map(list, labels)))
    kept = (label_numbers[a] == label_numbers[b]) | (on_pages.overlap(a, b) == 0)
    a, b = a[kept], b[kept]

    names, values = Sets.of([s.name for s in read], weighted=True), Sets.of([s.value for s in read], weighted=True)
    full_names = Sets.of([s.name + find_stems(c.section) for s, c in zip(read, distinct, strict=True)], weighted=True)
    numbers = Sets.of([[q.number for q in s.quantities] for s in read])
    dimensions = Sets.of([[q.dimension for q in s.quantities if q.unit] for s in read])
    units = Sets.of([[q.unit for q in s.quantities] for s in read])
    matches = match_seeds((term for c in distinct for term in terms(c.name)), seeds)
    name_seeds = Sets.of([[matches[term] for term in terms(c.name) if term in matches] for c in distinct])
    forms = np.array([s.form for s in read], str)
    is_answer, is_amount = forms == ANSWER, (forms != ANSWER) & (forms != TEXT)
    # A common one-word value, such as "Yes" or "1", says little about which feature is meant.
    is_generic = is_answer | (np.array([len(s.value) <= 1 for s in read], bool) & (values.sizes < 0.45))
    is_prose = np.array([len(c.value) > 100 and c.value.count(" ") > 5 * c.value.count(";") for c in distinct], bool)
    is_range = np.array([s.is_range for s in read], bool)
    is_ambiguous = np.array(["/" in row_labels[index] for index in firsts], bool)
    contents = Sets.of([list_content(s.name + s.value) for s in read])
    parts = Sets.of([s.name for s in read] + [s.name + s.value for s in read])
    plainness = np.array([measure_plainness(s) for s in read])
    is_advertised = _find_advertised(candidates, wordings, read)

    # From here on, each array has an entry for each comparison.
    both_pairs, one_pair = is_pair[a] & is_pair[b], is_pair[a] ^ is_pair[b]
    name_overlap, smaller_name = names.overlap(a, b), np.minimum(names.sizes[a], names.sizes[b])
    name_dice = 2 * name_overlap / (names.sizes[a] + names.sizes[b] + 1e-9)
    other_names = smaller_name - name_overlap > 1e-6  # each name has a word that the other lacks
    same_measure, same_number = measures.overlap(a, b) > 0, numbers.overlap(a, b) > 0
    same_dimension = dimensions.overlap(a, b) > 0
    # The share of a phrase's words that the other candidate has too. Of two phrases, the shorter counts.
    phrase_size = np.select(
        [is_pair[a], is_pair[b]], [words.sizes[b], words.sizes[a]], np.minimum(words.sizes[a], words.sizes[b])
    )
    word_overlap, value_dice = words.overlap(a, b), values.dice(a, b) * ~(is_answer[a] | is_answer[b])
    covered = word_overlap / (phrase_size + 1e-9) * ~both_pairs
    content_overlap = contents.overlap(a, b)
    is_equal = same_measure | same_number | (value_dice > 0.999)
    chance = np.minimum(plainness[a], plainness[b]) * (both_pairs & other_names & is_equal)
    shared_words = np.where(both_pairs | same_measure, -1, content_overlap)
    row, phrase = np.where(is_pair[a], a, b), np.where(is_pair[a], b, a) + len(read)
    in_phrase = parts.overlap(row, phrase) / (parts.sizes[row] + 1e-9)  # the share of a row's name that a phrase has
    cues = Cues.from_columns(
        "same",
        len(a),
        bias=1,
        both_named=both_pairs,
        one_named=one_pair,
        equal_names=(name_dice > 0.999) & both_pairs,
        ambiguous=(name_dice > 0.999) & both_pairs & (is_ambiguous[a] | is_ambiguous[b]),
        names=name_dice,
        sections=np.maximum(full_names.dice(a, b) - name_dice, 0),
        name_within=(name_overlap > smaller_name - 1e-6) & (name_overlap > 0),
        other_names=other_names,
        unlike_names=both_pairs & (name_overlap == 0),
        values=value_dice * ~(is_generic[a] & is_generic[b] & both_pairs),
        row_values=value_dice * (both_pairs & ~(is_generic[a] & is_generic[b])),
        words=2 * word_overlap / (words.sizes[a] + words.sizes[b] + 1e-9),
        covered=covered,
        wholly_covered=covered > 0.999,
        phrase_words=covered * ~(is_amount[a] | is_amount[b]),
        answered=(is_answer[a] ^ is_answer[b]) & (content_overlap > 0),
        both_answers=is_answer[a] & is_answer[b] & (name_dice < 0.999),
        seed=name_seeds.overlap(a, b) > 0,
        same_measure=same_measure * 2 / np.sqrt(np.maximum(measures.sizes[a] * measures.sizes[b], 1)),
        same_number=same_number / np.sqrt(np.maximum(numbers.sizes[a] * numbers.sizes[b], 1)),
        converted=same_measure & ~same_number & (numbers.sizes[a] * numbers.sizes[b] == 1) & (units.overlap(a, b) == 0),
        number_and_name=(same_number | same_measure) & (name_overlap > 0),
        other_measure=same_dimension & ~same_measure,
        other_dimension=(dimensions.sizes[a] * dimensions.sizes[b] > 0) & ~same_dimension,
        other_number=(numbers.sizes[a] * numbers.sizes[b] > 0) & ~same_number & ~same_measure,
        one_grid=((forms[a] == GRID) ^ (forms[b] == GRID)) & is_amount[a] & is_amount[b],
        one_range=(is_range[a] ^ is_range[b]) & both_pairs,
        restated=(on_pages.overlap(a, b) > 0) & (name_dice < 0.999),
        siblings=(in_lists.overlap(a, b) > 0) & (covered < 0.999) & ~same_measure,
        prose=is_prose[a] | is_prose[b],
        chance=chance * (is_amount[a] & is_amount[b] & same_number),
        chance_converted=chance * (same_measure & ~same_number),
        chance_sibling=chance * (name_overlap > 0),
        chance_word=chance * ~(is_amount[a] & is_amount[b]),
        chance_advertised=chance * (is_advertised[a] & is_advertised[b] & (name_overlap > 0)),
        whole_name=(shared_words > 0) & one_pair & (in_phrase > 0.999) & ~is_prose[row],
        no_word=shared_words == 0,
        one_word=(shared_words == 1) & (np.minimum(contents.sizes[a], contents.sizes[b]) > 1) & (covered < 0.999),
    )
    return Comparisons(wordings, a, b, cues, labels)


def cluster_attributes(candidates: Sequence[Candidate], seeds: tuple[str, ...], weights: Weights) -> Ints:
    """Return the attribute number of each candidate."""
    if not candidates:
        return np.empty(0, np.int64)
    wordings, first, second, cues, labels = compare_candidates(candidates, seeds)
    probabilities = logistic(cues.score(weights))
    # A phrase fits both of two rows whose amounts are equal by chance, and would join them. So each such pair is given
    # a page of its own that tells the two apart.
    for pair in np.flatnonzero((cues["same.chance"] > 0.5) & (probabilities < _MERGE_THRESHOLD)).tolist():
        labels[first[pair]][-1 - pair], labels[second[pair]][-1 - pair] = "first", "second"
    clusters = Clusters(np.bincount(wordings).tolist(), labels)
    clusters.merge(first, second, probabilities, _MERGE_THRESHOLD)
    return number_keys([clusters.find(wording) for wording in wordings.tolist()])
