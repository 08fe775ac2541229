"""What all routes have in common: the reading of forms, the documented errors, and the names of uploads."""

from collections.abc import Callable, Coroutine
from typing import Any, BinaryIO

from fastapi import APIRouter, HTTPException, Request, Response, UploadFile, params
from fastapi.routing import APIRoute
from pydantic import BaseModel, Field

from ecrf.service.forms import FormRequest

NOT_JSON = "this route takes JSON: send it with `Content-Type: application/json`"
_FORM_TYPES = ("multipart/form-data", "application/x-www-form-urlencoded")
_MAX_NAME_CHARACTERS = 300


class Error(BaseModel):
    """Why a request failed."""

    error: str = Field(description="One line, with the cause and a remedy.")


_CAUSES: dict[int | str, str] = {
    400: "The request, or a file in it, cannot be read.",
    404: "There is no such kind, object or library.",
    413: "The request, or a file in it, is past a limit.",
    "4XX": "The token is missing or wrong (401), another site sent the request (403), or it stalled (408).",
    500: "The library's file or the server has failed.",
    503: "The server is busy. Send the request again after the seconds of `Retry-After`.",
}
_ERRORS = {status: {"model": Error, "description": cause} for status, cause in _CAUSES.items()}


class Route(APIRoute):
    """A route that reads a form under ecrf's limits. FastAPI's own stop at 1,000 fields, and cannot be set."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_form(request: Request) -> Response:
            if not request.headers.get("content-type", "").lower().startswith(_FORM_TYPES):
                return await handle(request)
            body = self.body_field and self.body_field.field_info
            if not isinstance(body, params.Form):  # curl's -d sends a form.
                raise HTTPException(400, NOT_JSON)
            request = FormRequest(request)
            await request.read_form(getattr(body.annotation, "model_fields", {}))
            return await handle(request)

        return handle_form if self.body_field else handle


def make_router(prefix: str, tag: str | None) -> APIRouter:
    """Make a router whose routes stand under `tag` in the OpenAPI description. With None, they are left out of it."""
    return APIRouter(
        prefix=prefix, tags=[tag] if tag else None, include_in_schema=bool(tag), responses=_ERRORS, route_class=Route
    )


def open_upload(file: UploadFile) -> tuple[BinaryIO, str]:
    """Return an upload as the library takes it: a stream, and the name that its results and messages carry."""
    name = "".join(filter(str.isprintable, file.filename or ""))[-_MAX_NAME_CHARACTERS:].strip()
    return file.file, "upload" if name in ("", "-") else name
