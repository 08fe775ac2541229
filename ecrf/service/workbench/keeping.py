"""The routes that write a corrected list as a file, or save it to the library."""

from typing import Any

from fastapi import Request, Response
from pydantic import BaseModel, Field

from ecrf.api.serving.uploads import strip_upload_prefixes
from ecrf.errors import InputError
from ecrf.service.answers import Job, answer
from ecrf.service.routing import make_router
from ecrf.service.state import get_service
from ecrf.service.workbench.exchange import Source, open_corrector, render_results

router = make_router("", None)


class Writing(BaseModel):
    kind: str
    format: str
    sources: list[Source]


class SavedSource(Source):
    saved_as: str = Field(max_length=400)


class Saving(BaseModel):
    kind: str
    sources: list[SavedSource]


@router.post("/write")
async def write_sources(request: Request, body: Writing) -> Response:
    """Answer with the file's text inside JSON, which has room for the warnings of what a format leaves out."""

    def work(job: Job) -> dict[str, Any]:
        corrector = open_corrector(request, body.kind)
        results = corrector.complete(source.to_listing(corrector) for source in body.sources)
        return {"text": render_results(corrector, results, body.format).content.decode()}

    return await answer(request, work)


@router.post("/save")
async def save_sources(request: Request, body: Saving) -> Response:
    def work(job: Job) -> dict[str, Any]:
        database, corrector = get_service(request).database, open_corrector(request, body.kind)
        listings = [source.to_listing(corrector) for source in body.sources]
        for source in body.sources:  # Any other name would be sought on the server's disk.
            prefix, slash, _ = source.saved_as.partition("/")
            if not slash or strip_upload_prefixes(prefix + slash):
                raise InputError(f"{source.saved_as!r:.60} is not the name of an upload: parse its file again")
        ids: set[int] = set()
        for done, (source, listing) in enumerate(zip(body.sources, listings, strict=True)):
            job.progress("files", done, len(listings))
            ids.update(corrector.save(database, listing, source.saved_as))
        return {"objects": len(ids)}

    return await answer(request, work)
