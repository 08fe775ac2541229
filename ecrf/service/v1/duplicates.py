"""Routes that review and settle the library's duplicates."""

from collections.abc import Sequence
from functools import partial
from typing import Annotated, Any

from fastapi import Path, Query, Request, Response
from pydantic import BaseModel, Field

from ecrf.api.serving.aliases import hide_paths, make_alias
from ecrf.api.serving.reviewing import Group, Page, Pair, Review
from ecrf.dict_types import ObjectDict
from ecrf.object_types import Decision, Object, Reason
from ecrf.service.answers import Job, answer
from ecrf.service.routing import Error, make_router
from ecrf.service.state import get_service
from ecrf.service.v1 import duplicates_models as models

router = make_router("/v1/library", "duplicates")

_MAX_PAGE = 100
CONFLICT: dict[int | str, dict[str, Any]] = {
    409: {"model": Error, "description": "The objects have changed since, so nothing was done."}
}
_Id = Annotated[int, Path(ge=1, description="An object's id.")]


class _Paging(BaseModel):
    offset: int = Field(0, ge=0)
    limit: int = Field(20, ge=0, le=_MAX_PAGE)
    at: list[int] = Field([], max_length=2, description="Start at the first entry with these objects, if there is one.")
    kind: str = Field("", description="The default is papers, or products if the library holds nothing else.")


@router.get("/doubts", summary="List the pairs in doubt", response_model=models.PairPage)
async def list_doubts(request: Request, paging: Annotated[_Paging, Query()]) -> Response:
    def work(job: Job) -> dict[str, Any]:
        page = _get_review(request).list_pairs(**paging.model_dump())
        return _describe_page(page, list(map(_describe_pair, page.entries)))

    return await answer(request, work)


@router.get("/groups", summary="List the automatic merges", response_model=models.GroupPage)
async def list_groups(request: Request, paging: Annotated[_Paging, Query()]) -> Response:
    """Those that a person has confirmed are left out. The first request compares the mentions of all of them."""

    def work(job: Job) -> dict[str, Any]:
        progress = partial(job.progress, "comparing")
        page = _get_review(request).list_groups(**paging.model_dump(), progress=progress)
        return _describe_page(page, list(map(_describe_group, page.entries)))

    return await answer(request, work)


@router.get("/objects/{id}/compare/{other}", summary="Compare two objects", response_model=models.Comparison)
async def compare_objects(request: Request, id: _Id, other: _Id) -> Response:
    return await answer(request, lambda job: _describe_pair(_get_review(request).compare(id, other)))


@router.get("/objects/{id}/explanation", summary="Explain an object's mentions", response_model=models.Explained)
async def explain_object(request: Request, id: _Id) -> Response:
    def work(job: Job) -> dict[str, Any]:
        explanation = get_service(request).database.explain(id)
        doubts = [
            {**each.to_dict(), "records": [hide_paths(side).record for side in (each.first, each.second)]}
            for each in explanation.doubts
        ]
        return {**explanation.to_dict(), **hide_paths(explanation.object).to_dict(details=True), "doubts": doubts}

    return await answer(request, work)


@router.post("/merge", summary="Merge two objects", response_model=models.Changed, responses=CONFLICT)
async def merge_objects(request: Request, pair: models.PairRequest) -> Response:
    """The answer has the merged object. To confirm an automatic merge, name its object twice."""

    def work(job: Job) -> dict[str, Any]:
        review = _get_review(request)
        return _describe_change(review, *review.merge(pair.first, pair.second, seen=pair.seen))

    return await answer(request, work)


@router.post("/keep-apart", summary="Keep two objects apart", response_model=models.Changed, responses=CONFLICT)
async def keep_apart(request: Request, pair: models.PairRequest) -> Response:
    """One that was held back because it fitted both the other and a third object then joins the third."""

    def work(job: Job) -> dict[str, Any]:
        review = _get_review(request)
        return _describe_change(review, *review.keep_apart(pair.first, pair.second, seen=pair.seen))

    return await answer(request, work)


@router.post("/objects/{id}/split", summary="Split an object", response_model=models.Changed, responses=CONFLICT)
async def split_object(request: Request, id: _Id, parted: models.SplitRequest) -> Response:
    """The answer has the object that the mentions form, and then that of the rest. The two are kept apart."""

    def work(job: Job) -> dict[str, Any]:
        review = _get_review(request)
        return _describe_change(review, *review.split(id, parted.mentions, seen=parted.seen))

    return await answer(request, work)


@router.get("/decisions", summary="List the latest decisions", response_model=models.Decisions)
async def list_decisions(request: Request, limit: Annotated[int, Query(ge=1, le=_MAX_PAGE)] = 20) -> Response:
    def work(job: Job) -> dict[str, Any]:
        decisions = get_service(request).database.decisions(limit=limit)
        return {"decisions": [_describe_decision(_get_review(request), each) for each in decisions]}

    return await answer(request, work)


@router.post("/undo", summary="Undo a decision", response_model=models.Decided, responses=CONFLICT)
async def undo_decision(request: Request, undone: models.UndoRequest | None = None) -> Response:
    """The library becomes as if the decision had never been made, with any third object that it moved."""

    def work(job: Job) -> dict[str, Any]:
        decision = get_service(request).database.undo(undone.decision if undone else None)
        return {"decision": _describe_decision(_get_review(request), decision)}

    return await answer(request, work)


@router.get("/prisma", summary="Count the records and duplicates", response_model=models.Prisma)
async def count_records(request: Request) -> Response:
    def work(job: Job) -> dict[str, Any]:
        counts = get_service(request).database.prisma_counts().to_dict()
        sources = [{**each, "source": each["source"] and make_alias(each["source"])} for each in counts["sources"]]
        return {**counts, "sources": sources}

    return await answer(request, work)


def _get_review(request: Request) -> Review:
    if not hasattr(request.app.state, "review"):
        request.app.state.review = Review(get_service(request).database)
    review: Review = request.app.state.review
    return review


def _describe_object(stored: Object) -> ObjectDict:
    return hide_paths(stored).to_dict()


def _describe_page(page: Page[Any], entries: list[dict[str, Any]]) -> dict[str, Any]:
    return {"entries": entries, "offset": page.offset, "total": page.total}


def _describe_pair(pair: Pair) -> dict[str, Any]:
    doubt = pair.doubt
    return {
        "objects": [_describe_object(doubt.first), _describe_object(doubt.second)],
        "probability": doubt.probability,
        "verdict": doubt.verdict,
        "mentions": doubt.mentions,
        **_describe_comparison(doubt.reasons, pair),
    }


def _describe_group(group: Group) -> dict[str, Any]:
    return {
        "object": _describe_object(group.object),
        "probability": group.tie.probability,
        "mentions": group.tie.mentions,
        "parts": group.tie.parts,
        **_describe_comparison(group.reasons, group),
    }


def _describe_comparison(reasons: Sequence[Reason], shown: Pair | Group) -> dict[str, Any]:
    return {
        "reasons": [{"field": field, "finding": finding, "weight": weight} for field, finding, weight in reasons],
        "rows": [row.to_dict() for row in shown.rows],
        "seen": shown.seen,
    }


def _describe_change(review: Review, decision: Decision, objects: list[Object]) -> dict[str, Any]:
    return {"decision": _describe_decision(review, decision), "objects": list(map(_describe_object, objects))}


def _describe_decision(review: Review, decision: Decision) -> dict[str, Any]:
    return {**decision.to_dict(), "title": review.name_object(decision.objects[0])}
