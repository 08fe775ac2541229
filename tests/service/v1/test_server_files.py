"""No name of an upload, and nothing that an upload names, is opened or looked for on the server."""

import builtins
import io
import json
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import ecrf
from ecrf.api.workers import Workers
from tests.document.test_warc import record
from tests.service.v1.uploading import ROOT

pytestmark = pytest.mark.filterwarnings("ignore::ecrf.EcrfWarning")

PAGE = (ROOT / "examples/crawl/homewell/1041.html").read_bytes()
LINKS = (
    b'<link rel=stylesheet href="private.css"><style>@import "private.css";</style><iframe src="private.html"></iframe>'
)
FILES = {
    "private.html": PAGE + LINKS,
    "private.warc": record("a", PAGE).replace(b"http://shop.invalid/a", b"private.html"),
    "private.pdf": (ROOT / "examples/paper.pdf").read_bytes(),
    "private.docx": (ROOT / "examples/manuscript.docx").read_bytes(),
    "private.tex": rb"""\documentclass{private}\usepackage{private}\input{private.bbl}\bibliography{private}
        \begin{thebibliography}{1}\bibitem{a} A. Jones. Sugar. \input{private.txt} 1999.\end{thebibliography}""",
    "private.log": b"Jones, A. (1999). Sugar. Fen Press.",
    "private.bib": b"@book{a, title={Sugar}, file={:private.pdf:PDF}, crossref={private}}",
    "private.ris": b"TY  - BOOK\nTI  - Sugar\nL1  - private.pdf\nER  - \n",
    "private.xml": b'<?xml version="1.0"?><!DOCTYPE dblp SYSTEM "private.dtd" [<!ENTITY a SYSTEM "private.txt">]>\n'
    b'<dblp><book key="a"><title>Sugar &a;</title></book></dblp>',
    "private.jsonl": b'{"source": "private.pdf", "text": "Sugar", "spans": [{"label": "title", "start": 0, "end": 5}]}',
}


@pytest.fixture
def touched(client, tmp_path, monkeypatch):
    """Lists the private files of the working folder that are asked for. The workers become threads, to be seen too."""
    monkeypatch.chdir(tmp_path)
    for name in *FILES, "private.css", "private.txt", "private.bbl", "private.dtd":
        Path(name).write_bytes(b"Secret")
    touched = []

    def watch(function):
        def watched(*arguments, **options):
            if arguments and isinstance(arguments[0], str | Path) and Path(arguments[0]).name.startswith("private"):
                touched.append(str(arguments[0]))
            return function(*arguments, **options)

        return watched

    for module, name in (builtins, "open"), (io, "open"), (os, "open"), (os, "stat"), (os, "lstat"), (os, "scandir"):
        monkeypatch.setattr(module, name, watch(getattr(module, name)))
    client.service.workers = Workers(1)
    with ThreadPoolExecutor(1) as client.service.workers.executor:
        yield touched


@pytest.mark.parametrize(
    ("route", "fields"),
    [
        ("extract/citation/files?format=bibtex", {}),
        ("extract/citation/files?format=html", {"encoding": "utf-8"}),
        ("extract/header/files?format=bibtex", {}),
        ("extract/header/files?format=ris", {}),
        ("extract/homepage/files?format=vcard", {}),
        ("extract/product/files?format=csv", {}),
        ("dedupe?format=bibtex", {}),
        ("dedupe?format=report", {}),
        ("catalogue?format=html", {"lexicon": "private.txt", "save": "true"}),
    ],
)
def test_the_working_folder_is_left_alone(client, touched, tmp_path, route, fields):
    files = [("files", file) for file in FILES.items()]
    answer = client.post(f"/v1/{route}&partial=true", files=files, data=fields)
    assert (answer.status_code, touched) == (200, [])
    assert "Secret" not in answer.text
    assert tmp_path.name not in answer.text + str(answer.headers)


@pytest.mark.parametrize("kind", ["citation", "header"])
def test_storing_and_exporting_leave_it_alone_too(client, library, touched, kind):
    [saved] = library.iter_ingest(ecrf.load("header"), [ROOT / "examples/paper.pdf"])
    entry = saved.record | {"custom": {"file": "private.pdf"}}
    files = [("files", file) for file in (*FILES.items(), ("same.json", json.dumps([entry]).encode()))]
    assert client.post("/v1/catalogue", files=files, data={"save": "true"}).status_code == 200
    assert client.post("/v1/library/files", files=files, data={"kind": kind}).status_code == 200
    for query in {"format": "bibtex"}, {"format": "ris"}, {"format": "html", "kind": "product"}:
        answer = client.post("/v1/library/export", json=query)
        assert (answer.status_code, "Secret" in answer.text, touched) == (200, False, [])


def test_the_watch_sees_what_a_path_leads_to(touched):
    Path("page.html").write_bytes(FILES["private.html"])
    list(ecrf.load("product").extract_file("page.html"))
    assert {Path(path).name for path in touched} == {"private.css"}
