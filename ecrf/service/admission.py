"""Bounds what the server takes on: the size of a request, and the number in hand. Both are checked before it is read.

Uploads are counted apart, so that a batch of PDFs leaves room for searches and single citations.
"""

import asyncio

from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ecrf.limits import (
    MAX_REQUEST_BYTES,
    MAX_REQUESTS_IN_HAND,
    MAX_SILENT_SECONDS,
    MAX_UPLOAD_BYTES,
    MAX_UPLOADS_IN_HAND,
)
from ecrf.service.answers import answer_error
from ecrf.service.guard import is_page

_ALWAYS_ANSWERED = ("/api/isalive", "/api/version", "/api/health", "/v1/service")


class Admission:
    """The middleware that answers 413 and 503. It runs on the event loop alone, so its counts need no lock."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._room = {True: MAX_UPLOADS_IN_HAND, False: MAX_REQUESTS_IN_HAND}  # by whether a request is an upload

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or is_page(scope) or scope["path"] in _ALWAYS_ANSWERED:
            return await self._app(scope, receive, send)
        headers: dict[bytes, bytes] = dict(scope["headers"])
        is_upload = headers.get(b"content-type", b"").lower().startswith(b"multipart/form-data")
        limit = MAX_UPLOAD_BYTES if is_upload else MAX_REQUEST_BYTES
        if int(headers.get(b"content-length", 0)) > limit:
            return await answer_error(413, _describe_limit(limit))(scope, receive, send)
        if not self._room[is_upload]:
            return await answer_error(503, "the server is busy: try again in a moment")(scope, receive, send)
        self._room[is_upload] -= 1
        try:
            await self._app(scope, _limit_body(receive, limit), send)
        finally:
            self._room[is_upload] += 1


def _limit_body(receive: Receive, limit: int) -> Receive:
    """Wrap `receive`, to stop a body that did not state its length at the limit, and one that stalls."""
    size, is_complete = 0, False

    async def receive_limited() -> Message:
        nonlocal size, is_complete
        if is_complete:  # A response is waiting to learn that the client has left.
            return await receive()
        try:
            async with asyncio.timeout(MAX_SILENT_SECONDS):
                message = await receive()
        except TimeoutError:
            raise HTTPException(408, f"the request stalled for {MAX_SILENT_SECONDS} seconds: send it again") from None
        size, is_complete = size + len(message.get("body", b"")), not message.get("more_body")
        if size > limit:
            raise HTTPException(413, _describe_limit(limit))
        return message

    return receive_limited


def _describe_limit(limit: int) -> str:
    return f"the request has more than {limit >> 20:,} MB: send less at a time, or use the ecrf command"
