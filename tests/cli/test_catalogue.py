from pathlib import Path

import pytest

from tests.api.test_catalogue import HELP, PAGES
from tests.document.test_warc import record


@pytest.fixture(autouse=True)
def crawl(folder):
    for name, page in PAGES.items():
        Path("crawl", name).parent.mkdir(parents=True, exist_ok=True)
        Path(f"crawl/{name}.html").write_text(page, "utf-8")


def test_a_line_for_each_product_whatever_the_jobs(ecrf):
    done = ecrf("catalogue crawl")
    assert (done.status, done.errors) == (0, [])
    assert [(row["product"], len(row["offers"])) for row in done.rows] == [(1, 2), (2, 1)]
    assert ecrf("catalogue crawl -j 2") == done


def test_each_damaged_page_or_record_gets_one_line(ecrf):
    expected = ecrf("catalogue crawl").out
    Path("crawl/empty.html").touch()
    Path("crawl/more.warc").write_bytes(record("a")[:-20] + record("help", HELP.encode()))
    done = ecrf("catalogue crawl")
    assert (done.status, done.out, len(done.errors)) == (1, expected, 3)
    for line, words in zip(done.errors, ("empty.html: the page is", "record 1: it is", "help: left out"), strict=True):
        assert words in line


@pytest.mark.parametrize("output", ["crawl/out.html", "crawl/out.csv", "crawl/out.jsonl"])
def test_a_run_can_be_repeated_with_its_output_in_the_crawl(ecrf, output):
    first, written = ecrf("catalogue crawl -o", output), Path(output).read_bytes()
    assert (ecrf("catalogue crawl -o", output), first.errors, Path(output).read_bytes()) == (first, [], written)


def test_no_page_and_no_earlier_output_is_overwritten(ecrf):
    assert ecrf("catalogue crawl -o crawl/a/kettle.html").failed(2, "both an input and the output")
    assert ecrf("catalogue crawl -o a.bib").failed(2, "bibtex")
    assert ecrf("catalogue crawl --db a.csv -o a.csv").failed(2, "both the database and the output")
    Path("out.csv").write_text("earlier")
    Path("help.html").write_text(HELP)
    assert (ecrf("catalogue absent -o out.csv --db a.db").status, ecrf("catalogue help.html -o out.csv").status) == (
        1,
        0,
    )
    assert (Path("out.csv").read_text(), Path("a.db").exists()) == ("earlier", False)


def test_a_long_run_shows_progress_on_a_terminal(ecrf, monkeypatch):
    monkeypatch.setattr("ecrf.cli.messages.is_watched", lambda: True)
    monkeypatch.setattr("ecrf.cli.messages._QUIET_SECONDS", 0)
    monkeypatch.setattr("ecrf.cli.messages._REDRAW_SECONDS", 0)
    shown = "\n".join(ecrf("catalogue crawl").errors)
    assert "2/3 pages read" in shown
    assert "1/2 products mined" in shown
