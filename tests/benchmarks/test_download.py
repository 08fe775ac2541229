import csv
import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from benchmarks.__main__ import main
from benchmarks.suite import download
from benchmarks.suite.download import SOURCES, DownloadError, Source, fetch

CONTENT = b"Bread NN B-NP\nrises VBZ B-VP\n\n" * 50


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        bodies = {"/good": CONTENT, "/other": CONTENT.lower(), "/longer": CONTENT * 2, "/truncated": CONTENT[:100]}
        if self.path == "/silent":
            return
        if self.path not in bodies:
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Length", str(max(len(CONTENT), len(bodies[self.path]))))
        self.end_headers()
        self.wfile.write(bodies[self.path])

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked = []
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        yield server
        server.shutdown()
        thread.join()


def source(server, name):
    url = f"http://127.0.0.1:{server.server_port}/{name}"
    return Source(f"corpus/{name}.txt", url, len(CONTENT), hashlib.sha256(CONTENT).hexdigest())


def files(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_good_file_is_fetched_once(server, tmp_path):
    assert [fetch(source(server, "good"), tmp_path) for _ in range(2)] == [True, False]
    assert files(tmp_path) == {"corpus/good.txt": CONTENT}
    assert server.asked == ["/good"]


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("other", "checksum is wrong"),
        ("longer", "checksum is wrong"),
        ("truncated", "ended after 100 of 1,500 bytes"),
        ("absent", "404"),
        ("silent", "closed connection"),
    ],
)
def test_a_bad_file_leaves_nothing(server, tmp_path, name, cause):
    with pytest.raises(DownloadError, match=cause):
        fetch(source(server, name), tmp_path)
    assert files(tmp_path) == {}


def test_another_file_in_its_place_is_kept(server, tmp_path):
    (tmp_path / "corpus").mkdir()
    (tmp_path / "corpus/good.txt").write_bytes(b"mine")
    with pytest.raises(DownloadError, match="not the pinned file"):
        fetch(source(server, "good"), tmp_path)
    assert files(tmp_path) == {"corpus/good.txt": b"mine"}


def test_a_folder_that_cannot_be_made_is_named(server, tmp_path):
    (tmp_path / "corpus").touch()
    with pytest.raises(DownloadError, match="cannot save"):
        fetch(source(server, "good"), tmp_path)


def test_the_command_fetches_only_on_request_and_goes_on_after_a_failure(server, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(download, "SOURCES", [source(server, "absent"), source(server, "good")])
    (data := tmp_path / "data").mkdir()
    arguments = ["accuracy.pdf", "--data", str(data), "-o", str(tmp_path / "out")]
    assert main(arguments) == 0
    assert server.asked == []
    assert main([*arguments, "--download"]) == 1
    assert files(data) == {"corpus/good.txt": CONTENT}
    assert "404" in capsys.readouterr().err


def test_the_pins_are_those_of_the_corpora(data):
    assert len(SOURCES) == 3
    for pinned in SOURCES:
        folder, _, name = pinned.file.partition("/")
        with (data / folder / "sources.tsv").open(encoding="utf-8") as file:
            [row] = (row for row in csv.DictReader(file, delimiter="\t") if row["file"] == name)
        assert pinned.url.endswith("/{repo}/{commit}/{path_in_repo}".format(**row))
        content = (data / pinned.file).read_bytes()
        assert (pinned.size, pinned.sha256) == (len(content), hashlib.sha256(content).hexdigest())
