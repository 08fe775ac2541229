import io
import warnings

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ecrf
from benchmarks.accuracy.publications import count_titles, titles_without_looks
from ecrf.errors import EcrfWarning

WORKS = [
    ("Sorting parcels with few scales", "Ann Oake, Bo Elm and Cy Ash", "Journal of Postal Algorithms", 2021),
    ("Tidal Clocks for Distributed Harbours", "Bo Elm and Ann Oake", "Symposium on Harbour Systems", 2019),
    ("Why do ledgers drift?", "Ann Oake, Dee Birch, Eli Rowan", "Conference on Careful Counting", 2018),
]
LINKS = "[<a href=a.pdf>pdf</a>] [<a href=a.bib>bib</a>]"
LAYOUTS = {
    "list": ("<ul>{}</ul>", "<li>{1}. <a href=p>{0}</a>. <i>{2}</i>, {3}. " + LINKS),
    "paragraphs": ("{}", "<p>{1}, “{0}”, {2}, {3}.</p>"),
    "breaks": ("{}", "{1}. <b>{0}</b>. {2}, {3}.<br>"),
    "table": ("<table>{}</table>", "<tr><td>{0}<td>{1}<td>{2}<td>{3}"),
    "pairs": ("<dl>{}</dl>", "<dt><b>{0}</b><dd>{1}. {2}, {3}."),
    "cards": (
        "{}",
        "<div><h4>{0}</h4><div>{1}</div><div><em>{2}</em> {3}</div><a href=a>PDF</a> <a href=c>Code</a></div>",
    ),
    "summaries": ("{}", "<div><a href=p>{0}</a><br>{1}<br>{2}, {3}<p>We show that this is easier than it seems.</div>"),
    "authors first": ("<ol>{}</ol>", "<li>{1}<br><b>{0}</b><br>{2}, {3}<br>" + LINKS),
}
ABOVE = """<html><h1>Ann Oake</h1><p>I am a lecturer at Wendle University, where I study parcels.</p>
<h2>News</h2><ul><li>May 2021: Our paper <a href=p>Sorting parcels with few scales</a> was accepted to JPA.
<li>June 2020: Bo Elm joined the group.</ul>"""
BELOW = """<h2>Talks</h2><ul><li>“Weighing in the dark”, Wendle University, March 2020.
<li>“Clocks and tides”, Harbour Workshop, Oslo, 2019.</ul>
<h2>Teaching</h2><ul><li>CS 240: Data Structures, Fall 2021</ul>
<h2>Students</h2><ul><li>Cy Ash, <i>Scales that learn</i>, PhD thesis, 2022.</ul>"""


def read(html, encoding="utf-8"):
    return list(ecrf.load("citation").extract_file(io.BytesIO(html.encode(encoding)), source="page.html"))


def build_page(layout):
    outer, item = LAYOUTS[layout]
    return f"{ABOVE}<h2>Publications</h2>{outer.format(''.join(item.format(*work) for work in WORKS))}{BELOW}"


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_gives_the_works_and_nothing_else(layout):
    results = read(build_page(layout))
    records = [
        (
            result.record["title"],
            len(result.record["author"]),
            result.record["container-title"],
            result.record["issued"]["date-parts"],
        )
        for result in results
    ]
    assert records == [(work[0], count, work[2], [[work[3]]]) for work, count in zip(WORKS, (3, 2, 3), strict=True)]
    assert not any(word in result.text for result in results for word in ("pdf", "PDF", "[", "We show"))


def test_a_page_without_publications_says_so():
    with pytest.warns(EcrfWarning, match="page.html: found no publications"):
        assert read(ABOVE + BELOW) == []


def test_a_page_saved_as_utf16_gives_the_same():
    assert [result.record for result in read(build_page("cards"), "utf-16")] == [
        result.record for result in read(build_page("cards"))
    ]


def test_a_folded_list_of_authors_names_no_false_person():
    results = read(build_page("cards").replace("Dee Birch, Eli Rowan", "Dee Birch, and <span>8 more authors</span>"))
    assert [name.get("family") for name in results[2].record["author"]] == ["Oake", "Birch"]


PIECES = ["<li>", "<p>", "<br>", "<td>", "<b>", "</b>", "<a href=x>", "</a>", "<h2>Papers</h2>", "pdf", "[", "]", "."]


@given(st.lists(st.sampled_from([*PIECES, *WORKS[0][:3], " 2020"]), max_size=30))
def test_any_markup_gives_results_whose_runs_lie_in_their_text(pieces):
    with warnings.catch_warnings(action="ignore", category=EcrfWarning):
        results = read("<html><body>Ann Oake" + "".join(pieces))
    assert all(0 <= run.start < run.end <= len(result.text) for result in results for run in result.runs)


def test_accuracy_on_real_pages(data):
    with_looks = count_titles(data, "test").f1
    assert with_looks >= 84
    assert with_looks > count_titles(data, "test", titles_without_looks).f1
