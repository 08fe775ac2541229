"""How well a model labels: by word, as the paper measures it, and by whole field."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ecrf.datatypes import Example, Span
from ecrf.extraction.examples import fields_under, lay_out

if TYPE_CHECKING:
    from ecrf.extraction.model import Labeller
    from ecrf.extraction.states import Field
    from ecrf.extraction.training import Progress

_EXAMPLES_A_STEP = 400


@dataclass(frozen=True)
class LabelScores:
    """One label's scores, from 0 to 1. All but `field_f1` count words."""

    word_accuracy: float  # true positives and true negatives, over all words
    precision: float
    recall: float
    f1: float
    words: int
    field_f1: float
    fields: int


@dataclass(frozen=True)
class Mistake:
    text: str
    origin: str
    expected: tuple[Span, ...]
    found: tuple[Span, ...]
    wrong_words: int


@dataclass(frozen=True)
class Evaluation:
    """Scores from 0 to 1. Words are separated by white space; one without a letter or digit is not counted."""

    examples: int
    word_accuracy: float  # words with the right label
    instance_accuracy: float  # examples in which every word is right
    field_f1: float  # a field is right if its label and both its ends are
    whole_records: float  # examples in which every field is right
    labels: dict[str, LabelScores]
    errors: tuple[Mistake, ...]  # worst first


@dataclass(frozen=True)
class _Comparison:
    words: list[tuple[str | None, str | None]]  # expected and found label
    expected: frozenset[Field]
    found: frozenset[Field]

    @property
    def wrong_words(self) -> int:
        return sum(expected != found for expected, found in self.words)


def score(model: Labeller, examples: Sequence[Example], progress: Progress | None = None) -> Evaluation:
    comparisons, errors = [], []
    for done in range(0, len(examples), _EXAMPLES_A_STEP):
        if progress:
            progress("evaluating", done, len(examples))
        batch = examples[done : done + _EXAMPLES_A_STEP]
        elements, expected = lay_out(model.kind, batch)
        for index, (example, fields, spans) in enumerate(
            zip(batch, expected, model.label(elements.blocks), strict=True)
        ):
            own = slice(*elements.starts[index : index + 2])
            begins, ends = elements.begin[own].tolist(), elements.end[own].tolist()
            comparison = _compare(example.text, begins, fields, fields_under(spans, begins))
            comparisons.append(comparison)
            if comparison.expected != comparison.found:
                wanted = tuple(Span(label, begins[first], ends[end - 1]) for label, first, end in fields)
                errors.append(Mistake(example.text, example.origin, wanted, spans, comparison.wrong_words))
    errors.sort(key=lambda mistake: -mistake.wrong_words)
    return _summarise(model.kind.labels, comparisons, tuple(errors))


def _compare(text: str, begins: list[int], expected: list[Field], found: list[Field]) -> _Comparison:
    """A word has the label of its first element."""
    leading, element = [], 0
    for word in re.finditer(r"\S+", text):
        while element < len(begins) and begins[element] < word.start():
            element += 1
        if element < len(begins) and begins[element] < word.end():
            leading.append(element)
    wanted, given = ({at: f.label for f in fields for at in range(f.first, f.end)} for fields in (expected, found))
    return _Comparison([(wanted.get(at), given.get(at)) for at in leading], frozenset(expected), frozenset(found))


def _summarise(labels: Iterable[str], comparisons: list[_Comparison], errors: tuple[Mistake, ...]) -> Evaluation:
    pairs = Counter(pair for comparison in comparisons for pair in comparison.words)
    expected = Counter(field.label for comparison in comparisons for field in comparison.expected)
    found = Counter(field.label for comparison in comparisons for field in comparison.found)
    right = Counter(field.label for comparison in comparisons for field in comparison.expected & comparison.found)
    by_label = {}
    for label in labels:
        if expected[label] or found[label]:
            hits = pairs[label, label]
            wanted, given = (sum(count for pair, count in pairs.items() if pair[side] == label) for side in (0, 1))
            by_label[label] = LabelScores(
                word_accuracy=1 - _share(wanted + given - 2 * hits, pairs.total()),
                precision=_share(hits, given),
                recall=_share(hits, wanted),
                f1=_share(2 * hits, wanted + given),
                words=wanted,
                field_f1=_share(2 * right[label], expected[label] + found[label]),
                fields=expected[label],
            )
    return Evaluation(
        examples=len(comparisons),
        word_accuracy=_share(sum(count for (wanted, given), count in pairs.items() if wanted == given), pairs.total()),
        instance_accuracy=_share(sum(not comparison.wrong_words for comparison in comparisons), len(comparisons)),
        field_f1=_share(2 * right.total(), expected.total() + found.total()),
        whole_records=1 - _share(len(errors), len(comparisons)),
        labels=by_label,
        errors=errors,
    )


def _share(part: int, whole: int) -> float:
    return part / whole if whole else 0.0
