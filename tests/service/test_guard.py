import re
from pathlib import Path

import pytest

import ecrf

TOKEN = "a-token-of-some-length"
HERE = "http://127.0.0.1:8070"


@pytest.mark.parametrize("host", ["127.0.0.1:8070", "localhost:8070", "LOCALHOST", "[::1]:9000", "127.0.0.2"])
def test_a_name_of_the_loopback_is_answered(client, host):
    assert client.get("/api/isalive", headers={"Host": host}).text == "true"


@pytest.mark.parametrize("host", ["a.example:8070", "127.0.0.1.a.example", "localhost.a.example", "localhost@a.b", ""])
@pytest.mark.parametrize("path", ["/", "/v1/service", "/openapi.json"])
def test_another_name_is_refused(client, host, path):
    answer = client.get(path, headers={"Host": host})
    assert (answer.status_code, "localhost only" in answer.json()["error"]) == (403, True)


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://a.example"},
        {"Origin": "http://127.0.0.1:8071"},
        {"Origin": "http://localhost:8070"},
        {"Origin": "null"},
        {"Origin": ""},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "document"},
    ],
)
@pytest.mark.parametrize("method", ["GET", "POST", "OPTIONS"])
def test_another_site_is_refused(client, headers, method):
    answer = client.request(method, "/v1/service", headers=headers)
    assert answer.status_code == 403
    assert not any(name.startswith("access-control") for name in answer.headers)


def test_the_workbench_itself_is_answered(client):
    assert client.get("/v1/service", headers={"Origin": HERE, "Sec-Fetch-Site": "same-origin"}).status_code == 200


@pytest.mark.parametrize(("destination", "status"), [("document", 200), ("iframe", 403), ("script", 403)])
def test_another_site_may_link_to_the_page_but_not_embed_it(client, destination, status):
    headers = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": destination}
    assert client.get("/", headers=headers).status_code == status


@pytest.mark.parametrize(("path", "host"), [("/", "localhost"), ("/nothing", "localhost"), ("/", "a.example")])
def test_every_answer_has_the_content_policy(client, path, host):
    headers = client.get(path, headers={"Host": host}).headers
    assert "default-src 'none'" in headers["content-security-policy"]
    assert "unsafe" not in headers["content-security-policy"]
    assert headers["x-content-type-options"] == "nosniff"


@pytest.mark.parametrize("given", [None, "Bearer", "Bearer wrong", f"Bearer {TOKEN}x", TOKEN, "Basic !", "Basic QQ"])
def test_a_wrong_token_is_refused(make_client, given):
    answer = make_client(token=TOKEN).get("/api/isalive", headers={"Authorization": given} if given else {})
    assert (answer.status_code, answer.headers["www-authenticate"]) == (401, "Bearer")


def test_the_token_opens_any_host_as_a_bearer_or_a_password(make_client):
    client = make_client(token=TOKEN)
    assert client.get("/api/isalive", headers={"Host": "lab", "Authorization": f"bearer {TOKEN}"}).text == "true"
    assert client.get("/api/isalive", auth=("anyone", TOKEN)).text == "true"
    assert client.get("/api/isalive", auth=("", TOKEN), headers={"Origin": "http://a.example"}).status_code == 403


def test_only_the_pages_need_no_token(make_client):
    client = make_client(token=TOKEN)
    statuses = [client.get(path).status_code for path in ("/", "/static/main.js", "/openapi.json", "/v1/service")]
    assert statuses == [200, 200, 401, 401]


@pytest.mark.parametrize("path", ["%2e%2e/app.py", "..%2fapp.py", "shared", "%00", "x" * 5000])
def test_nothing_but_the_pages_is_served(client, path):
    assert client.get(f"/static/{path}").status_code == 404


def test_the_pages_name_no_outside_address():
    files = [path for path in Path(ecrf.__file__).with_name("service").glob("static/**/*") if path.is_file()]
    loads = r"""(?:src=|href=|url\(|from |import\(|fetch\()["'`]?(?:https?:)?//"""
    assert len(files) > 10
    assert [path.name for path in files if re.search(loads, path.read_text("utf-8"))] == []
