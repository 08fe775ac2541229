"""The forms that GROBID's clients send, and the format that they ask for. A field that is not listed is ignored."""

import re
from typing import Annotated, Any
from urllib.parse import unquote_to_bytes

from fastapi import Request, UploadFile
from pydantic import BaseModel, Field

from ecrf.errors import InputError, LimitError
from ecrf.limits import MAX_REQUEST_BYTES, MAX_REQUEST_FIELDS
from ecrf.service.forms import FormRequest

TEI_TYPE, BIBTEX_TYPE = "application/xml", "application/x-bibtex"
_URL_ENCODED, _MULTIPART = "application/x-www-form-urlencoded", "multipart/form-data"
_FIELD_END = re.compile(rb"&(?=[\w.%\[\]-]*+=|&|\Z)")  # `curl -d` leaves the sign in "Jones & Smith" as it is.

# These are strings, since clients send words as well as numbers, and GROBID refuses none.
_Ignored = Annotated[str, Field(description="Accepted and ignored.")]
_RawCitations = Annotated[str, Field(description="With `1` or `true`, each reference comes with its text.")]
_RawAffiliations = Annotated[str, Field(description="With `1` or `true`, each affiliation has a note of its text.")]


class _Options(BaseModel):
    consolidateCitations: _Ignored = "0"
    includeRawCitations: _RawCitations = "0"


class CitationForm(_Options):
    """One reference."""

    citations: str


class CitationListForm(_Options):
    """Many references, with the field `citations` once for each."""

    citations: Annotated[list[str], Field(min_length=1, max_length=MAX_REQUEST_FIELDS)] | str


class ReferencesForm(_Options):
    """A paper whose references are wanted."""

    input: UploadFile = Field(description="A PDF.")


class HeaderForm(BaseModel):
    """A paper whose header is wanted."""

    input: UploadFile = Field(description="A PDF.")
    consolidateHeader: _Ignored = "0"
    includeRawAffiliations: _RawAffiliations = "0"
    start: int = Field(-1, description="The first page to read, from 1. A lower number sets no bound.")
    end: int = Field(-1, description="The last page to read, likewise.")


class FulltextForm(HeaderForm, _Options):
    """A paper whose header and references are wanted."""

    generateIDs: _Ignored = "0"
    segmentSentences: _Ignored = "0"
    teiCoordinates: list[_Ignored] = []
    flavor: _Ignored = ""


def is_set(flag: str) -> bool:
    return flag.strip().lower() in ("1", "true")


def wants_bibtex(request: Request) -> bool:
    """Whether the header Accept prefers BibTeX to TEI. One that names neither gets TEI."""
    accept = request.headers.get("accept", "").lower()
    if BIBTEX_TYPE not in accept:
        return False
    ranges = (part.replace(" ", "").partition(";") for part in accept.split(","))
    weights = {name: _read_weight(parameters) for name, _, parameters in ranges}
    tei = weights.get(TEI_TYPE, weights.get("application/*", weights.get("*/*", 0)))
    bibtex = weights.get(BIBTEX_TYPE, 0)
    return bibtex > tei or (bibtex == tei > 0 and TEI_TYPE not in weights)


def _read_weight(parameters: str) -> float:
    try:
        return float(f";{parameters}".partition(";q=")[2].partition(";")[0])
    except ValueError:
        return 1.0


def describe_form(form: type[BaseModel]) -> dict[str, Any]:
    """Describe for OpenAPI a form that `read_citations` reads, which FastAPI never sees."""
    return {"requestBody": {"required": True, "content": {_URL_ENCODED: {"schema": form.model_json_schema()}}}}


async def read_citations(request: Request) -> tuple[list[str], bool]:
    """Return a form's citations, of which there is at least one, and whether their texts are wanted back.

    FastAPI would take about as long over each field as ecrf takes to read the reference in it.
    """
    content_type = request.headers.get("content-type", "").lower()
    fields: list[tuple[str, str]] = []
    if content_type.startswith(_URL_ENCODED):
        fields = _split_fields(await request.body())
    elif content_type.startswith(_MULTIPART):
        form = await FormRequest(request).read_form({})
        await form.close()
        fields = [(name, value) for name, value in form.multi_items() if isinstance(value, str)]
        if len(fields) < len(form.multi_items()):
            raise InputError("this route takes no file: send it to /v1/extract/citation/files")
        if sum(len(value) for _, value in fields) > MAX_REQUEST_BYTES:
            raise LimitError(f"the citations have more than {MAX_REQUEST_BYTES >> 20:,} MB: send fewer at a time")
    if not (citations := [value for name, value in fields if name == "citations"]):
        raise InputError(f"there is no field `citations`: send it in a form, as {_URL_ENCODED}")
    return citations, any(is_set(value) for name, value in fields if name == "includeRawCitations")


def _split_fields(body: bytes) -> list[tuple[str, str]]:
    if body.count(b"&") >= MAX_REQUEST_FIELDS:
        raise LimitError(f"the form has more than {MAX_REQUEST_FIELDS:,} fields: send fewer citations at a time")
    pairs = (field.partition(b"=") for field in _FIELD_END.split(body.replace(b"+", b" ")))
    return [(_decode(name), _decode(value)) for name, _, value in pairs]


def _decode(encoded: bytes) -> str:
    """Undo percent-encoding. Bytes that are not UTF-8 are Windows-1252, as older Java clients send them."""
    data = encoded
    if b"%" in encoded:
        try:  # Python's own escapes differ only in their sign, and are undone in compiled code.
            data = encoded.replace(b"\\", b"%5C").replace(b"%", b"\\x").decode("unicode_escape").encode("latin-1")
        except UnicodeDecodeError:  # a bare "%", as curl sends it
            data = unquote_to_bytes(encoded)
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")
