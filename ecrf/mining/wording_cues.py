"""Chooses the wordings of a crawl that are worth comparing, and computes the cues for two being one attribute."""

from math import log10

import numpy as np
from numpy.typing import NDArray

from ecrf.mining.candidates.cues import Cues, Floats, Ints, number_keys
from ecrf.mining.profiles import CONTEXT_BITS, MAX_PARTNERS, Survey
from ecrf.mining.sets import Sets, join_proposals
from ecrf.mining.spellings import is_respelled, sketch_spelling
from ecrf.mining.statements import (
    ANSWER,
    EVERYDAY,
    GRID,
    NUMBER,
    SYMBOLS,
    TEXT,
    find_stems,
    list_content,
    measure_plainness,
)

_ANSWER, _NUMBER, _GRID = 1, 2, 3  # the numbers of these forms. Text is 0, and each higher one is a dimension.
_KINDRED, _UNRELATED = 0.225, 0.075  # shares of words that products of one kind have in common, and unrelated ones


class WordingComparer:
    """Compares the wordings of a survey. Its methods take pairs of their numbers, as two arrays."""

    def __init__(self, survey: Survey) -> None:
        self._profiles = profiles = survey.profiles
        self._products, self._features, self._stated, self._rows = survey.make_sets()
        names, values, words, amounts, plainness = [], [], [], [], []
        for profile in profiles:
            read = profile.read_values()
            words.append([word for s in read for word in s.name + s.value if not word[0].isdigit()])
            names.append(read[0].name if profile.label else words[-1])  # the name of a phrase is all its words
            values.append([word for s in read if s.answer is None for word in s.value if word not in SYMBOLS])
            plainness.append(measure_plainness(read[0]) / len(read))
            firsts = [s.quantities[0] for s in read if s.quantities]
            sizes, numbers = [q.size for q in firsts], [q.number for q in firsts]
            amounts.append(
                (_find_magnitude(sizes), _find_magnitude(numbers), sum(s.is_range for s in read) / len(read))
            )
        sections = [find_stems(profile.section) for profile in profiles]
        full_names = [[*name, *section] for name, section in zip(names, sections, strict=True)]
        self._names, self._full_names, self._values, self._words = (
            Sets.of(sets, weighted=True) for sets in (names, full_names, values, words)
        )
        self._sections, self._contents = Sets.of(sections), Sets.of(list(map(list_content, words)))
        self._plainness = np.array(plainness)
        self._is_everyday = np.array([profile.form in EVERYDAY for profile in profiles], bool)
        self._sketches = number_keys([sketch_spelling(profile.label) for profile in profiles])
        self._sizes, self._numbers, self._range_shares = np.array(amounts).reshape(-1, 3).T
        self._labels = number_keys([profile.label for profile in profiles])
        self._is_ambiguous = (np.bincount(self._labels, [p.is_ambiguous for p in profiles]) > 0)[self._labels]
        self._is_row = np.array([bool(profile.label) for profile in profiles], bool)
        self._is_short = np.array([len(name) == 1 for name in names], bool)
        self._forms = number_keys([TEXT, ANSWER, NUMBER, GRID, *(profile.form for profile in profiles)])[4:]
        self._context_sizes = np.array([profile.context.bit_count() for profile in profiles])

    def propose(self) -> tuple[Ints, Ints]:
        """Return the pairs that share a word or that a product links, and of which one is not lined up yet."""
        ranks = [-profile.rank for profile in self._profiles]
        tokens = Sets.of([profile.list_tokens() for profile in self._profiles])
        a, b = join_proposals(sets.propose(ranks, MAX_PARTNERS) for sets in (tokens, self._features, self._rows))
        is_new = np.array([not profile.attribute for profile in self._profiles], bool)
        return a[is_new[a] | is_new[b]], b[is_new[a] | is_new[b]]

    def compute_cues(self, a: Ints, b: Ints, *, linked: bool = True) -> Cues:
        """Compute the cues. Without `linked`, they are as if no product had both wordings."""
        together = self._products.overlap(a, b) * linked
        respelled = self._find_respelled(a, b)
        equal_names = (self._is_row[a] & (self._labels[a] == self._labels[b])) | respelled
        strangeness = np.clip((_KINDRED - self._measure_kinship(a, b)) / (_KINDRED - _UNRELATED), 0, 1)
        return (
            Cues.from_columns("across", len(a), bias=1, unrelated=strangeness * (together == 0) * ~equal_names)
            | self._compute_link_cues(a, b, together)
            | self._compute_word_cues(a, b, equal_names)
            | self._compute_amount_cues(a, b, equal_names)
            | self._compute_chance_cues(a, b, equal_names, self._features.overlap(a, b) * linked > 0)
            | Cues.from_columns("across", len(a), respelled_unlike=respelled & (self._forms[a] != self._forms[b]))
        )

    def _find_respelled(self, a: Ints, b: Ints) -> NDArray[np.bool_]:
        """Return whether each pair's labels are two spellings of one name."""
        found: NDArray[np.bool_] = (self._sketches[a] == self._sketches[b]) & (self._labels[a] != self._labels[b])
        pairs = zip(a[found].tolist(), b[found].tolist(), strict=True)
        found[found] = [is_respelled(self._profiles[x].label, self._profiles[y].label) for x, y in pairs]
        return found

    def _compute_chance_cues(
        self, a: Ints, b: Ints, equal_names: NDArray[np.bool_], is_linked: NDArray[np.bool_]
    ) -> Cues:
        """Compute the cues for a likeness being chance: few plain values, or a phrase with one word in common."""
        names, contents, both_rows = self._names, self._contents, self._is_row[a] & self._is_row[b]
        name_overlap = names.overlap(a, b)
        are_rivals = both_rows & ~equal_names & (np.minimum(names.sizes[a], names.sizes[b]) - name_overlap > 1e-6)
        same_form = self._forms[a] == self._forms[b]
        chance = np.minimum(self._plainness[a], self._plainness[b]) * (are_rivals & same_form & ~is_linked)
        shared_words = np.where(both_rows | is_linked, -1, contents.overlap(a, b))
        longer_phrase = np.maximum(contents.sizes[a] * ~self._is_row[a], contents.sizes[b] * ~self._is_row[b])
        is_telling = same_form & (self._forms[a] > _GRID) & ~self._is_everyday[a]  # as megapixels and watts are
        return Cues.from_columns(
            "across",
            len(a),
            chance=chance * self._is_everyday[a],
            chance_word=chance * ~self._is_everyday[a],
            no_word=(shared_words == 0) & ~is_telling,
            one_word=(shared_words == 1) & (longer_phrase > 1) & ~is_telling,
        )

    def _measure_kinship(self, a: Ints, b: Ints) -> Floats:
        """Return the share of words that two contexts have in common, beyond those that collide by chance."""
        pairs = zip(a.tolist(), b.tolist(), strict=True)
        shared = np.array([(self._profiles[x].context & self._profiles[y].context).bit_count() for x, y in pairs])
        sizes = self._context_sizes[a] * self._context_sizes[b]
        return np.asarray((shared - sizes / CONTEXT_BITS) / (np.sqrt(sizes) + 1))

    def _compute_link_cues(self, a: Ints, b: Ints, together: Floats) -> Cues:
        """Compute the cues from the products that have both wordings, whose number is `together`."""
        linked, agreed, restated = (
            np.minimum(counts, together)
            for counts in (self._features.overlap(a, b), self._stated.overlap(a, b) / 2, self._rows.overlap(a, b))
        )
        count, weight = np.maximum(together, 1), np.log(np.clip(together, 1, 20))
        return Cues.from_columns(
            "across",
            len(a),
            linked=linked / (together + 0.5),
            unlinked=(together - linked) / (together + 1),
            often_linked=weight * linked / count,
            often_unlinked=weight * (1 - linked / count),
            linked_phrase=linked / (together + 0.5) * ~(self._is_row[a] & self._is_row[b]),
            unlinked_phrases=(together > 0) & (linked == 0) & ~(self._is_row[a] | self._is_row[b]),
            restated=restated / count,
            agreed_again=np.clip(agreed - 1, 0, 1)
            * agreed
            / count
            * (linked < agreed)
            * self._is_row[a]
            * self._is_row[b],
            often_agreed=weight * agreed / count,
            other_amounts=(together - agreed)
            / (together + 1)
            * (np.minimum(self._forms[a], self._forms[b]) >= _NUMBER),
        )

    def _compute_word_cues(self, a: Ints, b: Ints, equal_names: NDArray[np.bool_]) -> Cues:
        """Compute the cues from the words of names, sections and values."""
        names, sections, words, is_row = self._names, self._sections, self._words, self._is_row
        name_overlap, smaller_name = names.overlap(a, b), np.minimum(names.sizes[a], names.sizes[b])
        name_dice, value_dice = 2 * name_overlap / (names.sizes[a] + names.sizes[b] + 1e-9), self._values.dice(a, b)
        name_dice = np.maximum(name_dice, equal_names)
        other_sections = (sections.dice(a, b) < 0.999) & (sections.sizes[a] + sections.sizes[b] > 0)
        has_sections = sections.sizes[a] * sections.sizes[b] > 0
        same_dimension = (self._forms[a] == self._forms[b]) & (self._forms[a] > _GRID)
        phrase_size = np.select(
            [is_row[a], is_row[b]], [words.sizes[b], words.sizes[a]], np.maximum(words.sizes[a], words.sizes[b])
        )
        is_vague = equal_names & self._is_short[a] & (value_dice < 0.1) & ~same_dimension
        return Cues.from_columns(
            "across",
            len(a),
            both_named=is_row[a] & is_row[b],
            equal_names=equal_names,
            ambiguous=equal_names & self._is_ambiguous[a] & other_sections,
            other_sections=is_vague & other_sections & has_sections,
            names=name_dice,
            sections=np.maximum(self._full_names.dice(a, b) - name_dice, 0),
            name_within=(name_overlap > smaller_name - 1e-6) & (name_overlap > 0) & ~equal_names,
            other_names=(smaller_name - name_overlap > 1e-6) & ~equal_names,
            values=value_dice,
            covered=words.overlap(a, b) / (phrase_size + 1e-9) * ~(is_row[a] & is_row[b]),
            same_dimension=same_dimension,
        )

    def _compute_amount_cues(self, a: Ints, b: Ints, equal_names: NDArray[np.bool_]) -> Cues:
        """Compute the cues from the forms of the values, and from how large their amounts are."""
        x, y = self._forms[a], self._forms[b]
        both_amounts = (x >= _NUMBER) & (y >= _NUMBER)
        is_comparable = both_amounts & ((x == y) | (x == _NUMBER) | (y == _NUMBER))
        gaps = np.where((x == y) & (x > _GRID), self._sizes[a] - self._sizes[b], self._numbers[a] - self._numbers[b])
        gaps = np.nan_to_num(np.abs(gaps), nan=0.3)  # in powers of ten
        other_rows = self._is_row[a] & self._is_row[b] & ~equal_names
        return Cues.from_columns(
            "across",
            len(a),
            other_form=both_amounts & ~is_comparable,
            amount_and_text=(x >= _NUMBER) ^ (y >= _NUMBER),
            one_answer=(x == _ANSWER) ^ (y == _ANSWER),
            one_range=np.abs(self._range_shares[a] - self._range_shares[b]) * other_rows,
            near=is_comparable * ~equal_names * np.maximum(1 - gaps / 0.4, 0),
            far=is_comparable * ~(equal_names & (x == y)) * np.clip(gaps - 0.4, 0, 1),
        )


def _find_magnitude(numbers: list[float]) -> float:
    """Return the logarithm of the median of the positive numbers, or NaN."""
    positive = sorted(number for number in numbers if number > 0)
    return log10(positive[len(positive) // 2]) if positive else np.nan
