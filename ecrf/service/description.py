"""Completes the OpenAPI description that FastAPI makes of the routes: its introduction, the token and plain names."""

import json
import re
from functools import cache
from typing import Any

from fastapi import FastAPI
from fastapi.openapi.utils import get_openapi

_INTRODUCTION = """\
ecrf turns citations, papers and pages into structured, de-duplicated records. The routes under `/v1/` give the results,
objects and products that the command writes with `-f jsonl`. Those under `/api/` are for GROBID's clients.

- A failed request gets `{"error": "cause; remedy"}`. On status 503, wait for the seconds of `Retry-After`.
- Files are sent as `multipart/form-data`. A file's name is only a label, and a repeated one is numbered.
- With `Accept: application/x-ndjson`, long work that answers with JSON sends lines of
  `{"progress": {"stage": ..., "done": ..., "total": ...}}`, and then `{"status": ..., "answer": ...}`.
- Later versions may add keys to any answer.
"""
_TAGS = {
    "service": "The server itself.",
    "extraction": "Records from references, papers, homepages and shops' pages.",
    "integration": "Many files merged into unique works or products.",
    "library": "The database of `--db`. Without one, these routes answer 404.",
    "duplicates": "The library's decisions on which records are one, to check and to overrule.",
    "GROBID": "The part of GROBID's interface that its clients use for references and headers.",
}
_TOKEN = {
    "type": "http",
    "scheme": "bearer",
    "description": "Needed if the server has a token, as it always does on an address other than the loopback.",
}
_SCHEMAS = "#/components/schemas/"
_TYPE_SUFFIX = re.compile(r"(?<=[a-z])(?:Dict|Model)$")


def describe_app(app: FastAPI) -> None:
    """Have the application serve the completed description, which is made when it is first asked for."""
    app.openapi = cache(lambda: _make_description(app))  # type: ignore[method-assign]


def _make_description(app: FastAPI) -> dict[str, Any]:
    tags = [{"name": name, "description": description} for name, description in _TAGS.items()]
    description = get_openapi(
        title=app.title, version=app.version, description=_INTRODUCTION, routes=app.routes, tags=tags
    )
    description["components"]["securitySchemes"] = {"token": _TOKEN}
    description["security"] = [{"token": []}, {}]
    for methods in description["paths"].values():
        for operation in methods.values():
            _label_errors(operation["responses"])
    return _rename_schemas(description)


def _label_errors(responses: dict[str, Any]) -> None:
    """Say that errors are JSON. FastAPI gives them the media type of the route's own answer."""
    for status, response in responses.items():
        if status >= "400":
            [content] = response["content"].values()
            response["content"] = {"application/json": content}


def _rename_schemas(description: dict[str, Any]) -> dict[str, Any]:
    """Call `ObjectDict` just `Object` and so on, where that is free. Generated clients use these names."""
    schemas: dict[str, Any] = description["components"]["schemas"]
    names: dict[str, str] = {}
    for name in schemas:
        plain = _TYPE_SUFFIX.sub("", name)
        names[name] = name if plain in schemas or plain in names.values() else plain
    description["components"]["schemas"] = {
        names[name]: each | {"title": names[name]} for name, each in schemas.items()
    }
    text = re.sub(f"{_SCHEMAS}([\\w.-]+)", lambda found: _SCHEMAS + names[found[1]], json.dumps(description))
    renamed: dict[str, Any] = json.loads(text)
    return renamed
