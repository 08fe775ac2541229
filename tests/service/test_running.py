import json
import signal
import socket
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPResponse
from types import SimpleNamespace
from unittest.mock import Mock

import httpx
import pytest

import ecrf
from ecrf.limits import MAX_SILENT_SECONDS, MAX_UPLOAD_BYTES
from ecrf.service.running import UnreadAnswers, is_loopback, listen, make_url

KNUTH = "D. E. Knuth. Literate programming. The Computer Journal, 27(2):97-111, 1984."


def bound_to(host):
    return SimpleNamespace(getsockname=lambda: (host, 8070))


@pytest.mark.parametrize(
    ("host", "expected"), [("127.0.0.1", True), ("::1", True), ("0.0.0.0", False), ("::", False), ("192.0.2.1", False)]
)
def test_only_the_loopback_counts_as_local(host, expected):
    assert is_loopback(bound_to(host)) is expected


def test_the_address_is_one_that_a_browser_can_open():
    assert make_url(bound_to("::1")) == "http://[::1]:8070/"
    assert make_url(bound_to("0.0.0.0")) == f"http://{socket.gethostname()}:8070/"


def test_the_socket_names_its_protocol_so_that_answers_are_not_delayed():
    with listen("127.0.0.1", 0) as listener:
        assert listener.proto == socket.IPPROTO_TCP


def begin_request(server, content_type, length):
    """Send the head of a request, which asks whether the body is wanted."""
    connection = socket.create_connection(("127.0.0.1", server.port), timeout=60)
    head = f"Host: localhost\r\nContent-Type: {content_type}\r\nContent-Length: {length}\r\nExpect: 100-continue"
    connection.sendall(f"POST /v1/extract/citation HTTP/1.1\r\n{head}\r\n\r\n".encode())
    return connection


def wait_until_closed(server):
    while server.process.poll() is None:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", server.port)):
                return
        time.sleep(0.02)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such signals")
@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_finishes_the_request_in_hand(start_server, stop):
    server, body = start_server(), json.dumps({"text": KNUTH}).encode()
    with begin_request(server, "multipart/form-data; boundary=x", MAX_UPLOAD_BYTES + 1) as too_large:
        assert too_large.recv(12) == b"HTTP/1.1 413"
    with begin_request(server, "application/json", len(body)) as connection:
        assert connection.recv(100).startswith(b"HTTP/1.1 100")
        server.process.send_signal(stop)
        wait_until_closed(server)
        connection.sendall(body)
        answer = HTTPResponse(connection)
        answer.begin()
        assert json.load(answer)["results"][0]["record"]["title"] == "Literate programming"
    assert server.process.wait(60) == 0
    assert server.log.read_text().splitlines()[1:] == ["ecrf: finishing 1 request (Ctrl-C stops at once)"]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such signals")
def test_ctrl_c_again_stops_a_long_import_and_leaves_nothing_behind(start_server, tmp_path, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch))
    server = start_server("--db", tmp_path / "library.db")
    text = "".join(f"TY  - BOOK\nTI  - Ledger {number:x}\nER  -\n" for number in range(200_000))
    with ThreadPoolExecutor(1) as thread:
        answer = thread.submit(httpx.post, f"{server.url}/v1/library/text", json={"text": text}, timeout=60)
        while not (answer.done() or list(scratch.glob("*/progress"))):
            time.sleep(0.02)
        server.process.send_signal(signal.SIGHUP)
        wait_until_closed(server)
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(60) == 0
    assert isinstance(answer.exception(), httpx.TransportError)
    assert list(scratch.iterdir()) == []
    with ecrf.Database(tmp_path / "library.db") as library:
        assert len(library) < 200_000


def test_only_a_client_that_has_stopped_reading_is_found():
    unread, transports = UnreadAnswers(), [Mock(), Mock(), Mock()]
    idle, slow, stalled = transports
    idle.get_write_buffer_size.return_value = 0
    slow.get_write_buffer_size.side_effect = [900, 900, 800]
    stalled.get_write_buffer_size.return_value = 900
    found = [unread.find_stalled(transports, now) for now in (0, MAX_SILENT_SECONDS - 1, MAX_SILENT_SECONDS)]
    assert found == [[], [], [stalled]]
