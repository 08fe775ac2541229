"""Follows the citations of one source, and ties each short form to the work that it repeats."""

from collections import deque
from dataclasses import replace

from ecrf.datatypes import Result
from ecrf.extraction.parts import restore_text
from ecrf.kinds.citation.record.people import find_ditto
from ecrf.kinds.citation.ties import records
from ecrf.kinds.citation.ties.conflicts import is_ruled_out
from ecrf.kinds.citation.ties.features import Context, describe_candidates, describe_form
from ecrf.kinds.citation.ties.forms import ShortForm, drop_prose, is_cross_reference, read_short_form
from ecrf.kinds.citation.ties.model import rate_choices, rate_form
from ecrf.kinds.citation.ties.passed_over import PassedOver, read_note_number
from ecrf.kinds.citation.ties.screening import is_terse_or_cued, may_be_short
from ecrf.kinds.citation.ties.works import MAX_WORKS, Work, WorkIndex

_LEAST_FORM_PROBABILITY = 0.05  # Below it, no work is looked for.
_COST_OF_FALSE_TIE = 2  # against a missed one. Without a cue, the text may be an entry that a bibliography would lose.
_ORPHAN_CONFIDENCE = 0.2  # at most, for a short form whose work was not found
_LONG_RUN = 550  # full citations in a row, after which the source is surely an ordinary list
_RECENT = 50  # citations, among which ties show that the source has notes
_ALWAYS_INDEXED = 20  # of the citations just before a short form
_MAX_WAITING = 250  # citations, past which all but the last are passed over at once
_MAX_SCANS = 200  # of the citations that were passed over, after which indexing them all is cheaper


class History:
    """The citations of one source so far.

    Indexing one adds much to the time of parsing it, so it waits until a short form turns up. Even then, most of a
    long run is passed over, and only scanned for the form's words: it is probably an ordinary list.
    """

    def __init__(self) -> None:
        self._unindexed: list[Result | None] = []  # None for a lost block
        self._passed_over = PassedOver()
        self._scans = 0
        self._index = WorkIndex()
        self._position = 0  # of the last citation that is indexed or passed over
        self._ties: deque[int] = deque(maxlen=4)  # the positions of the last ones
        self._previous: Work | None = None
        self._note, self._note_size = "", 0  # the number of the last note, and how many citations it has

    def follow(self, result: Result) -> Result:
        """Take in the source's next result, and return it, tied if it is a short form."""
        if result.repeats:  # A person has said that it is a full citation.
            result = replace(result, repeats=None)
        elif may_be_short(result) and self._is_worth_reading(result) and (form := self.read(result)):
            if is_cross_reference(result.text):
                self.interrupt()
                return _leave_out(result, form)
            features = self.describe(form)
            is_short = rate_form(features)
            if self._is_worth_a_search(form, is_short):
                return self._resolve(result, form, features, is_short)
        self._put_off(result)
        return result

    def interrupt(self) -> None:
        """Note that a block was lost here, so that "ibid." cannot mean the citation before it."""
        self._put_off(None)

    def read(self, result: Result) -> ShortForm | None:
        """Take a result's text apart, unless it has a dash for its authors, which always starts a new work."""
        form = read_short_form(drop_prose(result.text, result.spans))
        if not form.marker and (number := result.record.get("citation-number")) and number not in form.numbers:
            form = form._replace(marker=number)  # A later citation in a note has the note's number too.
        is_empty = not (form.cue or form.words or form.numbers)
        return None if is_empty or (not form.cue and find_ditto(result.text)) else form

    def describe(self, form: ShortForm) -> list[str]:
        """List the features of the next citation's text."""
        position = self._position + len(self._unindexed)
        return describe_form(form, sum(position - tie < _RECENT for tie in self._ties))

    def list_candidates(self, form: ShortForm) -> tuple[list[Work], list[list[str]]]:
        """List the works that the next citation may mean, and the features of each."""
        self._index_waiting()
        self._index_passed_over(form)
        previous, in_note = self._previous, self._index.list_in_note(form.note)
        last = [previous] if previous and form.cue else []
        if form.cue in ("ibid", "idem") and not (form.words or form.year):
            works = last
        else:
            names = previous.families[0] if form.has_idem and previous and previous.families else ()
            found = self._index.find_candidates(form, [*last, *in_note], names)
            works = [work for work in found if not is_ruled_out(form, work)]
        follows_several = form.marker not in ("", self._note) and self._note_size > 1
        context = Context(self._position + 1, previous, in_note, follows_several)
        return works, describe_candidates(form, works, context)

    def cite(self, result: Result, work: Work | None = None) -> Work:
        """Index the next citation, as a repeat of `work` or else as a new work, and return its work."""
        self._index_waiting()
        return self._cite(result, work)

    def _measure_run(self) -> int:
        """Count the citations since the last tie."""
        return self._position + len(self._unindexed) - max(self._ties, default=0)

    def _is_worth_reading(self, result: Result) -> bool:
        return self._measure_run() < _LONG_RUN or is_terse_or_cued(result)

    def _is_worth_a_search(self, form: ShortForm, is_short: float) -> bool:
        """Whether to look for the form's work. After a long run of full citations, the form must be likelier."""
        run = 0 if form.cue else min(self._measure_run(), _LONG_RUN)
        return form.cue == "ibid" or is_short >= _LEAST_FORM_PROBABILITY + run / 1000

    def _resolve(self, result: Result, form: ShortForm, features: list[str], is_short: float) -> Result:
        works, described = self.list_candidates(form)
        previous = self._previous
        in_same_journal = previous is not None and records.is_another_article(form, previous.result.record)
        probabilities = [] if in_same_journal else rate_choices(features, described)
        probability, doubt = max(probabilities, default=0.0), 1 - sum(probabilities)
        if probability > doubt * (1 if form.cue else _COST_OF_FALSE_TIE):
            work = works[probabilities.index(probability)]
            full = restore_text(work.result)  # as the caller has it
            result = replace(
                result,
                record=records.build_repeat(form, work),
                confidence=round(probability * full.confidence * result.split_confidence, 4),
                object=full.object,
                repeats=full.number,
                antecedent=full,
            )
            self._cite(result, work)
            return result

        if previous and form.cue == "ibid" and (in_same_journal or len(form.words) > 1):
            result = replace(result, record=records.build_in_same_container(result, form, previous.result.record))
        elif is_short > 0.5 and form.cue:
            record = result.record if form.cue == "idem" else records.build_without_cues(result)
            result = replace(result, record=record, confidence=min(result.confidence, _ORPHAN_CONFIDENCE))
            if not form.words or (len(form.words) == 1 and not form.has_idem):
                self._previous = None
                return _leave_out(result, form)
        if not result.corrected:
            result = replace(result, confidence=round(result.confidence * doubt, 4))
        self._cite(result, None)
        return result

    def _put_off(self, result: Result | None) -> None:
        self._unindexed.append(result)
        if len(self._unindexed) > _MAX_WAITING:
            self._pass_over()

    def _pass_over(self) -> None:
        """Pass over all but the last few of the waiting citations, and forget the oldest of too many works."""
        if passed := list(filter(None, self._unindexed[:-_ALWAYS_INDEXED])):
            self._passed_over.add(passed, self._position + 1)
            self._position += len(passed)
        del self._unindexed[:-_ALWAYS_INDEXED]
        if len(self._passed_over) + len(self._index) > 1.1 * MAX_WORKS:
            oldest_kept = sorted(self._passed_over.list_positions() + self._index.list_positions())[-MAX_WORKS]
            self._passed_over.forget_before(oldest_kept)
            self._index.forget_before(oldest_kept)

    def _index_waiting(self) -> None:
        self._pass_over()
        waiting, self._unindexed = self._unindexed, []
        for result in waiting:
            self._previous = self._cite(result, None) if result else None

    def _index_passed_over(self, form: ShortForm) -> None:
        """Index those of the citations that were passed over that the form may mean."""
        if not (self._passed_over and (form.words or form.numbers or form.note)):
            return
        self._scans = (self._scans + 1) % _MAX_SCANS
        for position, result in self._passed_over.take_possible(form) if self._scans else self._passed_over.take_all():
            work = Work(result)
            work.cited, note = position, read_note_number(result)
            self._index.add(work)
            others = self._index.list_in_note(note)  # They may be of another chapter's note with this number.
            if not others or others[-1].cited < position + _ALWAYS_INDEXED:
                starts_note = not others or others[-1].cited < position - _ALWAYS_INDEXED
                self._index.note_citation(work, note, starts_note)

    def _cite(self, result: Result, work: Work | None) -> Work:
        self._position += 1
        if work:
            self._ties.append(self._position)
            work.page = result.record.get("page")
        else:
            work = Work(result)
            self._index.add(work)
        work.cited, self._previous = self._position, work
        note = result.record.get("citation-number") or self._note
        self._note_size = self._note_size + 1 if note and note == self._note else 1
        self._note = note
        self._index.note_citation(work, note or read_note_number(result), self._note_size == 1)
        return work


def _leave_out(result: Result, form: ShortForm) -> Result:
    """Return the result as a short form that names no work."""
    confidence = min(result.confidence, _ORPHAN_CONFIDENCE)
    return replace(result, record=records.build_orphan(result, form), confidence=confidence, object=None, repeats=0)
