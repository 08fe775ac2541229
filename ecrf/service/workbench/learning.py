"""The routes that train on corrections, read drafts again, and hand out the corrections and the model."""

from typing import Any

from fastapi import Request, Response

from ecrf.api.correcting.learning import list_corrections, pack_model
from ecrf.service.answers import Job, answer
from ecrf.service.routing import make_router
from ecrf.service.state import get_service
from ecrf.service.workbench.exchange import Drafts, describe_draft, render_results

router = make_router("", None)


@router.post("/learn")
async def learn(request: Request, body: Drafts) -> Response:
    def work(job: Job) -> dict[str, Any]:
        service, (_, drafts) = get_service(request), body.open(request)
        return {"learnt": service.learner.learn(service.extractor(body.kind), drafts, job.progress)}

    return await answer(request, work)


@router.post("/reread")
async def reread(request: Request, body: Drafts) -> Response:
    def work(job: Job) -> dict[str, Any]:
        corrector, drafts = body.open(request)
        return {"entries": [describe_draft(corrector, draft) for draft in corrector.reread(drafts)]}

    return await answer(request, work)


@router.post("/corrections")
async def write_corrections(request: Request, body: Drafts) -> Response:
    def work(job: Job) -> Response:
        corrector, drafts = body.open(request)
        file = render_results(corrector, list_corrections(corrector.extractor, drafts), "xml")
        return Response(file.content, media_type=file.media_type)

    return await answer(request, work)


@router.post("/model")
async def write_model(request: Request, body: Drafts) -> Response:
    def work(job: Job) -> Response:
        return Response(pack_model(body.open(request)[0].extractor), media_type="application/octet-stream")

    return await answer(request, work)
