"""The route that merges the exports of a search."""

from typing import Annotated, Any

from fastapi import File, Query, Request, Response, UploadFile
from pydantic import BaseModel, Field, with_config

from ecrf.api.serving.dedupe_task import LIBRARY_FORMATS, PAIRS, REPORT, DedupeTask, run_dedupe
from ecrf.api.serving.rendering import formats_for
from ecrf.datatypes import Shape
from ecrf.dict_types import DeduplicatedDict
from ecrf.errors import InputError
from ecrf.service.answers import Job, answer
from ecrf.service.routing import make_router
from ecrf.service.state import get_service
from ecrf.service.v1.models import Messages, make_choice
from ecrf.service.v1.output import (
    PARTIAL_REMEDY,
    Output,
    answer_file,
    answer_members,
    describe_output,
    join_errors,
    open_uploads,
)

router = make_router("/v1", "integration")

_FORMATS = formats_for(Shape.CSL_ITEM, objects=True)


class _Output(Output):
    format: Annotated[str | None, make_choice([*_FORMATS, REPORT, PAIRS])] = Field(
        None,
        description=f"Answer with a file: the works in a format, an HTML `{REPORT}` of what was removed, "
        f"or a CSV table of the `{PAIRS}` in doubt, to fill in and send back as `answers`.",
    )
    sources: bool = Field(False, description="In a `format`, name the files that each work came from.")
    partial: bool = Field(
        False, description="Answer even if a whole file cannot be read, and send the `format` despite any error."
    )


class Exports(BaseModel, extra="forbid"):
    """The files to merge."""

    files: list[UploadFile] = Field(
        description="Exports such as RIS, BibTeX, PubMed, CSV or Excel. They may be compressed."
    )
    answers: list[UploadFile] = Field(default_factory=list, description="Tables of pairs, filled in.")
    read_format: Annotated[str, make_choice(["", *LIBRARY_FORMATS])] = Field(
        "", alias="from", description="The files' format. By default it is detected."
    )
    encoding: str = Field("", description="The files' encoding, such as `cp1252`. By default it is detected.")


_MENTIONS: list[Any] = [{"source": "a.ris", "id": "1"}, {"source": "a.ris", "id": "2"}]
_EXAMPLE: dict[str, Any] = {
    **{"records": 2, "duplicates": 1, "answered": 0},
    "sources": [{"source": "a.ris", "records": 2, "only_here": 1, "damaged": 0, "failure": ""}],
    "works": [{"object": 1, "kind": "paper", "record": {"type": "book", "title": "Sugar"}, "mentions": _MENTIONS}],
    **{"doubts": [], "versions": [], "errors": [], "warnings": []},
}


@with_config(json_schema_extra={"examples": [_EXAMPLE]})
class Deduplicated(DeduplicatedDict, Messages):
    """The unique `works`, each a line of `ecrf dedupe -f jsonl`, with the counts that a PRISMA diagram needs.

    `records` were identified and `duplicates` removed. Both works of each of the `doubts` are kept, and so are the
    `versions`, such as a preprint and its article. `answered` counts the answers that were followed.
    """


@router.post(
    "/dedupe",
    summary="Remove duplicates from exports",
    response_model=Deduplicated,
    responses=describe_output(_FORMATS),
)
async def dedupe_files(
    request: Request, body: Annotated[Exports, File()], output: Annotated[_Output, Query()]
) -> Response:
    """Merge the records that describe one work, across the exports of a literature search. Nothing is stored.

    A damaged entry is listed in `errors`. A file that cannot be read at all gives status 400, since the counts would
    lack a whole search.
    """
    format, sources, partial = output.format, output.sources, output.partial

    def work(job: Job) -> Response:
        if not format:
            job.progress("finding duplicates", 0)
        files, answers = _read_uploads(body.files), _read_uploads(body.answers)
        task = DedupeTask(files, answers, body.read_format or None, body.encoding or None, format, sources)
        file, errors, records, lacks_file = get_service(request).workers.run(run_dedupe, None, task, name="the exports")
        if not records:
            raise join_errors(errors or [InputError("the files hold no records; check that they are the exports")])
        if lacks_file and not partial:
            raise join_errors(errors, PARTIAL_REMEDY)
        if format:
            stem = format if format in (REPORT, PAIRS) else "unique"
            return answer_file(file, stem, errors, job.warnings, partial=partial)
        return answer_members(file.content.strip()[1:-1], errors, job.warnings)

    return await answer(request, work)


def _read_uploads(files: list[UploadFile]) -> list[tuple[bytes, str]]:
    return [(stream.read(), name) for stream, name in open_uploads(files)]
