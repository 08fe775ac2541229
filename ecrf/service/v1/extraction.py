"""Routes that extract records from texts and files."""

from collections.abc import Callable, Coroutine, Iterator
from typing import Annotated, Any, Self

from fastapi import File, Path, Query, Request, Response, UploadFile
from pydantic import BaseModel, Field, ValidationError, model_validator

from ecrf.api.extractor import Extractor, OnError
from ecrf.api.serving.rendering import FORMATS, check_format, formats_for, render
from ecrf.api.writing import write
from ecrf.datatypes import Result
from ecrf.errors import EcrfError, InputError
from ecrf.limits import MAX_REQUEST_FIELDS
from ecrf.service.answers import Job, answer, watch_client
from ecrf.service.routing import Route, make_router
from ecrf.service.state import Service, get_service
from ecrf.service.v1.models import Answer, Messages, ResultModel, make_choice
from ecrf.service.v1.output import (
    Output,
    answer_file,
    answer_members,
    describe_output,
    join_errors,
    join_lines,
    open_uploads,
)

router = make_router("/v1", "extraction")

_THREAD_CHARACTERS = 1_000_000  # More would hold the GIL for seconds, and go to the workers.
_ONE_PER_LINE = "Take each line of plain text as one block, instead of finding where blocks end."
_EXAMPLES = [
    "S. Chaudhuri and L. Gravano. Evaluating top-k selection queries. In VLDB, 1999.",
    "Jones, A. (1999). Sugar. Fen Press.",
]

_Read = Callable[[Extractor, Job, OnError], Iterator[Result]]
_Kind = Annotated[str, Path(description="One that `/v1/kinds` lists.", examples=["citation"])]


class Kind(BaseModel):
    """A kind of block that the server can read."""

    name: str = Field(examples=["citation"])
    labels: list[str] = Field(description="Those that its spans may have.", examples=[["author", "title", "date"]])
    formats: list[str] = Field(description="Those that can hold its results.", examples=[["jsonl", "csl", "bibtex"]])


class Kinds(Answer):
    """The shipped kinds, and those of `--model`."""

    kinds: list[Kind]


class Texts(BaseModel, extra="forbid"):
    """What to read: either `text` or `texts`."""

    text: str | None = Field(
        default=None, description="Plain text, such as a reference list, in which blocks are found."
    )
    one_per_line: bool = Field(default=False, description=_ONE_PER_LINE, strict=True)
    texts: list[str] | None = Field(
        default=None,
        max_length=MAX_REQUEST_FIELDS,
        description="Blocks, such as references. Each has one result, with an empty record if it cannot be read.",
    )

    model_config = {
        "json_schema_extra": {
            "examples": [{"text": "\n".join(_EXAMPLES)}, {"texts": [*_EXAMPLES]}],
            "oneOf": [
                {"required": ["text"], "properties": {"text": {"type": "string"}}},
                {"required": ["texts"], "properties": {"texts": {"type": "array"}}},
            ],
        }
    }

    @model_validator(mode="after")
    def check_choice(self) -> Self:
        if (self.text is None) == (self.texts is None):
            raise ValueError("give either `text`, a pasted list, or `texts`, an array of single blocks")
        return self


class Documents(BaseModel, extra="forbid"):
    """The files to read."""

    files: list[UploadFile] = Field(description="Plain texts, PDFs, manuscripts, saved pages or corrected results.")
    one_per_line: bool = Field(default=False, description=_ONE_PER_LINE)
    encoding: str = Field("", description="That of texts and pages, such as `cp1252`. By default it is detected.")


class Extracted(Messages):
    """The results, in the order of the input."""

    results: list[ResultModel]


class _Output(Output):
    format: Annotated[str | None, make_choice(FORMATS)] = Field(
        default=None, description="Answer with a file, in a format that `/v1/kinds` lists for the kind."
    )
    runs: bool = Field(default=False, description="Give each result's `runs`: the look and place of its text.")


@router.get("/kinds", summary="List the kinds", response_model=Kinds)
async def list_kinds(request: Request) -> Response:
    """List what the server can extract, with each kind's labels and output formats."""
    service = get_service(request)
    return await answer(
        request, lambda job: {"kinds": [_describe_kind(service.extractor(name)) for name in service.kinds]}
    )


async def extract_text(request: Request, kind: _Kind, body: Texts, output: Annotated[_Output, Query()]) -> Response:
    """Label a pasted list or an array of single blocks, and build a record for each. Nothing is stored.

    A block that cannot be read does not stop the others. If none can be read, the status is 400 or 413.
    """
    service = get_service(request)
    size = len(body.text or "") if body.texts is None else sum(map(len, body.texts)) + 50 * len(body.texts)
    executor = service.workers.executor if size > _THREAD_CHARACTERS else None

    def read(extractor: Extractor, job: Job, on_error: OnError) -> Iterator[Result]:
        if body.texts is not None:
            return extractor.extract_many(body.texts, executor=executor, on_error=on_error)
        if not body.text or body.text.isspace():
            raise InputError("the text is empty; give the text to read")
        return extractor.extract_text(body.text, one_per_line=body.one_per_line, executor=executor, on_error=on_error)

    if executor:
        return await _extract_for_client(request, kind, read, output)
    at_once = service.is_quick_to_read(kind, size)
    return await answer(request, lambda job: _extract(service, job, kind, read, output), at_once=at_once)


class _TextRoute(Route):
    """Calls `extract_text` itself for a valid body with no query, which spares FastAPI's 0.15 ms over parameters."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_plain(request: Request) -> Response:
            if request.scope["query_string"] or not request.headers.get("content-type", "").startswith(
                "application/json"
            ):
                return await handle(request)
            try:
                body = Texts.model_validate_json(await request.body())
            except ValidationError:
                return await handle(request)
            return await extract_text(request, request.path_params["kind"], body, _Output())

        return handle_plain


router.add_api_route(
    "/extract/{kind}",
    extract_text,
    methods=["POST"],
    summary="Extract from text",
    response_model=Extracted,
    responses=describe_output(FORMATS),
    route_class_override=_TextRoute,
)


@router.post(
    "/extract/{kind}/files", summary="Extract from files", response_model=Extracted, responses=describe_output(FORMATS)
)
async def extract_files(
    request: Request, kind: _Kind, body: Annotated[Documents, File()], output: Annotated[_Output, Query()]
) -> Response:
    """Find the blocks in each uploaded file, and build a record for each. A result's `source` is its file's name.

    A file that cannot be read does not stop the others. If none can be read, the status is 400 or 413.
    """
    service, files = get_service(request), open_uploads(body.files)

    def read(extractor: Extractor, job: Job, on_error: OnError) -> Iterator[Result]:
        return extractor.extract_files(
            files,
            one_per_line=body.one_per_line,
            encoding=body.encoding or None,
            executor=service.workers.executor,
            isolate=True,
            on_error=on_error,
            progress=None if output.format else lambda done, failed: job.progress("files read", done, len(files)),
        )

    return await _extract_for_client(request, kind, read, output)


def _describe_kind(extractor: Extractor) -> dict[str, object]:
    return {"name": extractor.kind, "labels": extractor.labels, "formats": formats_for(extractor.shape)}


async def _extract_for_client(request: Request, kind: str, read: _Read, output: _Output) -> Response:
    """Do long work, but only until the client leaves, since it would keep the workers from the others."""
    has_left = watch_client(request)

    def read_while_awaited(extractor: Extractor, job: Job, on_error: OnError) -> Iterator[Result]:
        for result in read(extractor, job, on_error):
            if has_left():
                raise InputError("the request was cut short")
            yield result

    return await answer(request, lambda job: _extract(get_service(request), job, kind, read_while_awaited, output))


def _extract(service: Service, job: Job, kind: str, read: _Read, output: _Output) -> Response:
    """Write the results as they come, straight into the answer."""
    extractor, format = service.extractor(kind), output.format or "jsonl"
    if output.format:
        check_format(format, extractor.shape)
    if output.runs and format not in ("jsonl", "xml"):
        raise InputError(f"{format} cannot hold runs; ask for jsonl or xml, or leave runs out")
    errors: list[EcrfError] = []
    has_results = False

    def note_results() -> Iterator[Result]:
        nonlocal has_results
        for result in read(extractor, job, errors.append):
            has_results = has_results or bool(result.text)  # One with no text only keeps a failed block's place.
            yield result

    file = render(
        lambda stream: write(
            note_results(), stream, format=format, runs=output.runs, extractor=extractor, link_files=False
        ),
        format,
    )
    if errors and not has_results:
        raise join_errors(errors)
    if output.format:
        return answer_file(file, "results", errors, job.warnings, partial=output.partial)
    return answer_members(join_lines("results", file), errors, job.warnings)
