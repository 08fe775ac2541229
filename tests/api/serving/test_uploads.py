"""Libraries that arrive as streams, and the sources under which uploads are stored."""

import gzip
import io
from pathlib import Path

import openpyxl
import pytest

import ecrf
from ecrf.api.serving.uploads import name_upload, strip_upload_prefixes
from ecrf.errors import InputError

TIDES = b"TY  - JOUR\nID  - 1\nAU  - Okafor, Ada\nTI  - Tides of the inner harbour\nPY  - 2011\nER  -\n"
MOTHS = b"TY  - JOUR\nID  - 1\nAU  - Lind, Per\nTI  - Counting moths by lamplight\nPY  - 1998\nER  -\n"


class Pipe:
    def __init__(self, content):
        self.read = io.BytesIO(content).read


def make_workbook():
    book, stream = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Title", "Year"])
    book.active.append(["Tides of the inner harbour", 2011])
    book.save(stream)
    return stream


def upload(content, name):
    stream = io.BytesIO(content)
    return stream, name_upload(stream, name)


@pytest.fixture
def database():
    with ecrf.Database(":memory:") as opened:
        yield opened


@pytest.mark.parametrize(
    ("make_stream", "name"),
    [
        (lambda: io.BytesIO(TIDES), "a.ris"),
        (lambda: Pipe(TIDES), "a.ris"),
        (lambda: io.BytesIO(gzip.compress(TIDES)), "a.ris.gz"),
        (make_workbook, "a.xlsx"),
    ],
)
def test_a_stream_is_imported_under_its_name(database, make_stream, name):
    assert database.import_file((make_stream(), name)).new_objects == 1
    paper = database.get(1)
    assert (paper.record["title"], paper.mentions[0].source) == ("Tides of the inner harbour", name)


def test_a_stream_is_not_taken_for_the_file_that_has_its_name(database, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.ris").write_bytes(MOTHS)
    database.import_file(tmp_path / "a.ris")
    database.import_file((io.BytesIO(TIDES), "a.ris"))
    assert [paper.mentions[0].source for paper in database] == [str(tmp_path / "a.ris"), "a.ris"]


def test_streams_lend_each_other_macros(database):
    macros = io.BytesIO(b'@string{hs = "Harbour Studies"}'), "a.bib"
    entries = io.BytesIO(b"@article{k, title={Tides}, journal=hs}"), "a.bib"
    database.import_file(entries, companions=[macros, entries])
    assert database.get(1).record["container-title"] == "Harbour Studies"


@pytest.mark.parametrize("given", [io.BytesIO(TIDES), (io.StringIO("x"), "a.ris"), (io.BytesIO(TIDES), 3), ("a", "b")])
def test_what_is_neither_a_path_nor_a_named_binary_stream_is_refused(database, given):
    with pytest.raises(InputError, match="a binary stream and its name"):
        database.import_file(given)


def test_an_upload_never_replaces_its_namesake(database):
    for content in (TIDES, MOTHS, TIDES.replace(b"2011", b"2012")):
        counts = database.import_file(upload(content, "export.ris"))
        assert (counts.new_mentions, counts.updated) == (1, 0)
    assert [strip_upload_prefixes(each["source"]) for each in database.stats()["sources"]] == ["export.ris"] * 3


def test_the_same_content_adds_nothing_under_any_name(database):
    names = ["export.ris", "export.ris", "export (1).ris"]
    assert [database.import_file(upload(TIDES, name)).new_mentions for name in names] == [1, 0, 0]
    assert database.remove(source=upload(TIDES, "export.ris")[1]) == (1, 1)


def test_the_same_list_of_references_adds_nothing_under_any_name(database):
    text = b"Okafor, A. (2011). Tides of the inner harbour. Harbour Studies, 4, 1-9.\n"
    for name in ("references.txt", "copy.txt"):
        database.ingest("citation", upload(text, name))
    assert database.stats()["mentions"] == 1


@pytest.mark.parametrize(
    ("name", "kept"),
    [("/home/ada/a.ris", "a.ris"), ("C:\\Users\\Ada\\a.ris", "a.ris"), ("a\n\x00.ris", "a.ris"), ("", "unnamed")],
)
def test_only_the_last_part_of_a_name_is_kept(name, kept):
    assert strip_upload_prefixes(upload(TIDES, name)[1]) == kept
