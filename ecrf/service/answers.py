"""Runs a route's work off the event loop, and turns its value, warnings, progress or error into an answer."""

import asyncio
import json
import logging
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from fastapi import Request, Response
from starlette.types import Receive, Scope, Send

from ecrf.api.workers import collect_warnings
from ecrf.errors import ConflictError, EcrfError, EcrfWarning, InputError, LimitError, NotFoundError, StoreBusyError
from ecrf.service.state import Service, get_service

_PROGRESS_TYPE = "application/x-ndjson"
_PROGRESS_SECONDS = 0.1  # between two lines
_STATUSES = ((NotFoundError, 404), (ConflictError, 409), (InputError, 400), (LimitError, 413), (StoreBusyError, 503))
_log = logging.getLogger(__name__)


class Job:
    """What one request's work is handed: it takes the progress, and holds the warnings so far."""

    def __init__(self, service: Service, report: Callable[[dict[str, Any]], object] | None = None) -> None:
        self._service, self._report, self._due = service, report, 0.0
        self._caught: list[Warning | str] = []

    @property
    def warnings(self) -> list[str]:
        ours = (warning for warning in self._caught if isinstance(warning, EcrfWarning))
        return list(dict.fromkeys(map(self._service.describe, ours)))

    def progress(self, stage: str, done: int, total: int | None = None) -> None:
        """Tell a client that asked for it how far the work has come. It may be called often."""
        if self._report and (time.monotonic() >= self._due or done == total):
            self._due = time.monotonic() + _PROGRESS_SECONDS
            self._report({"progress": {"stage": stage, "done": done, "total": total}})

    def run(self, work: "Work") -> Mapping[str, Any] | Response:
        with collect_warnings() as self._caught:
            value = work(self)
        return value if isinstance(value, Response) else {**value, "warnings": self.warnings}


Work = Callable[[Job], Mapping[str, Any] | Response]


async def answer(request: Request, work: Work, *, at_once: bool = False) -> Response:
    """Run `work` in a thread, and answer with its response, or with its dict and the warnings as JSON.

    If the work tells its progress, a client that accepts JSON Lines gets {"progress": ...} lines, and at last
    {"status": ..., "answer": ...}. Such work must answer with JSON.
    `at_once` spares the hop to a thread. Every other request then waits, so it is for work of a millisecond or two.
    """
    service = get_service(request)
    if request.headers.get("accept") == _PROGRESS_TYPE:
        return _ProgressResponse(service, work)
    if at_once:
        return _respond(service, work)
    return await asyncio.wrap_future(service.threads.submit(_respond, service, work))


def watch_client(request: Request) -> Callable[[], bool]:
    """Return what tells any thread whether the client has left. The request's body must have been read."""
    return asyncio.ensure_future(request.receive()).done  # The next message is the end, at the latest after the answer.


def answer_json(value: object, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    return Response(encode_json(value), status, headers, media_type="application/json")


def answer_error(status: int, message: str, headers: Mapping[str, str] | None = None) -> Response:
    return answer_json({"error": message}, status, {"Retry-After": "1"} if status == 503 else headers)


def encode_json(value: object) -> bytes:
    """Encode JSON as UTF-8. Half a surrogate pair, which a request may hold, becomes JSON's escape for it."""
    return json.dumps(value, ensure_ascii=False).encode("utf-8", "backslashreplace")


def explain_error(service: Service, error: Exception) -> tuple[int, str]:
    """Return the status and the message for an error. One that is not ecrf's own is logged, and not shown."""
    if isinstance(error, EcrfError):
        return next((status for type, status in _STATUSES if isinstance(error, type)), 500), service.describe(error)
    _log.error("a request failed", exc_info=error)
    return 500, "the server failed; its log has the cause, so please report that"


def _respond(service: Service, work: Work, report: Callable[[dict[str, Any]], object] | None = None) -> Response:
    try:
        value = Job(service, report).run(work)
        return value if isinstance(value, Response) else answer_json(value)
    except Exception as error:
        return answer_error(*explain_error(service, error))


class _ProgressResponse(Response):
    """Streams the progress of some work. If the client leaves, the work still ends before its uploads are closed."""

    def __init__(self, service: Service, work: Work) -> None:
        super().__init__()
        self._service, self._work = service, work

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        loop, events = asyncio.get_running_loop(), asyncio.Queue[dict[str, Any] | Response]()
        self._service.threads.submit(self._run, lambda event: loop.call_soon_threadsafe(events.put_nowait, event))
        event = await events.get()
        if isinstance(event, Response):  # Work that told no progress may answer as it likes.
            return await event(scope, receive, send)
        with suppress(OSError):
            headers = [(b"content-type", _PROGRESS_TYPE.encode())]
            await send({"type": "http.response.start", "status": 200, "headers": headers})
        while isinstance(event, dict):
            with suppress(OSError):
                await send({"type": "http.response.body", "body": encode_json(event) + b"\n", "more_body": True})
            event = await events.get()
        with suppress(OSError):
            await send({"type": "http.response.body", "body": _make_last_line(event)})

    def _run(self, report: Callable[[dict[str, Any] | Response], object]) -> None:
        report(_respond(self._service, self._work, report))


def _make_last_line(response: Response) -> bytes:
    """Wrap an answer of JSON in a line that also holds its status, which the stream's own can no longer tell."""
    return b'{"status": %d, "answer": %b}\n' % (response.status_code, bytes(response.body))
