import gc
import logging
import re
import socket
import sys

import pytest
from fastapi.testclient import TestClient

from ecrf.service import running

TOKEN = "a-token-of-some-length"


@pytest.fixture
def served(monkeypatch):
    """Keeps the command from serving. The list gets the function that asks its application for a status."""
    found = []

    def run_server(app, listener, stop_work, say):
        assert listener.getsockname()[0] == "127.0.0.1"
        client = TestClient(app, base_url="http://127.0.0.1")
        found.append(lambda token: client.get("/api/isalive", auth=token and ("", token)).status_code)

    monkeypatch.delenv("ECRF_TOKEN", raising=False)
    monkeypatch.setattr(running, "run_server", run_server)
    for module, name in (gc, "freeze"), (gc, "set_threshold"), (logging, "basicConfig"):
        monkeypatch.setattr(module, name, lambda *_, **__: None)
    return found


def test_by_default_it_listens_on_the_loopback_without_a_token(ecrf, served):
    [line] = ecrf("serve --port 0").errors
    assert re.fullmatch(r"ecrf: serving at http://127\.0\.0\.1:\d+/ \(Ctrl-C stops\)", line)
    assert served[0](None) == 200


def test_on_another_address_it_makes_a_token(ecrf, served, monkeypatch):
    monkeypatch.setattr(running, "is_loopback", lambda listener: False)
    first, second = (re.search(r"#token=(\S{32}) ", ecrf("serve --port 0").errors[-1])[1] for _ in range(2))
    assert [served[0](token) for token in (None, second, first)] == [401, 401, 200]


def test_a_given_token_is_needed_and_not_printed(ecrf, served, monkeypatch):
    monkeypatch.setenv("ECRF_TOKEN", TOKEN)
    assert TOKEN not in "".join(ecrf("serve --port 0").errors)
    assert (served[0](None), served[0](TOKEN)) == (401, 200)


@pytest.mark.parametrize("token", ["", "short", "a token with spaces", "ein-schlüssel-wort"])
def test_a_weak_or_awkward_token_is_refused(ecrf, served, token):
    assert ecrf("serve --port 0 --token", token).failed(2, "12 or more characters")


def test_without_the_extra_it_says_what_to_install(ecrf, served, monkeypatch):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    assert ecrf("serve --port 0").failed(1, 'pip install "ecrf[serve]"')


def test_a_taken_port_gets_one_error_and_no_library_is_made(ecrf, served, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = ecrf(f"serve --port {taken.getsockname()[1]} --db", str(tmp_path / "new.db"))
    assert done.failed(1, "cannot listen on 127.0.0.1", "--port")
    assert not (tmp_path / "new.db").exists()


def test_a_new_library_is_announced_and_a_foreign_file_refused(ecrf, served, tmp_path):
    path = tmp_path / "new.db"
    assert "made the new library" in ecrf("serve --port 0 --db", str(path)).errors[0]
    assert len(ecrf("serve --port 0 --db", str(path)).errors) == 1
    path.write_text("@book{a, title = {B}}")
    assert ecrf("serve --port 0 --db", str(path)).failed(1, "not an ecrf database")


def test_two_models_of_one_kind_are_refused(ecrf, served):
    assert ecrf("serve --port 0 --model citation --model citation").failed(1, "one of each kind")
