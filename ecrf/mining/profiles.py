"""Sums up how a crawl words its features, and what its pages show about each wording.

A wording is a row's name in one section and with one form of value, or a phrase without its numbers. Its profile is
small whatever the number of products, and so can be kept with a catalogue.
"""

from array import array
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from ecrf.mining.candidates.words import hash_text
from ecrf.mining.labels import label_name, label_rows
from ecrf.mining.sets import Sets
from ecrf.mining.spellings import sketch_spelling
from ecrf.mining.statements import (
    ANSWER,
    GRID,
    NUMBER,
    SYMBOLS,
    TEXT,
    Statement,
    find_measures,
    find_stems,
    read_statement,
)
from ecrf.product_types import Mined, MinedTuple

MAX_PARTNERS = 8  # that one word or link proposes for a wording, which keeps the number of comparisons linear
_SAMPLE_SIZE, _MAX_SAMPLE_CHARACTERS = 12, 80
CONTEXT_BITS = 512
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
        label = [f"={self.label}", f"~{sketch_spelling(self.label)}"] if self.label else []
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
        return f"{label_name(row.feature)}|{(row.section or '').casefold()}|{read.form}"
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

    def make_sets(self) -> list[Sets]:
        """Return each wording's products, its features and values in those products, and its rows on their pages."""
        lists = self._products, self._features, self._values, self._rows
        return [Sets(len(self.profiles), found[0::2], found[1::2]) for found in lists]


def _sketch_context(product: Mined) -> int:
    """Return a Bloom filter of the words that name a product's features, the commonest if there are many."""
    words = Counter(
        word
        for tuples in product.tuples.values()
        for row in tuples
        for word in find_stems(row.feature or row.value)
        if word.isalpha() and word not in SYMBOLS
    )
    return sum({1 << hash_text(word) % CONTEXT_BITS for word, _ in words.most_common(CONTEXT_BITS // 8)})


def _list_value_keys(read: Statement) -> Sequence[object]:
    """List two keys for a value, of which an equal value has both and a rounded one has one. An answer has none."""
    if read.form == ANSWER:
        return []
    if read.form in (TEXT, GRID):
        return [(frozenset(read.value), half) for half in (0, 1)]
    number = read.quantities[0].number
    return [*find_measures(read)[:2], (number, 0), (number, 1)] if read.form != NUMBER else [(number, 0), (number, 1)]
