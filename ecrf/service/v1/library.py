"""Routes that fill, search, edit and export the library."""

import io
import tempfile
from collections.abc import Iterator
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Annotated, Any, BinaryIO

from fastapi import File, Query, Request, Response
from fastapi.responses import StreamingResponse

from ecrf.api.serving.aliases import hide_paths
from ecrf.api.serving.browsing import Browser
from ecrf.api.serving.exporting import export_found
from ecrf.api.serving.intake import store_uploads
from ecrf.api.serving.rendering import FORMATS, Rendered, formats_for
from ecrf.api.serving.uploads import strip_upload_prefixes
from ecrf.errors import EcrfError
from ecrf.object_types import Cited
from ecrf.service.answers import Job, answer, answer_json
from ecrf.service.routing import make_router, open_upload
from ecrf.service.state import Service, get_service, reword
from ecrf.service.v1 import library_models as models
from ecrf.service.v1.duplicates import CONFLICT
from ecrf.service.v1.models import Answer
from ecrf.service.v1.output import answer_file, describe_output

router = make_router("/v1/library", "library")

_Fields = Annotated[list[str], Query(min_length=1, description="A name such as `year`. It may be repeated.")]
_Kind = Annotated[str, Query(description="Such as `paper` or `person`.")]
_CHUNK_BYTES = 1 << 18


@router.post("/files", summary="Add files", response_model=models.Stored)
async def add_files(request: Request, body: Annotated[models.Files, File()]) -> Response:
    """Import exports, and save the references of documents and lists. A fault stops neither the file nor the rest.

    A file is known by its content. The same bytes add nothing the second time, under any name. Other bytes are another
    source, and replace nothing. So a request that has failed can be sent again.
    """
    files, encoding = list(map(open_upload, body.files)), body.encoding or None
    return await answer(request, lambda job: _store(get_service(request), job, files, body, encoding))


@router.post("/text", summary="Add a text", response_model=models.Stored)
async def add_text(request: Request, body: models.Text) -> Response:
    """Store a text as if it were a file."""
    file = io.BytesIO(body.text.encode("utf-8", "replace")), body.name or "pasted text"
    return await answer(request, lambda job: _store(get_service(request), job, [file], body, "utf-8"))


def _store(
    service: Service, job: Job, files: list[tuple[BinaryIO, str]], reading: models.Reading, encoding: str | None
) -> Response:
    def report(done: int, entries: int) -> None:
        if entries:
            job.progress(f"entries of {files[done][1]}" if len(files) > 1 else "entries", entries)
        elif len(files) > 1:
            job.progress("files", done, len(files))

    accounts = store_uploads(
        service.database,
        service.extractor(reading.kind),
        files,
        one_per_line=reading.one_per_line,
        encoding=encoding,
        workers=service.workers,
        progress=report,
    )
    described = [asdict(account) | {"errors": list(map(reword, account.errors))} for account in accounts]
    return answer_json({"files": described, "warnings": list(map(strip_upload_prefixes, job.warnings))})


@router.get("/objects", summary="List or search objects", response_model=models.Page)
async def list_objects(request: Request, listing: Annotated[models.Listing, Query()]) -> Response:
    """Case and accents are ignored. Each object is a line of `ecrf db export -f jsonl`."""

    def work(job: Job) -> dict[str, Any]:
        query, workers = listing.to_query(), get_service(request).workers
        page = _browse(request).list_page(query, after=listing.after, limit=listing.limit, workers=workers)
        objects = [stored.to_dict() for stored in page.objects]
        return {"objects": objects, "next": page.next, "total": page.total, "approximate": page.is_approximate}

    return await answer(request, work)


@router.get("/objects/{id}", summary="Show an object", response_model=models.Detail)
async def show_object(request: Request, id: int) -> Response:
    """The id of a merged object leads to its successor."""
    return await answer(request, lambda job: _read_detail(request, id))


@router.patch("/objects/{id}", summary="Set fields", response_model=models.Detail)
async def set_fields(request: Request, id: int, edit: models.Edit) -> Response:
    """If one value is not understood, none is set."""

    def work(job: Job) -> dict[str, Any]:
        get_service(request).database.set(id, edit.fields)
        return _read_detail(request, id)

    return await answer(request, work)


@router.delete("/objects/{id}/edits", summary="Unset fields", response_model=models.Detail)
async def unset_fields(request: Request, id: int, field: _Fields) -> Response:
    """Leave fields that were set to the mentions again."""

    def work(job: Job) -> dict[str, Any]:
        get_service(request).database.unset(id, *field)
        return _read_detail(request, id)

    return await answer(request, work)


@router.post("/remove", summary="Remove objects or sources", response_model=models.Removed, responses=CONFLICT)
async def remove_objects(request: Request, removal: models.Removal) -> Response:
    """This cannot be undone. If an id or a source is unknown, nothing is removed."""

    def work(job: Job) -> dict[str, Any]:
        workers = get_service(request).workers
        removed = _browse(request).remove(removal.ids, removal.sources, workers, mentions=removal.mentions)
        return {"objects": removed.objects, "mentions": removed.mentions}

    return await answer(request, work)


@router.post("/export", summary="Export objects", response_class=Response, responses=describe_output(FORMATS))
async def export_objects(request: Request, body: models.Export) -> Response:
    """Answer with a file. A work has the citation key that it has in a full export."""

    def work(job: Job) -> Response:
        service, folder = get_service(request), tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        path, query, workers = Path(folder.name, "export"), body.to_query(), service.workers
        try:
            export_found(
                service.database, path, body.format, query, body.ids, names_sources=body.name_sources, workers=workers
            )
        except BaseException as error:
            folder.cleanup()
            if isinstance(error, EcrfError):
                raise type(error)(str(error).replace(str(path), "a temporary file")) from None
            raise
        headers = answer_file(Rendered(b"", body.format), "library", [], job.warnings, partial=False).headers
        headers["content-length"] = str(path.stat().st_size)
        return StreamingResponse(_read_and_delete(path, folder), headers=headers)

    return await answer(request, work)


def _read_and_delete(path: Path, folder: tempfile.TemporaryDirectory[str]) -> Iterator[bytes]:
    with folder, path.open("rb") as file:
        while chunk := file.read(_CHUNK_BYTES):
            yield chunk


@router.get("/overview", summary="Count objects by kind, source, type and year", response_model=models.Overview)
async def survey_library(request: Request, kind: _Kind = "") -> Response:
    """Without a `kind`, it is the first that the library holds."""

    def work(job: Job) -> dict[str, Any]:
        counts = _browse(request).survey(kind or None)
        return counts | {"formats": formats_for(get_service(request).database.shape(kind=counts["kind"]), objects=True)}

    return await answer(request, work)


@router.post("/index", summary="Index the words", response_model=Answer)
async def build_index(request: Request) -> Response:
    """A large library needs this once. Otherwise its first search does it, and so takes longer.

    It migrates an older format, which a search never does.
    """

    def work(job: Job) -> dict[str, Any]:
        _browse(request).build_index(get_service(request).workers, partial(job.progress, "records"))
        return {}

    return await answer(request, work)


@router.get("/stats", summary="Count objects, mentions and doubts", response_model=models.Stats)
async def compute_stats(request: Request, kind: _Kind = "") -> Response:
    return await answer(request, lambda job: _browse(request).compute_stats(kind or None))


@router.get("/cited", summary="List the most cited works", response_model=models.MostCited)
async def list_most_cited(request: Request, limit: Annotated[int, Query(ge=1, le=1000)] = 20) -> Response:
    """Each citing paper counts once, and so does each list of references that has no paper."""

    def work(job: Job) -> dict[str, Any]:
        ranked = get_service(request).database.most_cited(limit=limit)
        return {"works": [Cited(hide_paths(work), citations).to_dict() for work, citations in ranked]}

    return await answer(request, work)


def _browse(request: Request) -> Browser:
    return Browser(get_service(request).database)


def _read_detail(request: Request, id: int) -> dict[str, Any]:
    return {"object": hide_paths(get_service(request).database.get(id)).to_dict(details=True)}
