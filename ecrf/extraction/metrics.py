"""Evaluation of a model on labelled examples: by word, as the extraction paper does it, and by whole field."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING

from ecrf.datatypes import Example, Span
from ecrf.extraction.examples import spans_to_fields, tokenise_examples
from ecrf.plain import copy_plain

if TYPE_CHECKING:
    from ecrf.dict_types import EvaluationDict, FieldDict
    from ecrf.extraction.model import Labeller
    from ecrf.extraction.states import Field
    from ecrf.extraction.training import Progress

_BATCH_SIZE = 400


@dataclass(frozen=True)
class LabelScores:
    """One label's scores, from 0 to 1. All but `field_f1` are computed over words."""

    word_accuracy: float  # true positives and true negatives, over all words
    precision: float
    recall: float
    f1: float
    words: int  # how many words of the examples have the label
    field_f1: float
    fields: int  # and how many fields


@dataclass(frozen=True)
class Mistake:
    """An example whose fields the model got wrong, with the expected spans and those that it found."""

    text: str
    origin: str
    expected: tuple[Span, ...]
    found: tuple[Span, ...]
    wrong_words: int


@dataclass(frozen=True)
class Evaluation:
    """A model's scores on some examples, from 0 to 1, and its mistakes.

    Words are separated by white space, and one without a letter or digit is not counted.
    """

    examples: int
    word_accuracy: float  # the share of words with the right label
    instance_accuracy: float  # the share of examples in which every word is right
    field_f1: float  # a field is right if its label and both its ends are
    whole_records: float  # the share of examples in which every field is right
    labels: dict[str, LabelScores]
    errors: tuple[Mistake, ...]  # worst first

    def to_dict(self, *, errors: int | None = None) -> EvaluationDict:
        """Return what `ecrf evaluate -f json` prints, as plain data. `errors` keeps only so many of the worst."""

        def list_fields(spans: Iterable[Span]) -> list[FieldDict]:
            return [{"label": span.label, "start": span.start, "end": span.end} for span in spans]

        worst = [
            asdict(mistake) | {"expected": list_fields(mistake.expected), "found": list_fields(mistake.found)}
            for mistake in self.errors[:errors]
        ]
        scores = asdict(replace(self, errors=()))
        row: EvaluationDict = copy_plain(scores | {"wrong_examples": len(self.errors), "errors": worst})
        return row


@dataclass(frozen=True)
class _Comparison:
    """The expected and the found labelling of one example."""

    words: list[tuple[str | None, str | None]]  # each word's expected and found label
    expected: frozenset[Field]
    found: frozenset[Field]

    @property
    def wrong_words(self) -> int:
        return sum(expected != found for expected, found in self.words)


def evaluate_model(model: Labeller, examples: Sequence[Example], progress: Progress | None = None) -> Evaluation:
    """Label the examples with the model, and compare its fields with theirs."""
    comparisons, errors = [], []
    for done in range(0, len(examples), _BATCH_SIZE):
        if progress:
            progress("evaluating", done, len(examples))
        batch = examples[done : done + _BATCH_SIZE]
        elements, expected = tokenise_examples(model.kind, batch)
        for index, (example, fields, spans) in enumerate(
            zip(batch, expected, model.label(elements.blocks), strict=True)
        ):
            in_block = slice(*elements.starts[index : index + 2])
            begins, ends = elements.begin[in_block].tolist(), elements.end[in_block].tolist()
            comparison = _compare(example.text, begins, fields, spans_to_fields(spans, begins))
            comparisons.append(comparison)
            if comparison.expected != comparison.found:
                expected_spans = tuple(Span(label, begins[first], ends[end - 1]) for label, first, end in fields)
                errors.append(Mistake(example.text, example.origin, expected_spans, spans, comparison.wrong_words))
    errors.sort(key=lambda mistake: -mistake.wrong_words)
    return _summarise(model.kind.labels, comparisons, tuple(errors))


def _compare(text: str, begins: list[int], expected: list[Field], found: list[Field]) -> _Comparison:
    """Pair the expected and found labels of each word. A word has the label of its first element."""
    first_elements, element = [], 0
    for word in re.finditer(r"\S+", text):
        while element < len(begins) and begins[element] < word.start():
            element += 1
        if element < len(begins) and begins[element] < word.end():
            first_elements.append(element)
    expected_labels, found_labels = (
        {index: f.label for f in fields for index in range(f.first, f.end)} for fields in (expected, found)
    )
    return _Comparison(
        [(expected_labels.get(index), found_labels.get(index)) for index in first_elements],
        frozenset(expected),
        frozenset(found),
    )


def _summarise(labels: Iterable[str], comparisons: list[_Comparison], errors: tuple[Mistake, ...]) -> Evaluation:
    confusion = Counter(pair for comparison in comparisons for pair in comparison.words)
    expected = Counter(field.label for comparison in comparisons for field in comparison.expected)
    found = Counter(field.label for comparison in comparisons for field in comparison.found)
    correct = Counter(field.label for comparison in comparisons for field in comparison.expected & comparison.found)
    by_label = {}
    for label in labels:
        if expected[label] or found[label]:
            true_positives = confusion[label, label]
            expected_words, found_words = (
                sum(count for pair, count in confusion.items() if pair[side] == label) for side in (0, 1)
            )
            by_label[label] = LabelScores(
                word_accuracy=1 - _ratio(expected_words + found_words - 2 * true_positives, confusion.total()),
                precision=_ratio(true_positives, found_words),
                recall=_ratio(true_positives, expected_words),
                f1=_ratio(2 * true_positives, expected_words + found_words),
                words=expected_words,
                field_f1=_ratio(2 * correct[label], expected[label] + found[label]),
                fields=expected[label],
            )
    return Evaluation(
        examples=len(comparisons),
        word_accuracy=_ratio(sum(count for pair, count in confusion.items() if pair[0] == pair[1]), confusion.total()),
        instance_accuracy=_ratio(sum(not comparison.wrong_words for comparison in comparisons), len(comparisons)),
        field_f1=_ratio(2 * correct.total(), expected.total() + found.total()),
        whole_records=1 - _ratio(len(errors), len(comparisons)),
        labels=by_label,
        errors=errors,
    )


def _ratio(part: int, whole: int) -> float:
    return part / whole if whole else 0.0
