"""`Corrector`: reads files into drafts, and relabels, splits, joins and drops those with an extractor's model."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from math import prod
from typing import TYPE_CHECKING

from ecrf.api.batches import check_length, make_batches
from ecrf.api.correcting.drafts import Draft, cut_spans, make_certain, shift_spans
from ecrf.api.correcting.listings import Listing
from ecrf.api.correcting.marks import Words, add_mark, impose_marks, make_constraints
from ecrf.api.correcting.reading import read_listings
from ecrf.api.extractor import Extractor, OnError, report_failures
from ecrf.api.files import Input, TextOptions
from ecrf.datatypes import Block, Failed, Result, Span
from ecrf.errors import InputError
from ecrf.extraction.parts import cut_runs
from ecrf.extraction.stated import add_stated, read_stated

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from ecrf.api.database import Database

_OPENING_MARKS = "([{“‘«„（［"


class Corrector:
    """Corrects the results of one extractor. Drafts never change: each method returns new ones."""

    def __init__(self, extractor: Extractor) -> None:
        self.extractor, self.kind = extractor, extractor._model.kind
        self._model, self._labeller = extractor._model, extractor._labeller
        self._known_labels = {state[2:] for state in self._model.chain.labels}

    def read(
        self,
        files: Iterable[Input],
        *,
        one_per_line: bool = False,
        executor: Executor | int | None = None,
        on_error: OnError | None = None,
    ) -> Iterator[Listing]:
        """Yield a listing for each file, as `Extractor.extract_files` reads it with `isolate`."""
        report = on_error or (lambda error: list(report_failures([Failed(error)], None)))
        return read_listings(self._model, self._labeller, files, TextOptions(one_per_line), executor, report)

    def complete(self, listings: Iterable[Listing]) -> list[Result]:
        """Return the finished results of the listings, in order, for `ecrf.write`."""
        return [result for listing in listings for result in listing.complete(self.kind)]

    def save(self, database: Database, listing: Listing, source: str) -> list[int]:
        """Store a listing under the name `source`, linked to its document, and return the ids of its objects.

        It replaces what was stored under that name, and nothing else. Objects that stay keep their ids and edits.
        """
        ids = database._replace_results(self.extractor, source, listing.complete(self.kind), listing.lister)
        return list(dict.fromkeys(ids))

    def find_words(self, draft: Draft) -> Words:
        """Return the words of a draft, which are what can be labelled."""
        return Words(self.kind, Block(draft.result.text, runs=draft.result.runs, page_size=draft.result.page_size))

    def find_doubt(self, draft: Draft) -> str:
        """Name the lowest factor of a draft's confidence.

        It is "labels", "bounds" (where it was parted from its neighbours), "fields" (if it has too few to be
        plausible) or "names" (if they may be split in another way).
        """
        result = draft.result
        factors = {
            "labels": min((span.confidence for span in result.spans), default=1.0),
            "bounds": result.split_confidence,
            "fields": self._rate_plausibility(draft),
        }
        if known := prod(factors.values()):
            factors["names"] = result.confidence / known
        return min(factors, key=factors.__getitem__)

    def relabel(self, draft: Draft, label: str, start: int, end: int) -> Draft:
        """Give the words of text[start:end] a label, or "" for none, and let the model mend the rest.

        Earlier marks are kept. So are all the other labels of a draft that was confirmed.
        """
        if label and label not in self.kind.labels:
            raise InputError(f"a {self.kind.name} has no label {label!r:.40}: use one of {', '.join(self.kind.labels)}")
        words, spans, selection = self.find_words(draft), draft.result.spans, Span(label, start, end)
        earlier = _mark_everything(words, draft) if draft.confirmed else draft.marks
        marks = add_mark(words, spans, earlier, selection)
        given = [mark for mark in marks if mark.confidence and mark.label]
        asides = _uncover(draft.asides, given, len(words.text))
        first_end = draft.first_end if all(mark.end <= draft.first_end for mark in given) else 0
        return self._label([replace(draft, marks=marks, confirmed=False, asides=asides, first_end=first_end)])[0]

    def split(self, draft: Draft, offset: int) -> list[Draft]:
        """Make two drafts of one. The second starts with the word at this offset."""
        words, text = self.find_words(draft), draft.result.text
        index = next((index for index, end in enumerate(words.ends) if end > offset), 0)
        if not index:
            raise InputError("there is nothing to split off: choose the word with which the second one starts")
        gap = text[words.ends[index - 1] : words.begins[index]]
        closing = gap.split()[0] if gap[:1].strip() else ""
        cut = words.ends[index - 1] + len(closing.rstrip(_OPENING_MARKS) if closing == gap else closing)
        first = _cut_draft(draft, 0, len(text[:cut].rstrip(" ;,；")))
        second = _cut_draft(draft, len(text) - len(text[cut:].lstrip().lstrip(" .,;；")), len(text))
        marker = draft.result.record.get(self.kind.division.marker_key, "") if self.kind.division else ""
        return self._label([first, Draft(replace(second.result, stated=()), second.marks, marker=marker)])

    def join(self, first: Draft, second: Draft) -> Draft:
        """Make one draft of two that follow each other."""
        head, tail = first.result, second.result
        text, shift = check_length(Block(f"{head.text} {tail.text}")).text, len(head.text) + 1
        runs = head.runs + tuple(run._replace(start=run.start + shift, end=run.end + shift) for run in tail.runs)
        result = replace(head, text=text, runs=runs, page_size=head.page_size or tail.page_size)
        marks = first.marks + shift_spans(second.marks, shift)
        return self._label([_cut_draft(replace(first, result=result, marks=marks), 0, len(text))])[0]

    def drop(self, draft: Draft, following: Draft, *, is_short: bool = False) -> Draft:
        """Return the draft that follows a dropped one.

        A dropped work or short form is remembered there, since the document's dashes and short forms still mean it.
        What is neither, such as a running head, is forgotten.
        """
        is_work = is_short or self._rate_plausibility(draft) == 1
        remembered = [replace(draft, dropped_before=())] if is_work and self.kind.back_references else []
        return replace(following, dropped_before=(*draft.dropped_before, *remembered, *following.dropped_before))

    def reread(self, drafts: Sequence[Draft]) -> list[Draft]:
        """Label afresh the drafts that no person has touched, as after learning. The others stay as they are."""
        fresh = iter(self._label([draft for draft in drafts if not draft.is_touched]))
        return [draft if draft.is_touched else next(fresh) for draft in drafts]

    def _rate_plausibility(self, draft: Draft) -> float:
        return self.kind.plausibility(frozenset(span.label for span in draft.result.spans))

    def _label(self, drafts: Sequence[Draft]) -> list[Draft]:
        """Label each draft under its marks, and build its record."""
        isolated = [draft.isolate() for draft in drafts]
        blocks = [
            self._constrain(block, draft, offset) for draft, (block, offset) in zip(drafts, isolated, strict=True)
        ]
        batches = ([item for item in batch if isinstance(item, Block)] for batch in make_batches(blocks))
        found = chain.from_iterable(map(self._labeller.extract, batches))
        return [self._finish(draft, *each, result) for draft, each, result in zip(drafts, isolated, found, strict=True)]

    def _constrain(self, block: Block, draft: Draft, offset: int) -> Block:
        if not draft.marks:
            return block
        marks = cut_spans(draft.marks, offset, offset + len(block.text))
        return replace(block, constraints=make_constraints(Words(self.kind, block), marks, self._known_labels))

    def _finish(self, draft: Draft, block: Block, offset: int, found: Result) -> Draft:
        """Put what was found in a draft's isolated block into the draft."""
        old, spans = draft.result, found.spans
        if draft.marks:
            marks = cut_spans(draft.marks, offset, offset + len(block.text))
            spans = impose_marks(Words(self.kind, block), spans, marks)
            found = replace(found, record=self.kind.build_record(block, make_certain(spans)))
        record = found.record
        if draft.marker and self.kind.division and self.kind.division.marker_key not in record:
            record = record | {self.kind.division.marker_key: draft.marker}
        result = replace(
            old,
            spans=shift_spans(spans, offset),
            record=record,
            confidence=round(found.confidence * old.split_confidence, 4),
            object=found.object,
            evidence=found.evidence,
            stated=tuple(key for key in self.kind.stated_keys if key in record),
        )
        stated = read_stated(old)
        if stated and old.stated is not True and self.kind.stated_keys:  # What the text itself gave is found afresh.
            given = self.kind.build_record(block, cut_spans(old.spans, offset, offset + len(block.text)))
            stated = {key: value for key, value in stated.items() if value != given.get(key)}
        result = add_stated(result, stated, is_whole=old.stated is True)
        # A mended name gives way if its words are relabelled. A chosen type has no words, and stays.
        edits = {k: v for k, v in draft.edits.items() if k == "type" or result.record.get(k) == old.record.get(k)}
        return replace(draft, result=result, edits=edits)


def _mark_everything(words: Words, draft: Draft) -> list[Span]:
    """Return marks that hold every word of a draft to the label that it has."""
    spans = draft.result.spans
    starts, ends = [0, *(span.end for span in spans)], [*(span.start for span in spans), len(words.text)]
    return [*make_certain(spans), *(Span("", start, end) for start, end in zip(starts, ends, strict=True))]


def _uncover(asides: Sequence[tuple[int, int]], marks: Sequence[Span], length: int) -> tuple[tuple[int, int], ...]:
    """Shrink the asides so that the model reads each mark, and all between that and the rest."""
    kept = []
    for low, high in asides:
        inside = [mark for mark in marks if mark.start < high and low < mark.end]
        if inside and high == length:
            low = max(mark.end for mark in inside) + 1  # with the mark's punctuation
        elif inside:
            high = min(mark.start for mark in inside)
        if low < high:
            kept.append((low, high))
    return tuple(kept)


def _cut_draft(draft: Draft, start: int, end: int) -> Draft:
    """Return the draft of text[start:end], still to be labelled. Only the prose before its citation stays aside."""
    old = draft.result
    spans, runs = cut_spans(old.spans, start, end), cut_runs(old.runs, start, end)
    result = replace(old, text=old.text[start:end], spans=spans, runs=runs, split_confidence=1.0)
    leading = [aside for aside in draft.asides[:1] if not start and aside[1] < end and old.spans]
    asides = tuple(aside for aside in leading if aside[1] <= old.spans[-1].start)
    marks = cut_spans(draft.marks, start, end)
    return replace(draft, result=result, marks=marks, confirmed=False, asides=asides, first_end=0)
