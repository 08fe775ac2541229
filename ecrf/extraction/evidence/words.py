"""What the three types of evidence share: the folded words, their counts in the database, and the form of a finding."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import TYPE_CHECKING

import numpy as np

from ecrf.crf import hash_strings
from ecrf.database.search.counts import count_in_sorted
from ecrf.database.search.terms import make_salt, make_term_keys, split_words, stem_abbreviation
from ecrf.extraction.elements import Elements
from ecrf.extraction.features.context import Phrases, find_phrases
from ecrf.extraction.features.templates import Columns, TemplateCache

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from ecrf.database.matching.schema import Schema
    from ecrf.database.store import Store
    from ecrf.datatypes import Record

# How strongly a gap separates two words, from the weakest.
_NO_BOUNDARY, _LINE_BREAK, _FULL_STOP, _DELIMITER = range(4)
_CHANCE_AGREEMENT = 0.4  # the probability that one more word agrees with the database by accident
_BLOCK_SALT = np.uint64(0xD6E8FEB86659FD93)  # makes a term's key particular to one block


@dataclass(frozen=True)
class Words:
    """A batch's N elements, each folded into one word as the database folds its terms, and three groupings of them."""

    elements: Elements
    texts: list[str]  # [N], folded
    hashes: NDArray[np.uint64]  # [N]
    stems: NDArray[np.uint64]  # [N]: the hashes of their abbreviation stems; 0 for a word that abbreviations drop
    phrases: Phrases  # the text between two punctuation marks, which the extraction paper calls an element
    pieces: Phrases  # finer groups, at whose edges a stored value may begin or end
    lines: Phrases  # the phrases, also split at line breaks


@dataclass(frozen=True)
class Finding:
    """What one type of evidence found: its feature columns, and the label that it proposes for each element."""

    columns: Columns
    label: NDArray[np.int64]  # [N]: an index into the schema's labels
    confidence: NDArray[np.float64]  # [N]: 0 where it proposes nothing
    size: NDArray[np.int64]  # [N]: the number of elements that share the proposal


class TermCounts:
    """Looks up how often the database holds each term under each label.

    `hidden` maps the index of a block to records that are subtracted from the counts that this block sees. Training
    uses it to hide an example's own record.
    """

    def __init__(self, store: Store, schema: Schema, hidden: Mapping[int, Sequence[Record]]) -> None:
        self._store, self._schema, self.labels = store, schema, schema_labels(schema)
        hidden_keys = [
            make_term_keys(schema, records) + np.array([block], np.uint64) * _BLOCK_SALT
            for block, records in hidden.items()
        ]
        self._hidden_keys = np.sort(np.concatenate([np.empty(0, np.uint64), *hidden_keys]))

    def look_up(
        self,
        term_type: str,
        hashes: NDArray[np.uint64],
        blocks: NDArray[np.int64],
        labels: tuple[str, ...] | None = None,
    ) -> NDArray[np.float32]:
        """Return the counts [labels, hashes] of terms of one type, such as WORD. `blocks` gives each term's block."""
        salts = _label_salts(term_type, labels or self.labels)[:, None]
        distinct, inverse = np.unique(hashes, return_inverse=True)
        stored = self._store.count_terms(self._schema, (distinct + salts).ravel()).reshape(len(salts), -1)
        counts = stored.astype(np.float32).take(inverse, axis=1)
        if len(self._hidden_keys):
            keys = hashes + salts + blocks.astype(np.uint64) * _BLOCK_SALT
            counts -= count_in_sorted(self._hidden_keys, keys)
            np.maximum(counts, 0, out=counts)
        return counts


@cache
def _label_salts(term_type: str, labels: tuple[str, ...]) -> NDArray[np.uint64]:
    return np.array([make_salt(term_type, label) for label in labels], np.uint64)


def schema_labels(schema: Schema) -> tuple[str, ...]:
    """Return the L distinct labels of a schema's attributes, in order."""
    return tuple(dict.fromkeys(attribute.label for attribute in schema.attributes if attribute.label))


@lru_cache(maxsize=1 << 16)
def _fold_element(element: str) -> str:
    return "".join(split_words(element))


def fold_blocks(elements: Elements, indices: Iterable[int]) -> list[list[str]]:
    """Return the folded words of some of a batch's blocks."""
    starts = elements.starts.tolist()
    return [list(map(_fold_element, elements.texts[starts[index] : starts[index + 1]])) for index in indices]


def _boundary_strength(gap: str) -> int:
    if re.search(r"[^\w\s.'’/&+*-]|\s-|--", gap):
        return _DELIMITER
    return _FULL_STOP if "." in gap else _LINE_BREAK if "\n" in gap else _NO_BOUNDARY


_WORD_CACHE = TemplateCache(
    {
        "word": _fold_element,
        "stem": lambda element: stem_abbreviation(_fold_element(element)),
        "length": len,
        "number": str.isdecimal,
    }
)
_GAP_CACHE = TemplateCache({"strength": _boundary_strength})


def fold_elements(elements: Elements) -> Words:
    """Fold and hash the elements, and group them into phrases, pieces and lines."""
    hashes, stems, length, is_number = _WORD_CACHE.look_up(elements.texts)
    strength = _GAP_CACHE.look_up(elements.gaps)[0][elements.index + elements.block]
    after_initial = np.roll((length == 1) & (is_number == 0), 1)
    opens_phrase = (strength == _DELIMITER) | (strength == _FULL_STOP) & ~after_initial
    phrases, lines = (
        find_phrases(elements, opens_phrase),
        find_phrases(elements, opens_phrase | (strength == _LINE_BREAK)),
    )
    # Besides punctuation, a value may border on a line break, on a number or on a word such as "In" or "and".
    stands_alone = (is_number > 0) | (stems == 0)
    pieces = find_phrases(elements, (strength > _NO_BOUNDARY) | stands_alone | np.roll(stands_alone, 1))
    texts = list(map(_fold_element, elements.texts))
    return Words(elements, texts, hashes.view(np.uint64), stems.view(np.uint64), phrases, pieces, lines)


def discount_for_chance(sizes: NDArray[np.int64]) -> NDArray[np.float64]:
    """Return the factor on the confidence of a match of so many words. A lone number or name may match by accident."""
    return 1 - _CHANCE_AGREEMENT**sizes


def label_codes(labels: tuple[str, ...]) -> NDArray[np.int64]:
    """Return the value [L] that stands for each label in a column: a hash, so the schema's order does not matter."""
    return hash_strings(list(labels)).view(np.int64)
