"""Words a request that does not fit its route as one line with a remedy, which pydantic's messages lack."""

from collections.abc import Sequence

from fastapi import Request
from fastapi.exceptions import RequestValidationError
from starlette.datastructures import FormData

from ecrf.service.routing import NOT_JSON

_NOUNS = {"query": "parameter", "path": "path's", "body": "field"}
_UPLOAD = "as in `curl -F {}=@paper.pdf`"


def explain_mistake(request: Request, error: RequestValidationError) -> str:
    """Describe a request's first fault. An unknown name comes first, since it is often a missing one misspelt."""
    if isinstance(error.body, bytes):
        return NOT_JSON
    fault = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
    place, *path = fault["loc"]
    cause = fault["msg"].removeprefix("Value error, ")[:300]
    name = _join_path(path)[:200]
    subject = f"the {_NOUNS.get(place, place)} `{name}`" if path else f"the {place}"
    match fault["type"]:
        case "json_invalid":
            return f"the body is not JSON ({fault['ctx']['error']}, character {name.strip('[]')}): mend its quoting"
        case "missing" if not path:
            return "the body is empty: send what /openapi.json describes for this route"
        case "model_attributes_type" | "model_type" | "dict_type":
            return f"{subject} must be a JSON object: /openapi.json lists its fields"
        case "missing" if place == "body" and isinstance(error.body, FormData):
            return f"{subject} is missing: send it in a multipart form, {_UPLOAD.format(name)}"
        case "missing":
            return f"{subject} is missing: /openapi.json describes it"
        case "extra_forbidden" if request.method == "POST":
            other = "body" if place == "query" else "query"
            return f"{subject} is unknown in the {place}: /openapi.json tells whether it belongs in the {other}"
        case "extra_forbidden":
            return f"{subject} is unknown: /openapi.json lists those of this route"
        case _ if "Expected UploadFile" in cause:
            return f"the field `{path[0]}` holds text: send the file itself with its name, {_UPLOAD.format(path[0])}"
    if cause.startswith("Input should"):
        return f"{subject} {cause.removeprefix('Input ')}"
    return f"{subject}: {cause[:1].lower()}{cause[1:]}" if path else cause


def _join_path(path: Sequence[str | int]) -> str:
    return "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in path).removeprefix(".")
