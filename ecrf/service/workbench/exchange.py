"""What the workbench's routes take and give: drafts, the listings that they form, and the model that reads them."""

from functools import partial
from typing import Annotated, Any

from fastapi import Request
from pydantic import BaseModel, Field

from ecrf.api.correcting.corrector import Corrector
from ecrf.api.correcting.drafts import Draft
from ecrf.api.correcting.listings import Listing
from ecrf.api.correcting.plain import decode_draft, decode_lister, encode_draft
from ecrf.api.serving.rendering import Rendered, render
from ecrf.api.writing import write
from ecrf.datatypes import Result
from ecrf.limits import MAX_CORRECTED_BLOCKS
from ecrf.service.state import get_service

Rows = Annotated[list[dict[str, Any]], Field(max_length=MAX_CORRECTED_BLOCKS)]


class Drafts(BaseModel):
    """Some drafts of one kind, and the key of the learnt model that reads them, if any does."""

    kind: str
    learnt: str | None = None
    drafts: Rows

    def open(self, request: Request) -> tuple[Corrector, list[Draft]]:
        corrector = open_corrector(request, self.kind, self.learnt)
        return corrector, [decode_draft(corrector.kind, row) for row in self.drafts]


class Source(BaseModel):
    """The drafts of one file or pasted text."""

    name: str | None = Field(None, max_length=400)
    drafts: Rows
    lister: dict[str, Any] | None = None

    def to_listing(self, corrector: Corrector) -> Listing:
        drafts = [decode_draft(corrector.kind, row) for row in self.drafts]
        return Listing(self.name, drafts, decode_lister(self.lister) if self.lister else None)


def open_corrector(request: Request, kind: str, learnt: str | None = None) -> Corrector:
    service = get_service(request)
    return Corrector(service.learner.recall(kind, learnt) if learnt else service.extractor(kind))


def render_results(corrector: Corrector, results: list[Result], format: str) -> Rendered:
    return render(partial(write, results, format=format, extractor=corrector.extractor, link_files=False), format)


def describe_draft(corrector: Corrector, draft: Draft) -> dict[str, Any]:
    """Return a draft with the offsets at which its words begin and end, and what about it is most in doubt."""
    words, doubt = corrector.find_words(draft), corrector.find_doubt(draft)
    return {"draft": encode_draft(draft), "begins": words.begins, "ends": words.ends, "doubt": doubt}


def describe_contexts(corrector: Corrector, listing: Listing) -> dict[int, dict[str, Any]]:
    """Return, by position, how each draft reads that the drafts before it bear on. `repeats` is a position too."""
    results = corrector.complete([listing])
    positions = {result.number: position for position, result in enumerate(results)}
    contexts = {}
    for position, (draft, result) in enumerate(zip(listing.drafts, results, strict=True)):
        own = draft.apply_edits(draft.result)
        is_less_sure = result.confidence != own.confidence and not draft.is_touched
        if result.repeats is not None or result.record != own.record or is_less_sure:
            contexts[position] = {
                "record": result.record if result.record != own.record else None,
                "confidence": result.confidence,
                "is_short": result.repeats is not None,
                "is_tied": bool(result.repeats),
                "repeats": positions.get(result.repeats or 0),
            }
    return contexts
