import gzip

import pytest

JSON = {"Content-Type": "application/json"}
TEXT, FILES = "/v1/extract/citation", "/v1/extract/citation/files"
FILE = "a.txt", b"Jones, A. (1999). Sugar."


@pytest.mark.parametrize(
    ("route", "request_", "start"),
    [
        (TEXT, {"content": b"", "headers": JSON}, "the body is empty"),
        (TEXT, {"content": b"{text: 1}", "headers": JSON}, "the body is not JSON (Expecting property name"),
        (TEXT, {"content": b"[" * 100_000, "headers": JSON}, "the JSON is nested too deeply"),
        (
            TEXT,
            {"content": gzip.compress(b"{}"), "headers": JSON | {"Content-Encoding": "gzip"}},
            "the body is compressed",
        ),
        (TEXT, {"json": ["a"]}, "the body must be a JSON object"),
        (TEXT, {"json": {}}, "give either `text`"),
        (TEXT, {"json": {"texts": ["a", None]}}, "the field `texts[1]` should be a valid string"),
        (f"{TEXT}?format=bib", {"json": {"text": "a"}}, "the parameter `format` should be 'jsonl', "),
        (FILES, {"json": {"text": "a"}}, "the field `files` is missing: send it in a multipart form"),
        (FILES, {"files": {"file": FILE}}, "the field `file` is unknown"),
        (FILES, {"files": {"files": (None, "a.txt")}}, "the field `files` holds text"),
        ("/api/processReferences", {"files": {"pdf": FILE}}, "the field `input` is missing"),
        ("/api/processCitationList", {"files": {"citations": FILE}}, "this route takes no file"),
    ],
)
def test_a_usual_mistake_is_named_in_plain_words(client, route, request_, start):
    answer = client.post(route, **request_)
    assert (answer.status_code, answer.json()["error"][: len(start)]) == (400, start)


def test_a_route_may_follow_an_address_that_ends_in_a_slash(client):
    assert client.get("http://127.0.0.1:8070//api/isalive").text == "true"
