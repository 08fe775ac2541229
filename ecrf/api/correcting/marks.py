"""A person's marks on a block: what a relabelling means, and how it binds the model.

A mark says that some words lie in one field of a label. The field may reach further, so that marking one word of a
mislabelled field can mend all of it.
"""

from collections.abc import Collection, Sequence

from ecrf.datatypes import Block, Span
from ecrf.errors import InputError
from ecrf.extraction._spans import extend_span
from ecrf.extraction.constraints import WithinField
from ecrf.extraction.elements import gather_elements
from ecrf.extraction.examples import spans_to_fields
from ecrf.extraction.kind import KindSpec
from ecrf.extraction.states import Field


class Words:
    """The elements of one text, which converts between spans of characters and fields of words."""

    def __init__(self, kind: KindSpec, block: Block) -> None:
        elements = gather_elements([block], [kind.tokenise(block)])
        self.text = block.text
        self.begins: list[int] = elements.begin.tolist()
        self.ends: list[int] = elements.end.tolist()
        self._middles: list[int] = elements.middle.tolist()

    def find_fields(self, spans: Sequence[Span]) -> list[Field]:
        return spans_to_fields(spans, self._middles)

    def list_labels(self, spans: Sequence[Span]) -> list[str]:
        """List the label of each word, which is "" outside every span."""
        labels = [""] * len(self.begins)
        for label, first, end in self.find_fields(spans):
            labels[first:end] = [label] * (end - first)
        return labels

    def make_span(self, field: Field, confidence: float = 1.0) -> Span:
        return Span(field.label, self.begins[field.first], self.ends[field.end - 1], confidence)


def add_mark(words: Words, spans: Sequence[Span], marks: Sequence[Span], selection: Span) -> tuple[Span, ...]:
    """Return the marks after a person has given the selected words a label, in a text that shows these spans.

    Words that are added to a field of the label, at either end, become one with it. A selection within such a field
    cuts it down to those words, unless it is a lone word in the middle. Earlier marks stay on the other words.
    """
    if not (selected := words.find_fields([selection])):
        raise InputError(f"the selection {selection.start}-{selection.end} covers no word: give offsets into the text")
    label, first, end = selected[0]
    ruled_out: list[Field] = []
    for field in words.find_fields([span for span in spans if span.label == label]):
        if field.first <= first and end <= field.end:
            if end - first > 1 or first == field.first or end == field.end:
                beside = [index for index in (first - 1, end) if field.first <= index < field.end]
                ruled_out = [Field(label, index, index + 1) for index in beside]
            first, end = selected[0][1:]
            break
        if field.first <= selected[0].end and selected[0].first <= field.end:
            first, end = min(first, field.first), max(end, field.end)

    new = [words.make_span(Field(label, first, end)), *(words.make_span(field, 0.0) for field in ruled_out)]
    for mark in marks:
        for old in words.find_fields([mark]):
            if ruled_out and old.label == label and old.first <= first and end <= old.end:
                continue  # It marked the field that is now cut down.
            gone = [Field(label, first, end), *(ruled_out if old.label == label else ())]
            low, high = min(field.first for field in gone), max(field.end for field in gone)
            rest = old._replace(end=min(old.end, low)), old._replace(first=max(old.first, high))
            new += [words.make_span(field, mark.confidence) for field in rest if field.first < field.end]
    return tuple(sorted(new, key=lambda mark: mark.start))


def make_constraints(words: Words, marks: Sequence[Span], known: Collection[str]) -> tuple[Span, ...]:
    """Turn marks into constraints for a model that has states for the `known` labels.

    The words of another label are kept out of all fields if the model can do that, and `impose_marks` labels them.
    """
    constraints: list[Span] = []
    for mark in marks:
        label = mark.label if mark.label in known or not mark.confidence else ""
        if label in known and words.find_fields([mark]):
            constraints.append(WithinField(label, mark.start, mark.end) if mark.confidence else mark)
    return tuple(constraints)


def impose_marks(words: Words, spans: Sequence[Span], marks: Sequence[Span]) -> tuple[Span, ...]:
    """Return the spans, changed if need be so that each mark lies in one span of its label.

    Constraints nearly always see to that, but a model may lack the states for it.
    """
    fields = {field: span for span in spans for field in words.find_fields([span])}
    for mark in words.find_fields([mark for mark in marks if mark.confidence]):
        touched = [field for field in fields if field.first < mark.end and mark.first < field.end]
        same = [mark, *(field for field in touched if field.label == mark.label)]
        whole = Field(mark.label, min(field.first for field in same), max(field.end for field in same))
        if touched == [whole]:
            continue
        pieces = [whole] if mark.label else []
        for field in touched:
            del fields[field]
            pieces += field._replace(end=min(field.end, whole.first)), field._replace(first=max(field.first, whole.end))
        fields |= {piece: _make_whole_span(words, piece) for piece in pieces if piece.first < piece.end}
    return tuple(sorted(fields.values(), key=lambda span: span.start))


def _make_whole_span(words: Words, field: Field) -> Span:
    """Make a field's span, with the punctuation that belongs to it."""
    span = words.make_span(field)
    limit = words.begins[field.end] if field.end < len(words.begins) else len(words.text)
    return span._replace(end=min(extend_span(words.text, span.start, span.end), limit))
