"""The routes under /api/."""

from collections.abc import Callable
from typing import Annotated, Any, TypeVar

from fastapi import File, Request, Response, UploadFile
from fastapi.responses import PlainTextResponse
from pydantic import BaseModel, Field

from ecrf.api.serving.grobid import (
    CitationList,
    Paper,
    PaperReaders,
    Wanted,
    process_citation,
    process_citation_list,
    process_paper,
)
from ecrf.api.serving.papers import Pdf
from ecrf.errors import InputError
from ecrf.limits import MAX_UPLOADS_IN_HAND
from ecrf.service.answers import Job, answer
from ecrf.service.grobid import forms
from ecrf.service.routing import make_router, open_upload
from ecrf.service.state import get_service
from ecrf.version import __version__

_Endpoint = TypeVar("_Endpoint", bound=Callable[..., Any])

_IN_THREAD_CHARACTERS = 500_000  # A longer list would hold the GIL for seconds, so a worker reads it.
_ANSWERS: dict[int | str, dict[str, Any]] = {
    200: {
        "description": f"TEI, or BibTeX if `Accept` prefers `{forms.BIBTEX_TYPE}`.",
        "content": {name: {"schema": {"type": "string"}} for name in (forms.TEI_TYPE, forms.BIBTEX_TYPE)},
    },
    204: {"description": "Nothing was found."},
}

router = make_router("/api", "GROBID")


class Version(BaseModel):
    """The version of ecrf, which is not one of GROBID's."""

    version: str
    revision: str = Field(description="`ecrf-` and the version.")


class Pool(BaseModel):
    maxActive: int = Field(description="How many PDFs may be sent at once without a 503.")


class Health(BaseModel):
    """Whether the server takes requests, and how many."""

    ready: bool
    pool: Pool


def _route(name: str, *methods: str, form: type[BaseModel] | None = None) -> Callable[[_Endpoint], _Endpoint]:
    """Register an endpoint once for each method. `form` describes a form that it reads by itself."""

    def register(endpoint: _Endpoint) -> _Endpoint:
        for method in methods:
            router.add_api_route(
                f"/{name}",
                endpoint,
                methods=[method],
                operation_id=name if method == "POST" else f"{name}By{method.title()}",
                summary=endpoint.__name__.replace("_", " ").capitalize(),
                response_class=Response,
                responses=_ANSWERS,
                openapi_extra=forms.describe_form(form) if form else None,
            )
        return endpoint

    return register


@router.get("/isalive", summary="Check that the server is up", response_class=PlainTextResponse)
async def isalive() -> str:
    """Say that the server is up."""
    return "true"


@_route("processCitation", "POST", "PUT", form=forms.CitationForm)
async def read_citation(request: Request) -> Response:
    """Read one reference, as a bare `biblStruct` or an entry with the key -1. Of several works, the first is read.

    A text that names no work, such as "Ibid.", gives 204 in TEI, and in BibTeX an entry with only an empty author.
    """
    service = get_service(request)
    [text, *others], raw_citations = await forms.read_citations(request)
    if others:
        raise InputError("the field `citations` comes more than once: send a list to /api/processCitationList")
    wanted = Wanted(forms.wants_bibtex(request), raw_citations)
    return await answer(
        request,
        lambda job: _respond(process_citation(service.extractor("citation"), text, wanted), wanted),
        at_once=service.is_quick_to_read("citation", len(text)),
    )


@_route("processCitationList", "POST", form=forms.CitationListForm)
async def read_citation_list(request: Request) -> Response:
    """Read each text as one reference. There is one entry for each, in order, which is empty for a blank text."""
    service = get_service(request)
    texts, raw_citations = await forms.read_citations(request)
    citations = CitationList(texts, Wanted(forms.wants_bibtex(request), raw_citations))

    def work(job: Job) -> Response:
        extractor = service.extractor("citation")
        if sum(map(len, texts)) <= _IN_THREAD_CHARACTERS:
            return _respond(process_citation_list(extractor, citations), citations.wanted)
        text = service.workers.run(process_citation_list, extractor, citations, name="the list")
        return _respond(text, citations.wanted)

    return await answer(request, work)


@_route("processHeaderDocument", "POST", "PUT")
async def read_header(request: Request, form: Annotated[forms.HeaderForm, File()]) -> Response:
    """Read a paper's title, authors, affiliations, abstract and place of publication."""
    wanted = Wanted(forms.wants_bibtex(request), raw_affiliations=forms.is_set(form.includeRawAffiliations))
    return await _read_paper(request, form.input, ("header",), wanted, form.start, form.end)


@_route("processReferences", "POST", "PUT")
async def read_references(request: Request, form: Annotated[forms.ReferencesForm, File()]) -> Response:
    """Read the works that a paper cites in its lists and notes, without the short forms that repeat them."""
    wanted = Wanted(forms.wants_bibtex(request), forms.is_set(form.includeRawCitations))
    return await _read_paper(request, form.input, ("citation",), wanted)


@_route("processFulltextDocument", "POST", "PUT")
async def read_fulltext(request: Request, form: Annotated[forms.FulltextForm, File()]) -> Response:
    """Read a paper's header and its references. The body is empty. In BibTeX, the paper's own entry comes first."""
    flags = map(forms.is_set, (form.includeRawCitations, form.includeRawAffiliations))
    wanted = Wanted(forms.wants_bibtex(request), *flags)
    return await _read_paper(request, form.input, ("header", "citation"), wanted, form.start, form.end)


@router.get("/version", summary="Give the version")
async def version() -> Version:
    """Give the version."""
    return Version(version=__version__, revision=f"ecrf-{__version__}")


@router.get("/health", summary="Check that the server is ready")
async def health() -> Health:
    """Say that the server is ready, and how many PDFs it takes at once."""
    return Health(ready=True, pool=Pool(maxActive=MAX_UPLOADS_IN_HAND))


async def _read_paper(
    request: Request, file: UploadFile, kinds: tuple[str, ...], wanted: Wanted, start: int = 0, end: int = 0
) -> Response:
    """Read the blocks of these kinds from an uploaded PDF, in a worker."""
    service = get_service(request)

    def work(job: Job) -> Response:
        stream, name = open_upload(file)
        readers = PaperReaders(*(service.extractor(kind) if kind in kinds else None for kind in ("header", "citation")))
        paper = Paper(Pdf(stream.read(), name), wanted, start, end)
        return _respond(service.workers.run(process_paper, readers, paper, name=name, documents=1), wanted)

    return await answer(request, work)


def _respond(text: str | None, wanted: Wanted) -> Response:
    if text is None:
        return Response(status_code=204)
    return Response(text, media_type=f"{forms.BIBTEX_TYPE if wanted.bibtex else forms.TEI_TYPE}; charset=UTF-8")
