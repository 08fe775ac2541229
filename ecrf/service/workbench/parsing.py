"""The routes that read texts and files into drafts, and that revise those."""

import io
from typing import Annotated, Any

from fastapi import File, Form, Request, Response, UploadFile

from ecrf.api.correcting.drafts import Draft
from ecrf.api.correcting.listings import Listing
from ecrf.api.correcting.plain import CSL_TYPES, encode_lister
from ecrf.api.files import Input
from ecrf.api.serving.rendering import formats_for
from ecrf.api.serving.uploads import name_upload
from ecrf.datatypes import Shape
from ecrf.errors import EcrfError, InputError
from ecrf.limits import MAX_CORRECTED_BLOCKS
from ecrf.service.answers import Job, answer
from ecrf.service.routing import make_router, open_upload
from ecrf.service.state import get_service
from ecrf.service.workbench.exchange import Drafts, describe_contexts, describe_draft, open_corrector

router = make_router("", None)
_PASTED = "Pasted list"  # what the library calls it


class Relabelling(Drafts):
    label: str
    start: int
    end: int


class Splitting(Drafts):
    offset: int


class Dropping(Drafts):
    is_short: bool = False


@router.get("/kinds")
async def list_kinds(request: Request) -> Response:
    return await answer(request, lambda job: {"kinds": get_service(request).kinds}, at_once=True)


@router.get("/kind")
async def describe_kind(request: Request, name: str) -> Response:
    def work(job: Job) -> dict[str, Any]:
        extractor = get_service(request).extractor(name)
        return {
            "labels": extractor.labels,
            "formats": formats_for(extractor.shape),
            "types": sorted(CSL_TYPES) if extractor.shape.is_csl else [],
            "can_save": extractor.shape is not Shape.OFFER,
            "max_drafts": MAX_CORRECTED_BLOCKS,
        }

    return await answer(request, work)


@router.post("/read")
async def read_sources(
    request: Request,
    kind: Annotated[str, Form()],
    files: Annotated[list[UploadFile], File(default_factory=list)],
    learnt: Annotated[str | None, Form()] = None,
    text: Annotated[str, Form()] = "",
    one_per_line: Annotated[bool, Form()] = False,
) -> Response:
    def work(job: Job) -> dict[str, Any]:
        corrector, uploads = open_corrector(request, kind, learnt), list(map(open_upload, files))
        names = [name_upload(*upload) for upload in uploads]
        inputs: list[Input] = [*uploads]
        if text.strip():
            inputs.append(io.StringIO(text))
            names.append(name_upload(io.BytesIO(text.encode("utf-8", "replace")), _PASTED))
        if not names:
            raise InputError("there is nothing to parse: paste a list, or give a file")
        errors: list[EcrfError] = []
        executor = get_service(request).workers.executor
        listings = corrector.read(inputs, one_per_line=one_per_line, executor=executor, on_error=errors.append)
        sources = []
        for done, (listing, saved_as) in enumerate(zip(listings, names, strict=True), 1):
            job.progress("files", done, len(names))
            if listing.drafts:
                sources.append(
                    {
                        "name": listing.source,
                        "saved_as": saved_as,
                        "lister": listing.lister and encode_lister(listing.lister),
                        "entries": [describe_draft(corrector, draft) for draft in listing.drafts],
                        "contexts": describe_contexts(corrector, listing),
                    }
                )
        return {"sources": sources, "errors": list(map(get_service(request).describe, errors))}

    return await answer(request, work)


@router.post("/relabel")
async def relabel(request: Request, body: Relabelling) -> Response:
    def work(job: Job) -> dict[str, Any]:
        corrector, drafts = body.open(request)
        revised = [corrector.relabel(draft, body.label, body.start, body.end) for draft in drafts]
        return {"entries": [describe_draft(corrector, draft) for draft in revised]}

    return await answer(request, work)


@router.post("/split")
async def split(request: Request, body: Splitting) -> Response:
    def work(job: Job) -> dict[str, Any]:
        corrector, drafts = body.open(request)
        halves = [half for draft in drafts for half in corrector.split(draft, body.offset)]
        return {"entries": [describe_draft(corrector, half) for half in halves]}

    return await answer(request, work)


@router.post("/join")
async def join(request: Request, body: Drafts) -> Response:
    def work(job: Job) -> dict[str, Any]:
        corrector, drafts = body.open(request)
        return {"entries": [describe_draft(corrector, corrector.join(*_take_pair(drafts)))]}

    return await answer(request, work)


@router.post("/drop")
async def drop(request: Request, body: Dropping) -> Response:
    def work(job: Job) -> dict[str, Any]:
        corrector, drafts = body.open(request)
        return {"entries": [describe_draft(corrector, corrector.drop(*_take_pair(drafts), is_short=body.is_short))]}

    return await answer(request, work)


@router.post("/complete")
async def complete(request: Request, body: Drafts) -> Response:
    def work(job: Job) -> dict[str, Any]:
        corrector, drafts = body.open(request)
        return {"contexts": describe_contexts(corrector, Listing(None, drafts))}

    return await answer(request, work)


def _take_pair(drafts: list[Draft]) -> tuple[Draft, Draft]:
    if len(drafts) != 2:
        raise InputError(f"these are {len(drafts)} drafts: give two that follow each other")
    return drafts[0], drafts[1]
