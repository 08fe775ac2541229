import json
import re
import shutil
from pathlib import Path

import pytest

from ecrf import Database
from tests.database.invented import CONFERENCE, JOURNAL, TWO_WORKS_AND_A_VAGUE_ONE, author, header, paper


@pytest.fixture(autouse=True)
def filled(folder, ecrf):
    """The papers 1 and 2, of which the first has two mentions, and the namesakes 4 and 6."""
    Path("a.jsonl").write_text("".join(json.dumps(each) + "\n" for each in (paper(1), paper(2), paper(1, page=None))))
    with Database("a.db") as database:
        database.import_file("a.jsonl")
        for number in (3, 4):
            database.add(header(number, [author("Ann Reed")]))


def words(done):
    return " ".join(done.out.split())


def test_show_gives_the_reasons_for_mentions_and_doubts(ecrf):
    assert "likely the same as mention 1 for " in words(ecrf("db show a.db 1 -f text"))
    assert "doubt person 6 Ann Reed " in words(ecrf("db show a.db 4 -f text"))
    work, person = ecrf("db show a.db 1 4").rows
    [membership] = work["memberships"]
    assert (membership["mention"], membership["matches"], work["doubts"]) == (2, 1, [])
    assert list(membership["reasons"][0]) == ["field", "finding", "weight"]
    assert person["doubts"] == ecrf("db review a.db --kind person").rows


def test_review_gives_reasons_and_compares_any_two(ecrf):
    assert re.search(r"6 Ann Reed for \+\d+\.\d name: ", words(ecrf("db review a.db --kind person -f text")))
    assert words(ecrf("db review a.db 1 2 -f text")).startswith("under 1% likely the same; too little alike")
    [row] = ecrf("db review a.db 6 4").rows
    assert (row["objects"], row["verdict"], row["mentions"]) == ([6, 4], "doubtful", [1, 1])


def test_a_table_goes_out_and_comes_back(ecrf):
    assert ecrf("db review a.db --kind person -o pairs.csv").status == 0
    table = Path("pairs.csv").read_text("utf-8-sig")
    assert table.splitlines() == ecrf("db review a.db --kind person -f csv").out.splitlines()
    assert ecrf("db settle a.db pairs.csv").out == "1 pair: 1 left blank.\n"
    Path("pairs.csv").write_text(table.replace("\n,", "\nyes,"))
    assert ecrf("db settle a.db pairs.csv").out == "1 pair: 1 merged.\n"
    assert ecrf("db settle a.db pairs.csv").out == "1 pair: 1 already so.\n"
    ecrf("db remove a.db 4")
    done = ecrf("db settle a.db pairs.csv")
    assert (done.status, done.out) == (1, "1 pair: 1 not used.\n")
    assert "pairs.csv:2" in done.errors[0]


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("review a.db 1", 2, "two ids"),
        ("review a.db -o pairs.bib", 2, "csv, jsonl, text"),
        ("review a.db -o pairs.xlsx", 2, ".csv"),
        ("review a.db -f csv -o a.db", 2, "both an input and the output"),
        ("settle a.db none.csv", 1, "none.csv"),
        ("rematch a.db --kind gadget", 2, "no kind of object"),
        ("settle a.db refs.txt", 1, "table of pairs"),
        ("settle b.db refs.txt", 1, "no such database"),
    ],
)
def test_errors(ecrf, line, status, message):
    assert ecrf(f"db {line}").failed(status, message)


def test_a_table_from_dedupe_fits_a_database_of_the_same_files(ecrf):
    Path("b.json").write_text(json.dumps(list(TWO_WORKS_AND_A_VAGUE_ONE.values())))
    ecrf("dedupe b.json -o out.ris --pairs pairs.csv")
    Path("pairs.csv").write_text(Path("pairs.csv").read_text("utf-8").replace("\n,", "\nyes,", 1), "utf-8")
    ecrf("db import b.db", shutil.copy("b.json", "renamed.json"))
    assert ecrf("db settle b.db pairs.csv").out.startswith("2 pairs: 1 merged")
    assert ecrf("db stats b.db").rows[0]["objects"] == 2


def test_keeping_apart_tells_of_the_merge_that_it_allows(ecrf):
    Path("b.json").write_text(json.dumps(list(TWO_WORKS_AND_A_VAGUE_ONE.values())))
    ecrf("db import b.db b.json")
    [told] = ecrf("db split b.db 3 --apart-from 2").errors
    assert told.startswith("Object 3 has now joined another that it matches; check object 1 ")
    assert ecrf("db split b.db 3 --apart-from 1").errors == []
    assert ecrf("db stats b.db").rows[0]["objects"] == 3


def test_rematch_prints_what_to_check(ecrf):
    for name in ("b.db", "c.db"):
        shutil.copy(Path(__file__).parents[1] / "database" / "merged_by_release.db", name)
    assert ecrf("db rematch b.db").rows == [{"merged": [], "split": [{"object": 1, "into": [1, 7]}], "disputed": [3]}]
    shown = words(ecrf("db rematch c.db -f text"))
    assert shown.startswith("Object 1 was split: 1 ")
    assert "Object 3 holds records that differ" in shown
    assert shown.endswith("Made 1 split and 0 merges.")
    assert ecrf("db rematch a.db --kind person -f text").out == "No object was merged or split.\n"


def test_versions_are_shown_and_listed_apart_from_citations(ecrf):
    Path("b.json").write_text(json.dumps([JOURNAL, CONFERENCE]))
    ecrf("db import b.db b.json")
    assert "version paper 2 " in words(ecrf("db show b.db 1 -f text"))
    assert [row["objects"] for row in ecrf("db links b.db --versions").rows] == [[1, 2]]
    assert ecrf("db links b.db --versions -f csv").out.splitlines()[1].startswith("1,2,")
    assert ecrf("db links b.db --versions -f text").out.count("Peat loss") == 2
    assert ecrf("db links b.db").out == ecrf("db cited b.db").out == ""
