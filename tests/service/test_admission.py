import asyncio

import pytest
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from ecrf.limits import (
    MAX_REQUEST_BYTES,
    MAX_REQUEST_BYTES_IN_HAND,
    MAX_REQUESTS_IN_HAND,
    MAX_UPLOAD_BYTES,
    MAX_UPLOAD_BYTES_IN_HAND,
    MAX_UPLOADS_IN_HAND,
)
from ecrf.service import admission
from ecrf.service.admission import Admission

FORM, JSON = b"multipart/form-data; boundary=x", b"application/json"


async def read_all(scope, receive, send):
    async for _ in Request(scope, receive).stream():
        pass
    await Response()(scope, receive, send)


async def ask(app, content_type, receive, length=None, path="/v1/dedupe"):
    """Send one request, and return the start of its answer."""
    headers = [(b"content-type", content_type), *([] if length is None else [(b"content-length", b"%d" % length)])]
    sent = []

    async def send(message):
        sent.append(message)

    await app({"type": "http", "method": "POST", "path": path, "headers": headers}, receive, send)
    return sent[0]


async def end_at_once():
    return {"type": "http.request"}


@pytest.mark.parametrize(("content_type", "limit"), [(FORM, MAX_UPLOAD_BYTES), (JSON, MAX_REQUEST_BYTES)])
def test_a_request_past_the_limit_is_refused_unread(content_type, limit):
    assert asyncio.run(ask(Admission(read_all), content_type, end_at_once, limit))["status"] == 200
    assert asyncio.run(ask(Admission(read_all), content_type, None, limit + 1))["status"] == 413


def test_a_body_of_no_stated_length_is_stopped_at_the_limit():
    pieces = []

    async def receive():
        pieces.append(1)
        return {"type": "http.request", "body": bytes(1 << 20), "more_body": True}

    with pytest.raises(HTTPException, match="413"):
        asyncio.run(ask(Admission(read_all), JSON, receive))
    assert len(pieces) == (MAX_REQUEST_BYTES >> 20) + 1


def test_a_body_that_stalls_is_given_up(monkeypatch):
    monkeypatch.setattr(admission, "MAX_SILENT_SECONDS", 0.01)
    with pytest.raises(HTTPException, match="408"):
        asyncio.run(ask(Admission(read_all), JSON, asyncio.Event().wait))


@pytest.mark.parametrize(
    ("full", "other", "room"), [(FORM, JSON, MAX_UPLOADS_IN_HAND), (JSON, FORM, MAX_REQUESTS_IN_HAND)]
)
def test_a_full_queue_answers_503_until_it_has_room(full, other, room):
    async def fill_and_drain():
        app, released = Admission(read_all), asyncio.Event()

        async def end_later():
            await released.wait()
            return await end_at_once()

        held = [asyncio.create_task(ask(app, full, end_later)) for _ in range(room)]
        await asyncio.sleep(0)
        refused = await ask(app, full, None)
        assert (refused["status"], (b"retry-after", b"1") in refused["headers"]) == (503, True)
        assert (await ask(app, other, end_at_once))["status"] == 200
        assert (await ask(app, full, end_at_once, path="/api/isalive"))["status"] == 200
        released.set()
        assert {answer["status"] for answer in await asyncio.gather(*held)} == {200}
        assert (await ask(app, full, end_at_once))["status"] == 200

    asyncio.run(fill_and_drain())


@pytest.mark.parametrize(
    ("content_type", "limit", "total"),
    [(FORM, MAX_UPLOAD_BYTES, MAX_UPLOAD_BYTES_IN_HAND), (JSON, MAX_REQUEST_BYTES, MAX_REQUEST_BYTES_IN_HAND)],
)
def test_large_requests_wait_for_each_other_and_leave_room_for_small_ones(content_type, limit, total):
    async def send_unstated():
        return {"type": "http.request", "body": bytes(2 << 20)}

    async def fill_and_drain(app):
        released = asyncio.Event()

        async def end_later():
            await released.wait()
            return await end_at_once()

        held = [asyncio.create_task(ask(app, content_type, end_later, limit)) for _ in range(total // limit)]
        await asyncio.sleep(0)
        assert (await ask(app, content_type, None, 2 << 20))["status"] == 503
        with pytest.raises(HTTPException, match="503"):
            await ask(app, content_type, send_unstated)
        assert (await ask(app, content_type, end_at_once, 1 << 20))["status"] == 200
        released.set()
        assert {answer["status"] for answer in await asyncio.gather(*held)} == {200}
        assert (await ask(app, content_type, send_unstated))["status"] == 200

    app = Admission(read_all)
    for _ in range(2):  # All the room has been given back.
        asyncio.run(fill_and_drain(app))
