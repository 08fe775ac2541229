"""What -o may replace, and what reaches the output."""

import json
import os
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

LOGIN = "<!DOCTYPE html><html><body><p>Please sign in</p></body></html>"
SHOP = "<h1>Zed camera</h1><table><tr><th>Weight<td>200 g<tr><th>Zoom<td>5x<tr><th>Colour<td>Red</table>"


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("extract citation login.html", "kept.bib"),
        ("extract citation login.html", "kept.html"),
        ("mine login.html", "kept.csv"),
        ("mine shop --products", "kept.csv"),
    ],
)
def test_finding_nothing_keeps_an_earlier_file_and_says_so(ecrf, command, output):
    Path("shop/camera").mkdir(parents=True)
    for page in ("login.html", "shop/camera/login.html"):
        Path(page).write_text(LOGIN)
    Path(output).write_text("earlier")
    outcome = ecrf(f"{command} -o {output}")
    assert (outcome.status, outcome.errors[-1]) == (
        0,
        f"ecrf: warning: nothing was found, so {output} was left as it was",
    )
    assert Path(output).read_text() == "earlier"
    assert not list(Path().glob(".ecrf-*"))


def test_finding_nothing_still_makes_a_new_file(ecrf):
    Path("login.html").write_text(LOGIN)
    assert ecrf("extract citation login.html -o new.json").status == 0
    assert json.loads(Path("new.json").read_text()) == []


@pytest.mark.parametrize("ending", ["", "-wal", "-shm"])
@pytest.mark.parametrize(
    "command", ["extract citation refs.txt -f csv", "mine shop.html -f csv", "train citation corpus.txt"]
)
def test_no_command_replaces_a_database(ecrf, command, ending):
    Path("shop.html").write_text(SHOP)
    with closing(sqlite3.connect("other")) as connection:
        connection.execute("CREATE TABLE notes (text)")
    before = Path("other").read_bytes()
    assert ecrf(f"{command} -o other{ending}").failed(1, "database", "write to another file")
    assert [path.read_bytes() for path in Path().glob("other*")] == [before]


def test_the_log_of_a_database_that_is_yet_to_be_made_is_no_output(ecrf):
    assert ecrf("extract citation refs.txt --db new.db --save -f csv -o new.db-wal").failed(2, "both the database")


@pytest.mark.parametrize(
    "command", ["extract citation shop", "extract homepage shop", "mine shop/camera", "mine shop --products"]
)
@pytest.mark.parametrize("output", ["shop/camera/a.html", "shop/../shop/camera/./a.html", "linked.html"])
def test_a_page_in_a_folder_is_not_replaced(ecrf, command, output):
    Path("shop/camera").mkdir(parents=True)
    Path("shop/camera/a.html").write_text(SHOP)
    os.link("shop/camera/a.html", "linked.html")
    assert ecrf(f"{command} -f csv -o {output}").failed(2, "both an input and the output")
    assert Path("shop/camera/a.html").read_text() == SHOP


def test_a_report_may_be_written_into_the_folder_again(ecrf):
    Path("lists").mkdir()
    Path("refs.txt").rename("lists/refs.txt")
    reports = []
    for _ in range(2):
        assert ecrf("extract citation lists -o lists/report.html").errors == []
        reports.append(Path("lists/report.html").read_bytes())
    assert reports[0] == reports[1]


@pytest.mark.parametrize("format", ["jsonl", "csl", "bibtex", "ris", "tei", "csv", "xml", "html", "text"])
def test_no_c1_control_is_written_raw(ecrf, format):
    controls = "".join(map(chr, range(0x80, 0xA0)))
    line = f"Adler, R. (2001). Bread {controls}31m ovens. Food History, 3(1), 1-20."
    printed = ecrf(f"extract citation -f {format}", stdin=line.encode())
    ecrf(f"extract citation -f {format} -o out", stdin=line.encode())
    for text in (printed.out, Path("out").read_text("utf-8")):
        assert "Adler" in text
        assert set(text).isdisjoint(controls)
    assert format != "jsonl" or printed.rows[0]["text"] == line
