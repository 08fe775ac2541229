"""`Draft`: one block's result, with what a person has done to it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ecrf.datatypes import Block, Example, Record, Result, Span
from ecrf.extraction.parts import cut_runs, mark_as_first
from ecrf.extraction.stated import add_stated


@dataclass(frozen=True, slots=True)
class Draft:
    """A block as it reads by itself. What it takes from earlier blocks is added by `Listing.complete`."""

    result: Result
    # The words that the person has given a label, or with confidence 0, has ruled out for one.
    marks: tuple[Span, ...] = ()
    confirmed: bool = False  # whether the person has said that all its labels are right
    edits: Record = field(default_factory=dict, hash=False)  # the values that the person has set; None clears a key
    stands_alone: bool = False  # whether the person has said that it repeats no earlier block
    asides: tuple[tuple[int, int], ...] = ()  # stretches that the model does not read, such as a footnote's prose
    first_end: int = 0  # where the first object ends, if the text goes on to others that have no result
    marker: str = ""  # the number that it shares with the first object of its note, if its text shows none
    lost_before: int = 0  # the blocks just before it that could not be read
    # The dropped drafts just before it. They give no results, but a dash or an "ibid." may still mean them.
    dropped_before: tuple["Draft", ...] = ()

    @property
    def is_checked(self) -> bool:
        """Whether a person has corrected or confirmed its labels, which makes it an example to learn from."""
        return self.confirmed or bool(self.marks)

    @property
    def is_touched(self) -> bool:
        """Whether a person has corrected or confirmed any of it."""
        return self.is_checked or bool(self.edits)

    def to_result(self, source: str | None, number: int) -> Result:
        """Return the result with the person's corrections, ready to be completed from the results before it."""
        result = replace(self.result, source=source, number=number, repeats=number if self.stands_alone else None)
        if self.is_touched:
            result = replace(result, spans=make_certain(result.spans), confidence=1.0, corrected=True)
        if self.edits:
            # As stated values, they outlast both a dash for the authors and a round trip through XML or JSON Lines.
            given = {key: value for key, value in self.edits.items() if value is not None}
            result = self.apply_edits(add_stated(result, given))
        if not self.first_end:
            return result
        first = replace(result, text=result.text[: self.first_end], runs=cut_runs(result.runs, 0, self.first_end))
        return mark_as_first(first, Block(result.text, runs=result.runs))

    def apply_edits(self, result: Result) -> Result:
        """Return a result of this draft with the values that the person has set, and without those cleared."""
        if not self.edits:
            return result
        record = {key: value for key, value in (result.record | self.edits).items() if value is not None}
        return replace(result, record=record)

    def isolate(self) -> tuple[Block, int]:
        """Return the block that the model reads, without the asides, and its offset in the draft's text."""
        text, start, end = self.result.text, 0, len(self.result.text)
        for low, high in self.asides:
            text = text[:low] + " " * (high - low) + text[high:]
            start, end = high if low == start else start, low if high == end else end
        end = max(start, end)
        return Block(
            text[start:end], runs=cut_runs(self.result.runs, start, end), page_size=self.result.page_size
        ), start

    def to_example(self) -> Example:
        """Return what the model reads of it, with its labels."""
        block, offset = self.isolate()
        spans = make_certain(cut_spans(self.result.spans, offset, offset + len(block.text)))
        return Example(block.text, spans, runs=block.runs, page_size=block.page_size)


def make_certain(spans: Sequence[Span]) -> tuple[Span, ...]:
    return tuple(span._replace(confidence=1.0) for span in spans)


def shift_spans(spans: Sequence[Span], shift: int) -> tuple[Span, ...]:
    return tuple(span._replace(start=span.start + shift, end=span.end + shift) for span in spans)


def cut_spans(spans: Sequence[Span], start: int, end: int) -> tuple[Span, ...]:
    """Return what lies in text[start:end] of each span, with offsets from `start`."""
    cut = (span._replace(start=max(span.start, start), end=min(span.end, end)) for span in spans)
    return shift_spans([span for span in cut if span.start < span.end], -start)
