import csv
import io
import json
from pathlib import Path

import pytest
import rispy
from pybtex.database import parse_file

import ecrf
from ecrf.formats.writers.sources import label_pages, shorten_paths

MILLS = "TY  - JOUR\nAU  - Reed, Ann\nTI  - Tidal mills\nT2  - Mills\nPY  - 1999\nN1  - Read it\nER  -\n"
BIBTEX = """@article{reed, author = {Reed, Ann}, title = {Tidal mills}, journal = {Mills}, year = 1999}
@incollection{oake, author = {Oake, Cai}, title = {Peat as a fuel}, crossref = {fens}}
@book{fens, title = {The fens}, editor = {Lind, Bo}, year = 2004}
"""
ODD_NAME = "50% {a}_&b.bib"
BOTH = f"embase.ris; {ODD_NAME}"


@pytest.fixture
def db(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "private").mkdir()
    with ecrf.Database(":memory:") as database:
        for name, text in (("embase.ris", MILLS), (ODD_NAME, BIBTEX)):
            (tmp_path / "private" / name).write_text(text)
            database.import_file(tmp_path / "private" / name)
        yield database


def reimport(path, target=None, **options):
    """Return the records of an export, and export them again."""
    with ecrf.Database(":memory:") as database:
        assert database.import_file(path).damaged == 0
        if target:
            database.export(target, **options)
        return [each.record for each in database]


@pytest.mark.parametrize(
    ("paths", "names"),
    [
        (["/home/ann/a.ris", "b.ris", r"C:\Users\bo\c.ris"], ["a.ris", "b.ris", "c.ris"]),
        (["/home/ann/embase/x.ris", "/home/ann/wos/x.ris", "/home/ann/y.ris"], ["embase/x.ris", "wos/x.ris", "y.ris"]),
        (["/h/2020/out/x.ris", "/h/2021/out/x.ris", "/h/new/x.ris"], ["2020/out/x.ris", "2021/out/x.ris", "new/x.ris"]),
        (["./x.ris", "/home/ann/old/x.ris"], ["x.ris", "old/x.ris"]),
        ([None, "-", "a\nb.ris"], ["a text", "standard input", "a b.ris"]),
    ],
)
def test_a_name_has_only_the_folders_that_tell_it_apart(paths, names):
    assert list(shorten_paths(paths).values()) == names


def test_other_readers_see_the_sources(db):
    for extension in ("ris", "bib", "json", "csv", "jsonl"):
        db.export(f"out.{extension}", sources=True)
    assert rispy.loads(Path("out.ris").read_text())[0]["notes"] == ["Read it", f"custom.source-files: {BOTH}"]
    assert parse_file("out.bib").entries["reed"].fields["source-files"].startswith(r"embase.ris; 50\% ")
    assert json.loads(Path("out.json").read_text())[0]["note"] == f"Read it\nsource-files: {BOTH}"
    rows = csv.DictReader(Path("out.csv").read_text("utf-8-sig").splitlines())
    assert [row["source-files"] for row in rows] == [BOTH, ODD_NAME, ODD_NAME]
    assert json.loads(Path("out.jsonl").read_text().splitlines()[0])["sources"] == ["embase.ris", ODD_NAME]


@pytest.mark.parametrize("extension", ["ris", "bib", "json", "csv", "xml", "txt"])
def test_sources_are_named_only_on_request_and_without_folders(db, extension):
    db.export(plain := Path(f"plain.{extension}"))
    db.export(named := Path(f"named.{extension}"), sources=True)
    assert "embase" not in plain.read_text("utf-8")
    assert "embase.ris" in named.read_text("utf-8")
    assert "private" not in named.read_text("utf-8")


@pytest.mark.parametrize("extension", ["ris", "bib", "json", "csv"])
def test_the_sources_are_all_that_an_import_gains(db, extension):
    db.export(f"plain.{extension}")
    db.export(f"named.{extension}", sources=True)
    named = reimport(f"named.{extension}")
    assert [record["custom"].pop("source-files") for record in named] == [BOTH, ODD_NAME, ODD_NAME]
    assert [{key: value for key, value in record.items() if value} for record in named] == reimport(
        f"plain.{extension}"
    )


@pytest.mark.parametrize("second", ["ris", "bib", "json", "csv"])
@pytest.mark.parametrize("first", ["ris", "bib", "json", "csv", "jsonl"])
def test_sources_do_not_pile_up(db, first, second):
    db.export(f"first.{first}", sources=True)
    reimport(f"first.{first}", f"second.{second}", sources=True)
    assert "embase" not in Path(f"second.{second}").read_text("utf-8")
    records = reimport(f"second.{second}")
    assert {record["custom"]["source-files"] for record in records} == {f"first.{first}"}
    assert records[0]["note"] == "Read it"


def test_a_crossref_is_kept(db):
    db.export("out.bib", sources=True)
    assert parse_file("out.bib").entries["oake"].fields["crossref"] == "fens"


def test_objects_that_are_written_directly_name_their_sources(db):
    ecrf.write(db, page := io.StringIO(), format="html", sources=True)
    assert "object 1, from embase.ris; 50% {a}_&amp;b.bib" in page.getvalue()


def test_people_name_their_sources(db):
    page = Path(__file__).parents[3] / "examples" / "homepage.html"
    db.ingest("homepage", page)
    db.export("people.vcf", kind="person", sources=True)
    db.export("people.csv", kind="person", sources=True)
    assert "Sources: homepage.html" in Path("people.vcf").read_text("utf-8").replace("\n ", "")
    [row] = csv.DictReader(Path("people.csv").read_text("utf-8-sig").splitlines())
    assert row["source-files"] == "homepage.html"


def test_a_path_for_sources_is_taken_for_a_slip(db):
    with pytest.raises(ecrf.EcrfError, match="give `source`"):
        db.export("out.ris", sources="embase.ris")


@pytest.mark.parametrize(
    ("sources", "labels"),
    [
        (["/crawl/a/1.html", "/crawl/b/2.html"], ["a/1.html", "b/2.html"]),
        (["crawl/a/1.html", "crawl/1.html"], ["a/1.html", "1.html"]),
        (["crawl/a/1.html", "https://www.shop.example/p?id=1"], ["1.html", "shop.example/p?id=1"]),
        ([], []),
    ],
)
def test_a_pages_label_keeps_its_shop(sources, labels):
    assert list(label_pages(sources).values()) == labels
