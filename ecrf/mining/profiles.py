"""Sums up how a crawl words its features, and computes the cues for two wordings being one attribute.

A wording is a row's name in one section and with one form of value, or a phrase without its numbers. Its profile is
small whatever the number of products, and so can be kept with a catalogue.
"""

from array import array
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from math import log10

import numpy as np

from ecrf.mining.candidates.cues import Cues, Floats, Ints, number_keys
from ecrf.mining.candidates.words import UNITS, hash_text, stem
from ecrf.mining.labels import label_name, label_rows
from ecrf.mining.sets import Sets, join_proposals
from ecrf.mining.statements import (
    ANSWER,
    GRID,
    NUMBER,
    TEXT,
    Statement,
    find_measures,
    find_stems,
    read_statement,
)
from ecrf.product_types import Mined, MinedTuple

MAX_PARTNERS = 8  # that one word or link proposes for a wording, which keeps the number of comparisons linear
_SAMPLE_SIZE, _MAX_SAMPLE_CHARACTERS = 12, 80
_SYMBOLS = frozenset(map(stem, UNITS))
_CONTEXT_BITS = 512
_MAX_TOKENS = 12  # words of a profile's values that propose comparisons


@dataclass(slots=True)
class Profile:
    """What is known of one wording."""

    label: str  # of a row, without its section; empty for a phrase
    name: str  # as first printed; may be empty for a phrase
    section: str
    form: str
    context: int  # a bit for each word in the names on its first product's pages, which tells the kind of product
    values: list[str] = field(default_factory=list)  # a sample of the distinct ones
    products: int = 0
    ambiguities: int = 0  # products with a page that gives the name another meaning too
    attribute: str = ""  # empty until it is lined up
    spare: str = ""  # its attribute on a page where another row has taken that one

    @property
    def is_ambiguous(self) -> bool:
        """Whether pages give the name another meaning too often for that to be a slip."""
        return self.ambiguities > 0.25 * self.products

    @property
    def rank(self) -> int:
        """How much it is worth comparing other wordings with."""
        return self.products * (3 if self.label else 1)

    def add_value(self, value: str) -> None:
        """Keep the values with the lowest hashes, so that wordings with the same values have the same sample."""
        if (value := value[:_MAX_SAMPLE_CHARACTERS]) not in self.values:
            self.values.append(value)
            if len(self.values) > _SAMPLE_SIZE:
                self.values.remove(max(self.values, key=hash_text))

    def read_values(self) -> list[Statement]:
        """Read the sample of values."""
        return [read_statement(self.name, value) for value in self.values]

    def list_tokens(self) -> list[str]:
        """List what another wording must share with this one to be compared, unless a product links the two."""
        read = self.read_values()
        words = dict.fromkeys(word for s in read if s.answer is None for word in s.value if not word[0].isdigit())
        label = [f"={self.label}"] if self.label else []
        return [*label, *read[0].name, *list(words)[:_MAX_TOKENS]]


def label_page(tuples: Sequence[MinedTuple]) -> list[str]:
    """Return the label of each row among a page's tuples, and "" for each phrase."""
    labels = iter(
        label_rows([(t.feature or "", t.value, t.section or "") for t in tuples if t.role == "pair" and t.feature])
    )
    return [next(labels) if row.role == "pair" and row.feature else "" for row in tuples]


def find_wording(row: MinedTuple) -> str:
    """Return the key of a tuple's wording."""
    read = read_statement(row.feature or "", row.value)
    if row.role == "pair" and row.feature:
        return f"{label_name(row.feature or '')}|{(row.section or '').casefold()}|{read.form}"
    return "|" + " ".join(sorted({word for word in read.name + read.value if not word[0].isdigit()}))


class Survey:
    """The wordings of some products, and what those products' pages show about them.

    The profiles of the wordings are added to `known`, or brought up to date there.
    """

    def __init__(self, products: Sequence[Mined], known: dict[str, Profile]) -> None:
        self.numbers: dict[str, int] = {}  # of the wordings, by key
        self.profiles: list[Profile] = []
        self.labels: list[dict[int, str]] = []  # [wordings] its label on each page where it is a row
        # Each of these lists wordings and, in turn, what they are found with.
        self._products, self._features, self._values, self._rows = (array("q") for _ in range(4))
        self._page_count = self._feature_count = self._value_count = 0
        for number, product in enumerate(products):
            self._add_product(number, product, known)

    def include(self, key: str, profile: Profile) -> int:
        """Return the number of a wording, which is added if it is new."""
        if key not in self.numbers:
            self.numbers[key] = len(self.profiles)
            self.profiles.append(profile)
            self.labels.append({})
        return self.numbers[key]

    def _add_product(self, number: int, product: Mined, known: dict[str, Profile]) -> None:
        context = 0
        features: dict[str, int] = {}
        values: dict[object, int] = {}
        wordings: dict[int, bool] = {}  # with whether it is ambiguous
        for tuples in product.tuples.values():
            self._page_count += 1
            labels, first_row = label_page(tuples), len(self._features)
            places = {label: place for place, label in enumerate(labels)}
            for row, label in zip(tuples, labels, strict=True):
                key, read = find_wording(row), read_statement(row.feature or "", row.value)
                if key not in known:
                    name, context = row.feature or "", context or _sketch_context(product)
                    known[key] = Profile(label and label_name(name), name, row.section or "", read.form, context)
                profile, wording = known[key], self.include(key, known[key])
                profile.add_value(row.value)
                if label:
                    self.labels[wording][self._page_count] = label
                    self._rows.extend((wording, first_row + places[label]))
                wordings[wording] = "/" in label or wordings.get(wording, False)
                self._features.extend(
                    (wording, self._feature_count + features.setdefault(row.attribute, len(features)))
                )
                for value in _list_value_keys(read):
                    self._values.extend((wording, self._value_count + values.setdefault(value, len(values))))
        self._feature_count += len(features)
        self._value_count += len(values)
        for wording, is_ambiguous in wordings.items():
            self.profiles[wording].ambiguities += is_ambiguous
            self.profiles[wording].products += 1
            self._products.extend((wording, number))

    def compare(self) -> tuple[Ints, Ints, Cues]:
        """Return pairs of wordings, at least one of them not lined up yet, and their cues for being one attribute."""
        profiles = self.profiles
        products, features, values, rows = (
            Sets(len(profiles), found[0::2], found[1::2])
            for found in (self._products, self._features, self._values, self._rows)
        )
        ranks = [-profile.rank for profile in profiles]
        tokens = Sets.of([profile.list_tokens() for profile in profiles])
        a, b = join_proposals(sets.propose(ranks, MAX_PARTNERS) for sets in (tokens, features, rows))
        is_new = np.array([not profile.attribute for profile in profiles], bool)
        a, b = a[is_new[a] | is_new[b]], b[is_new[a] | is_new[b]]
        together = products.overlap(a, b)
        linked, agreed = np.minimum(features.overlap(a, b), together), np.minimum(values.overlap(a, b) / 2, together)
        forms = np.array([profile.form for profile in profiles], str)
        is_amount, is_row = (forms != TEXT) & (forms != ANSWER), np.array([bool(p.label) for p in profiles], bool)
        weight = np.log(np.clip(together, 1, 20))
        links = Cues.from_columns(
            "across",
            len(a),
            linked=linked / (together + 0.5),
            unlinked=(together - linked) / (together + 1),
            often_linked=weight * linked / np.maximum(together, 1),
            often_unlinked=weight * (1 - linked / np.maximum(together, 1)),
            linked_phrase=linked / (together + 0.5) * ~(is_row[a] & is_row[b]),
            unlinked_phrases=(together > 0) & (linked == 0) & ~(is_row[a] | is_row[b]),
            restated=np.minimum(rows.overlap(a, b) / np.maximum(together, 1), 1),
            often_agreed=weight * agreed / np.maximum(together, 1),
            other_amounts=(together - agreed) / (together + 1) * (is_amount[a] & is_amount[b]),
        )
        kinship = _measure_kinship([profile.context for profile in profiles], a, b)
        return (
            a,
            b,
            links | _compute_profile_cues(profiles, a, b, np.clip(1.5 - kinship / 0.15, 0, 1) * (together == 0)),
        )


def _sketch_context(product: Mined) -> int:
    """Return a Bloom filter of the words that name a product's features, the commonest if there are many."""
    words = Counter(
        word
        for tuples in product.tuples.values()
        for row in tuples
        for word in find_stems(row.feature or row.value)
        if word.isalpha() and word not in _SYMBOLS
    )
    return sum({1 << hash_text(word) % _CONTEXT_BITS for word, _ in words.most_common(_CONTEXT_BITS // 8)})


def _measure_kinship(contexts: Sequence[int], a: Ints, b: Ints) -> Floats:
    """Return the share of words that two contexts have in common, beyond those that would collide by chance."""
    sizes = np.array([context.bit_count() for context in contexts])
    shared = np.array([(contexts[x] & contexts[y]).bit_count() for x, y in zip(a.tolist(), b.tolist(), strict=True)])
    return np.asarray((shared - sizes[a] * sizes[b] / _CONTEXT_BITS) / (np.sqrt(sizes[a] * sizes[b]) + 1))


def _list_value_keys(read: Statement) -> Sequence[object]:
    """List two keys for a value, of which an equal value has both and a rounded one has one. An answer has none."""
    if read.form == ANSWER:
        return []
    if read.form in (TEXT, GRID):
        return [(frozenset(read.value), half) for half in (0, 1)]
    number = read.quantities[0].number
    return [*find_measures(read)[:2], (number, 0), (number, 1)] if read.form != NUMBER else [(number, 0), (number, 1)]


def _find_median(numbers: list[float]) -> float:
    """Return the logarithm of the median of the positive numbers, or NaN."""
    positive = sorted(number for number in numbers if number > 0)
    return log10(positive[len(positive) // 2]) if positive else np.nan


def _compute_profile_cues(profiles: Sequence[Profile], a: Ints, b: Ints, strangeness: Floats) -> Cues:
    """Compute the cues that need no product to state both wordings: their names, units and ranges of values.

    `strangeness` is 1 where the two are wordings of unrelated kinds of product, and 0 where of the same kind.
    """
    samples = [profile.read_values() for profile in profiles]
    is_row = np.array([bool(profile.label) for profile in profiles], bool)
    value_words = [
        [word for s in read if s.answer is None for word in s.value if word not in _SYMBOLS] for read in samples
    ]
    # The name of a phrase is all its words.
    name_words = [
        read[0].name if row else [word for word in read[0].name + read[0].value if not word[0].isdigit()]
        for read, row in zip(samples, is_row, strict=True)
    ]
    section_words = [find_stems(profile.section) for profile in profiles]
    names, sections = Sets.of(name_words, weighted=True), Sets.of(section_words)
    full_names = Sets.of(
        [[*name, *section] for name, section in zip(name_words, section_words, strict=True)], weighted=True
    )
    values = Sets.of(value_words, weighted=True)
    words = Sets.of(
        [[word for s in read for word in s.name + s.value if not word[0].isdigit()] for read in samples], weighted=True
    )
    labels, forms = number_keys([p.label for p in profiles]), np.array([p.form for p in profiles], str)
    is_ambiguous = (np.bincount(labels, [p.is_ambiguous for p in profiles]) > 0)[labels]
    is_short = np.array([len(name) == 1 for name in name_words], bool)
    has_unit = ~np.isin(forms, (TEXT, ANSWER, NUMBER, GRID))
    is_amount, form_numbers = has_unit | (forms == NUMBER) | (forms == GRID), number_keys(forms.tolist())
    is_bare, is_answer = forms == NUMBER, forms == ANSWER
    ranges = np.array([sum(s.is_range for s in read) / len(read) for read in samples])
    sizes: Floats = np.array([_find_median([s.quantities[0].size for s in read if s.quantities]) for read in samples])
    numbers: Floats = np.array(
        [_find_median([s.quantities[0].number for s in read if s.quantities]) for read in samples]
    )

    # From here on, each array has an entry for each comparison.
    both_rows = is_row[a] & is_row[b]
    equal_names, same_form = both_rows & (labels[a] == labels[b]), form_numbers[a] == form_numbers[b]
    name_overlap, smaller_name = names.overlap(a, b), np.minimum(names.sizes[a], names.sizes[b])
    name_dice = 2 * name_overlap / (names.sizes[a] + names.sizes[b] + 1e-9)
    other_sections = (sections.sizes[a] * sections.sizes[b] > 0) & (sections.dice(a, b) < 0.999)
    same_dimension, both_amounts = same_form & has_unit[a], is_amount[a] & is_amount[b]
    one_bare = both_amounts & (is_bare[a] | is_bare[b])
    gaps = np.nan_to_num(np.abs(np.where(same_dimension, sizes[a] - sizes[b], numbers[a] - numbers[b])), nan=0.3)
    is_comparable, value_dice = both_amounts & (same_form | one_bare), values.dice(a, b)
    phrase_size = np.select(
        [is_row[a], is_row[b]], [words.sizes[b], words.sizes[a]], np.maximum(words.sizes[a], words.sizes[b])
    )
    return Cues.from_columns(
        "across",
        len(a),
        bias=1,
        both_named=both_rows,
        equal_names=equal_names,
        unrelated=strangeness * ~equal_names,
        ambiguous=equal_names & is_ambiguous[a] & (other_sections | (sections.sizes[a] != sections.sizes[b])),
        other_sections=equal_names & is_short[a] & other_sections & (value_dice < 0.1) & ~same_dimension,
        names=name_dice,
        sections=np.maximum(full_names.dice(a, b) - name_dice, 0),
        name_within=(name_overlap > smaller_name - 1e-6) & (name_overlap > 0) & ~equal_names,
        other_names=smaller_name - name_overlap > 1e-6,
        values=value_dice,
        covered=words.overlap(a, b) / (phrase_size + 1e-9) * ~both_rows,
        same_dimension=same_dimension,
        other_form=both_amounts & ~same_form & ~one_bare,
        amount_and_text=is_amount[a] ^ is_amount[b],
        one_answer=is_answer[a] ^ is_answer[b],
        one_range=np.abs(ranges[a] - ranges[b]) * (both_rows & ~equal_names),
        near=is_comparable * ~equal_names * np.maximum(1 - gaps / 0.4, 0),
        far=is_comparable * ~(equal_names & same_form) * np.clip(gaps - 0.4, 0, 1),
    )
