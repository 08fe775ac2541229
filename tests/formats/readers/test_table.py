import csv
import io
import re
import warnings

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ecrf.errors import EcrfError, EcrfWarning
from ecrf.object_types import Original

pytestmark = pytest.mark.filterwarnings("error::ecrf.errors.EcrfWarning")


def titles(library):
    return [record["title"] for record in library.records]


def test_an_entry_keeps_its_cells(read):
    [entry] = read("Key,Item Type,Title,Shelf,Tags,Tags\nk1,book,<i>Bread</i>,,rye,N/A").entries
    fields = ("Key", "k1"), ("Item Type", "book"), ("Title", "<i>Bread</i>"), ("Tags", "rye"), ("Tags", "N/A")
    assert entry.original == Original("csv", "book", "k1", fields)
    assert entry.record == {"type": "book", "title": "Bread", "keyword": "rye"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Bread,Adler,2001\n", "no row names a column"),
        ("Werk;Wer;Wann\nBread;Adler;2001\n", 'line 1 has "Werk", "Wer", "Wann"'),
        ("TITLE,Bread\nAUTHOR NAMES,Adler R.,Baines T.\nYEAR,2001\n", "names run down the first column"),
    ],
)
def test_a_table_needs_a_header(read, text, cause):
    with pytest.raises(EcrfError, match=cause):
        read(text, "library.csv")


def test_a_table_without_titles_names_its_unknown_columns(read):
    with pytest.warns(EcrfWarning, match=':1: no row has a title, and these columns are unknown: "Werk", "Shelf";'):
        assert read("Werk,Author,Shelf\nBread,R. Adler,B4").records[0]["custom"] == {"Werk": "Bread", "Shelf": "B4"}


@pytest.mark.parametrize(
    "row",
    [
        "Total,,4012,42",
        "Grand total:,,,1.242",
        ",SUMME,,42 €",
        ",,,42",
        "Total: 2 papers,,,",
        "2 records",
        "n = 2,,,",
        "Number of papers,2,,",
    ],
)
def test_a_row_of_totals_is_left_out_with_a_warning(read, row):
    with pytest.warns(EcrfWarning, match=":4: left out a row of totals"):
        library = read(f"title,author,year,cited by\nSum,,2009,40\nTotal,A. Walsh,,2\n{row}\n")
    assert ([record["title"] for record in library.records], library.damages) == (["Sum", "Total"], [])


def test_entries_above_a_sorted_header_are_read_and_remarks_are_reported(read):
    with pytest.warns(EcrfWarning) as caught:
        library = read("My books,2020,\nBread,Adler,2001\nMills,Baines,2004\ntitle,author,year\nWalls,Walsh,2011\n")
    assert titles(library) == ["Bread", "Mills", "Walls"]
    assert [str(each.message).partition("library:")[2].partition(";")[0] for each in caught] == [
        "1: left out a row above the header",
        "2 (also 3): read a row above the header as an entry",
    ]


@pytest.mark.parametrize("above", ["Saved by:,Ann Reed\n", "Query,bread\n\n", "Title,My books\n\n"])
def test_a_remark_above_the_header_is_no_entry(read, above):
    with pytest.warns(EcrfWarning, match=":1: left out a row above the header"):
        assert titles(read(f"{above}Title,Author\nBread,R. Adler")) == ["Bread"]


@pytest.mark.parametrize("gap", ["\n", ",,\n"])
def test_each_table_has_its_own_header(read, gap):
    library = read(f'Title,Year\nBread,2001\n{gap}Journal,Title,Notes\nOvens,Mills,"a\nb"\n{gap}Title,Year\nRye,2003')
    assert (library.ids, titles(library), library.damages) == (["1", "2", "3"], ["Bread", "Mills", "Rye"], [])
    assert library.records[1] == {"container-title": "Ovens", "title": "Mills", "note": "a b"}


def test_a_header_directly_below_an_entry_is_reported(read):
    with pytest.warns(EcrfWarning, match=":4: read a row as the header of another table"):
        library = read("Title,Author,Excluded at,Seen\nBread,,Title,No\nRye,,,\nYear,Title\n2004,Mills")
    assert titles(library) == ["Bread", "Rye", "Mills"]


def test_a_caption_between_tables_is_no_entry(read):
    with pytest.warns(EcrfWarning, match=":4: left out a caption"):
        assert titles(read("Title,Year\nBread,2001\n\nBooks,\nTitle,Year\nMills,2004\n\nRye,")) == [
            "Bread",
            "Mills",
            "Rye",
        ]


@pytest.mark.parametrize("row", ["Bread,2001,Food History", "Bread,2001", "Bread"])
def test_a_short_row_that_does_not_fit_is_damaged(read, row):
    library = read(f"title,authors,year,journal\n{row}\nMills,T. Baines,2004,Ovens")
    assert (titles(library), library.damaged_lines) == (["Mills"], [2])


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("Bread,R. Adler,2001", "fewer cells"),
        ("Bread,2001,Food History,", "wrong columns"),
        ("Bread,and ovens,R. Adler,2001", "wrong columns"),
    ],
)
def test_a_doubtful_row_is_used_with_a_warning(read, row, message):
    with pytest.warns(EcrfWarning, match=f":2: .*{message}"):
        assert titles(read(f"title,authors,year,journal\n{row}")) == ["Bread"]


def test_a_header_may_end_in_a_delimiter(read):
    assert titles(read("title,year,\nBread,2001\nMills,2004,")) == ["Bread", "Mills"]


@pytest.mark.parametrize("key", ["", "a"])
def test_an_entry_may_go_on_in_the_rows_below(read, key):
    text = f"id,title,author,tags,abstract\na,Bread,Ruth Adler,rye,It\n{key},,Tom Baines,,rises.\n,,,oats,\nb,Mills,,,"
    with pytest.warns(EcrfWarning, match=r":3 \(also 4\): joined a row"):
        first, second = read(text).records
    assert [name["family"] for name in first["author"]] == ["Adler", "Baines"]
    assert (first["keyword"], first["abstract"], second) == ("rye; oats", "It rises.", {"title": "Mills"})


def test_a_row_with_its_own_year_is_another_entry(read):
    assert len(read("title,author,year\nBread,R. Adler,2001\n,T. Baines,2004").entries) == 2


@given(
    st.lists(st.lists(st.sampled_from(["", "Bread", "R. Adler", "2001", "12", "Total", "a,b"]), max_size=5), max_size=8)
)
def test_each_filled_row_is_an_entry_or_is_named_in_a_message(read, rows):
    text = io.StringIO()
    csv.writer(text).writerows([["title", "author", "year", "shelf"], *rows])
    with warnings.catch_warnings(record=True, action="always") as caught:
        library = read(text.getvalue(), "rows.csv")
    places = (str(each.message).partition("rows.csv:")[2].partition(":")[0] for each in caught)
    named = {int(line) for place in places for line in re.findall("[0-9]+", place)} - {1}
    lines = {entry.line for entry in library.entries} | {*library.damaged_lines} | named
    assert lines == {line for line, row in enumerate(rows, 2) if any(row)}


def test_rows_that_wait_in_a_file_read_as_those_in_memory(read, monkeypatch):
    text = "title,date\n" + "".join(f"Mill {day},{day:02}/03/2001\n" for day in range(1, 27))
    expected = read(text).records
    assert [record["issued"]["date-parts"] for record in expected] == [[[2001, 3, day]] for day in range(1, 27)]
    monkeypatch.setattr("ecrf.formats.readers.table._HELD_BYTES", 1500)
    assert read(text).records == expected
