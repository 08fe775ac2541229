"""`ecrf extract` on PDFs."""

import json
import os
import shutil
import sys
from pathlib import Path

import pytest

from ecrf.api import files
from ecrf.cli import messages

PAPER = Path(__file__).parents[2] / "examples" / "paper.pdf"
TITLE = "Reading Harbour Tide Ledgers with Conditional Random Fields"


@pytest.fixture
def papers():
    Path("papers").mkdir()
    for name in ("a.pdf", "c.pdf", "e"):
        shutil.copy(PAPER, f"papers/{name}")


def sources(outcome):
    return list(dict.fromkeys(Path(row["source"]).name for row in outcome.rows))


def test_the_example_from_standard_input(ecrf):
    [header] = ecrf("extract header", stdin=PAPER.read_bytes()).rows
    assert (header["source"], header["record"]["title"]) == ("-", TITLE)
    cited = ecrf("extract citation -j 2", stdin=PAPER.read_bytes()).rows
    assert [row["record"]["issued"]["date-parts"][0][0] for row in cited] == [1948, 2001, 1989, 2008, 1979]


@pytest.mark.parametrize("kind", ["header", "citation"])
@pytest.mark.parametrize("jobs", [1, 2])
def test_each_bad_pdf_in_a_folder_is_one_line(ecrf, papers, kind, jobs):
    bad = {"b.pdf": PAPER.read_bytes()[:3000], "d.pdf": b"", "f.pdf": b"<html>Please log in</html>"}
    for name, content in bad.items():
        Path("papers", name).write_bytes(content)
    done = ecrf(f"extract {kind} papers -j {jobs}")
    assert (done.status, sources(done)) == (1, ["a.pdf", "c.pdf", "e"])
    assert [Path(line.split(": ")[2]).name for line in done.errors] == list(bad)


@pytest.mark.parametrize("options", ["", "-j 2", "--db papers.db --save"])
def test_a_file_with_no_header_is_one_line(ecrf, papers, options):
    Path("papers/b.txt").write_text("12 34")
    done = ecrf(f"extract header papers {options}")
    assert done.failed(1, "b.txt", "no title and no author")
    assert sources(done) == ["a.pdf", "c.pdf", "e"]


@pytest.mark.skipif(sys.platform != "linux" or sys.version_info >= (3, 14), reason="workers must inherit the patch")
@pytest.mark.parametrize("jobs", [1, 2])
def test_a_crash_costs_one_file(ecrf, papers, monkeypatch, jobs):
    find_items = files.find_items

    def crashing(kind, file, *options):
        if Path(file).name == "c.pdf":
            os.kill(os.getpid(), 9)
        return find_items(kind, file, *options)

    monkeypatch.setattr(files, "find_items", crashing)
    done = ecrf(f"extract header papers -j {jobs}")
    assert done.failed(1, "c.pdf", "crashed")
    assert sources(done) == ["a.pdf", "e"]


@pytest.mark.parametrize("watched", [True, False])
def test_only_a_terminal_sees_progress(ecrf, papers, monkeypatch, watched):
    monkeypatch.setattr(messages, "_QUIET_SECONDS", 0)
    monkeypatch.setattr(messages, "_REDRAW_SECONDS", 0)
    monkeypatch.setattr(messages, "is_watched", lambda: watched)
    errors = ecrf("extract header papers -o out.csv").errors
    assert any("3/3 files, 3 records" in line for line in errors) if watched else errors == []


def test_runs_are_written_on_request(ecrf):
    [row] = ecrf("extract header --runs", str(PAPER)).rows
    assert list(map(round, row["page_size"])) == [595, 842]
    assert row["runs"][0]["bold"]
    assert "runs" not in json.loads(ecrf("extract header", str(PAPER)).out)
    assert ecrf("extract header --runs -f ris", str(PAPER)).failed(2, "ris cannot hold runs")
