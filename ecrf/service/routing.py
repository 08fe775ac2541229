"""What all routes have in common: the limits on forms, the documented errors, and the names of uploads."""

from collections.abc import Callable, Coroutine
from typing import Any, BinaryIO

from fastapi import APIRouter, HTTPException, Request, Response, UploadFile, params
from fastapi.routing import APIRoute
from pydantic import BaseModel, Field

from ecrf.limits import MAX_REQUEST_BYTES, MAX_REQUEST_FIELDS, MAX_REQUEST_FILES

NOT_JSON = "this route takes JSON: send it with `Content-Type: application/json`"
_FORM_TYPES = ("multipart/form-data", "application/x-www-form-urlencoded")
_MAX_NAME_CHARACTERS = 300


class Error(BaseModel):
    """Why a request failed."""

    error: str = Field(description="One line, with the cause and a remedy.")


_ERRORS: dict[int | str, dict[str, Any]] = {
    status: {"model": Error, "description": description}
    for status, description in {
        400: "The request, or a file in it, cannot be read.",
        404: "There is no such kind, object or library.",
        413: "The request, or a file in it, is past a limit.",
        "4XX": "The token is missing or wrong (401), another site sent the request (403), or it stalled (408).",
        500: "The library's file or the server has failed.",
        503: "The server is busy. Send the request again after the seconds of `Retry-After`.",
    }.items()
}


class Route(APIRoute):
    """A route that reads a form under ecrf's limits. FastAPI's own stop at 1,000 fields, and cannot be set."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_form(request: Request) -> Response:
            if not request.headers.get("content-type", "").lower().startswith(_FORM_TYPES):
                return await handle(request)
            if self.body_field and not isinstance(self.body_field.field_info, params.Form):  # curl's -d sends a form.
                raise HTTPException(400, NOT_JSON)
            limits = {"max_files": MAX_REQUEST_FILES, "max_fields": MAX_REQUEST_FIELDS}
            await request.form(**limits, max_part_size=MAX_REQUEST_BYTES)  # The request keeps it, for FastAPI to find.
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
