import asyncio
import errno
from typing import Annotated

import pytest
from pydantic.fields import FieldInfo
from starlette.datastructures import FormData, UploadFile
from starlette.requests import Request

from ecrf.service import forms

ROUTE = "/v1/extract/citation/files"
MULTIPART = {"Content-Type": "multipart/form-data; boundary=b"}
PART = b'--b\r\nContent-Disposition: form-data; name="%b"%b\r\n\r\nJones, A. (1999). Sugar.'


@pytest.mark.parametrize(
    ("route", "part"),
    [(ROUTE, PART % (b"files", b'; filename="a.txt"')), ("/api/processCitationList", PART % (b"citations", b""))],
)
def test_a_form_that_is_cut_short_is_refused(client, route, part):
    answer = client.post(route, content=part + b"\r\n" + part, headers=MULTIPART)
    assert (answer.status_code, "closing boundary" in answer.text) == (400, True)


@pytest.mark.parametrize("size", [1, 2, 3, 7, 1000])
def test_the_closing_boundary_is_found_in_pieces_of_any_size(size):
    body = PART % (b"text", b"") + b"\r\n--b--\r\n"
    pieces = [body[at : at + size] for at in range(0, len(body), size)]

    async def receive():
        return {"type": "http.request", "body": pieces.pop(0), "more_body": bool(pieces)}

    request = Request({"type": "http", "headers": [(b"content-type", MULTIPART["Content-Type"].encode())]}, receive)
    assert asyncio.run(forms.FormRequest(request).read_form({}))["text"] == "Jones, A. (1999). Sugar."


def test_a_second_file_is_refused_where_one_is_read(client):
    answer = client.post("/api/processReferences", files=[("input", ("a.pdf", b"a")), ("input", ("b.pdf", b"b"))])
    assert (answer.status_code, "`input` comes more than once" in answer.text) == (400, True)


def test_too_many_files_are_past_a_limit(client, monkeypatch):
    monkeypatch.setattr(forms, "MAX_REQUEST_FILES", 2)
    assert client.post(ROUTE, files=[("files", ("a.txt", b"a"))] * 3).status_code == 413


def test_a_full_disk_is_named_without_its_path(client, monkeypatch):
    async def fail(*_):
        raise OSError(errno.ENOSPC, "No space left on device", "/var/spool/upload")

    monkeypatch.setattr(UploadFile, "write", fail)
    answer = client.post(ROUTE, files={"files": ("a.txt", b"a")})
    assert (answer.status_code, "No space left" in answer.json()["error"], "spool" in answer.text) == (500, True, False)


def test_an_ampersand_that_curl_left_bare_stays_in_the_citation(client):
    headers = {"Content-Type": "application/x-www-form-urlencoded"}
    body = b"citations=Jones, A. & Smith, B. (1999). R&D in the fens.&includeRawCitations=1&"
    answer = client.post("/api/processCitation", content=body, headers=headers)
    assert '"raw_reference">Jones, A. &amp; Smith, B. (1999). R&amp;D in the fens.<' in answer.text


@pytest.mark.parametrize("annotation", [list[str], list[str] | None, Annotated[list[str], "a note"] | str])
def test_any_field_that_takes_a_list_may_be_repeated(annotation):
    fields = {"name": FieldInfo(annotation=annotation)}
    assert forms._find_repeat(FormData([("name", "a"), ("name", "b")]), fields) is None
