"""Bounds what the server takes on: the size of a request, and the number and size of all in hand, before it is read.

Uploads are counted apart, so that a batch of PDFs leaves room for searches and single citations.
"""

import asyncio
from collections.abc import Callable

from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ecrf.limits import (
    MAX_REQUEST_BYTES,
    MAX_REQUEST_BYTES_IN_HAND,
    MAX_REQUESTS_IN_HAND,
    MAX_SILENT_SECONDS,
    MAX_UPLOAD_BYTES,
    MAX_UPLOAD_BYTES_IN_HAND,
    MAX_UPLOADS_IN_HAND,
)
from ecrf.service.answers import answer_error
from ecrf.service.guard import is_page

_ALWAYS_ANSWERED = ("/api/isalive", "/api/version", "/api/health", "/v1/service")
_BUSY = "the server is busy: try again in a moment"
_SMALL_BYTES = 1 << 20  # A request of no more is taken however much the others have brought.


class Admission:
    """The middleware that answers 413 and 503. It runs on the event loop alone, so its counts need no lock."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._room = {True: MAX_UPLOADS_IN_HAND, False: MAX_REQUESTS_IN_HAND}  # by whether a request is an upload
        self._free_bytes = {True: MAX_UPLOAD_BYTES_IN_HAND, False: MAX_REQUEST_BYTES_IN_HAND}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or is_page(scope) or scope["path"] in _ALWAYS_ANSWERED:
            return await self._app(scope, receive, send)
        headers: dict[bytes, bytes] = dict(scope["headers"])
        is_upload = headers.get(b"content-type", b"").lower().startswith(b"multipart/form-data")
        limit = MAX_UPLOAD_BYTES if is_upload else MAX_REQUEST_BYTES
        if (size := int(headers.get(b"content-length", 0))) > limit:
            return await answer_error(413, _describe_limit(limit))(scope, receive, send)
        if not self._room[is_upload] or not self._has_space(is_upload, size, size):
            return await answer_error(503, _BUSY)(scope, receive, send)

        def grow(received: int) -> None:
            nonlocal size
            if received > limit:
                raise HTTPException(413, _describe_limit(limit))
            if not self._has_space(is_upload, received, received - size):
                raise HTTPException(503, _BUSY)
            self._free_bytes[is_upload] -= received - size
            size = received

        self._room[is_upload] -= 1
        self._free_bytes[is_upload] -= size
        try:
            await self._app(scope, _watch_body(receive, size, grow), send)
        finally:
            self._room[is_upload] += 1
            self._free_bytes[is_upload] += size

    def _has_space(self, is_upload: bool, size: int, added: int) -> bool:
        return size <= _SMALL_BYTES or added <= self._free_bytes[is_upload]


def _watch_body(receive: Receive, stated: int, grow: Callable[[int], None]) -> Receive:
    """Wrap `receive`, to stop a body that stalls, and to tell `grow` the size of one that did not state it."""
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
        if size > stated:
            grow(size)
        return message

    return receive_limited


def _describe_limit(limit: int) -> str:
    return f"the request has more than {limit >> 20:,} MB: send less at a time, or use the ecrf command"
