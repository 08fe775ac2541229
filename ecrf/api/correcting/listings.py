"""`Listing`: the drafts of one file or pasted text, which are completed from each other, written and saved."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress

from ecrf.api.batches import complete_source
from ecrf.api.correcting.drafts import Draft
from ecrf.datatypes import Failed, Outcome, Result
from ecrf.errors import InputError
from ecrf.extraction.kind import KindSpec


@dataclass(frozen=True, slots=True)
class Listing:
    """The drafts of one source, in the document's order."""

    source: str | None
    drafts: Sequence[Draft]
    lister: Result | None = None  # the document's own block, such as the header of the paper that cites them

    def complete(self, kind: KindSpec) -> list[Result]:
        """Return a result for each draft: numbered, corrected, and with what it takes from the ones before it."""
        drafts = [each for draft in self.drafts for each in (*draft.dropped_before, draft)]
        are_kept = [is_kept for draft in self.drafts for is_kept in (*[False] * len(draft.dropped_before), True)]
        outcomes = complete_source(kind, self._list_outcomes(drafts), keep_numbers=True)
        results = compress((outcome for outcome in outcomes if isinstance(outcome, Result)), are_kept)
        return [draft.apply_edits(result) for draft, result in zip(self.drafts, results, strict=True)]

    def _list_outcomes(self, drafts: Sequence[Draft]) -> Iterator[Outcome]:
        number = 0
        for draft in drafts:
            if draft.lost_before:
                yield Failed(InputError("a block was lost"), self.source, number + 1)
            number += draft.lost_before + 1
            yield draft.to_result(self.source, number)
