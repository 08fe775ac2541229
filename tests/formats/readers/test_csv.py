import pytest

from ecrf.errors import EcrfError, EcrfWarning

PAIR = [{"family": "Adler", "given": "R."}, {"family": "Baines", "given": "T."}]


@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize(
    "header", ["id,title,authors,year,venue,issue,pages", "Key,Article Title,Author(s),Publication Year,Source,No.,PP"]
)
def test_columns_under_their_usual_names(read, header, delimiter):
    text = f"My library\n\n{header}\n,,,,,,\na1,Bread,R. Adler and T. Baines,2001.0,Food History,N/A,pp. 1–20\n"
    [entry] = read(text.replace(",", delimiter)).entries
    assert (entry.id, entry.line) == ("a1", 5)
    assert entry.record == {
        **{"title": "Bread", "author": PAIR, "container-title": "Food History", "page": "1-20"},
        "issued": {"date-parts": [[2001]]},
    }


@pytest.mark.parametrize(
    "cell",
    [
        *("Adler, R.; Baines, T.", "Adler, R. and Baines, T.", "Adler, R., & Baines, T.", "Adler R., Baines T."),
        *("R. Adler, T. Baines", "R. Adler | T. Baines", "R. Adler\nT. Baines", "['R. Adler', 'T. Baines']"),
        "R. Adler, T. Baines, et al.",
    ],
)
def test_author_separators(read, cell):
    assert read(f'title,authors\nBread,"{cell}"').records[0]["author"] == PAIR


@pytest.mark.parametrize(
    ("cell", "parts"),
    [
        *((cell, [2001, 3, 25]) for cell in ("2001-03-25", "25/03/2001", "3/25/2001", "25 March 2001", "36975")),
        ("04.03.2001", [2001, 3, 4]),
        ("04/03/2001", [2001]),
    ],
)
def test_dates(read, cell, parts):
    assert read(f"title,date\nBread,{cell}").records[0]["issued"] == {"date-parts": [parts]}


@pytest.mark.parametrize("damaged", ['b,"Open,1999', "b,One,Two,1999", "b,,"])
def test_a_damaged_row_costs_itself_alone(read, damaged):
    library = read(f'id,title,year\na,"Two\nlines",2001\n{damaged}\nc,"Yeast, at sea",2010\nd,Walls,2011\n')
    assert (library.ids, library.damaged_lines) == (["a", "c", "d"], [4])


def test_unknown_columns_are_kept(read):
    assert read("title,Shelf\nWalls,B4").records == [{"title": "Walls", "custom": {"Shelf": "B4"}}]


def test_a_table_needs_a_header(read):
    with pytest.raises(EcrfError, match="no row names a column"):
        read("Bread,Adler,2001\n", "library.csv")


@pytest.mark.parametrize("row", ["Total,,4012,42", "Grand total:,,,1.242", ",SUMME,,42 €", ",,,42"])
def test_a_row_of_totals_is_left_out_with_a_warning(read, row):
    with pytest.warns(EcrfWarning, match=":4: left out a row of totals"):
        library = read(f"title,author,year,cited by\nSum,,2009,40\nTotal,A. Walsh,,2\n{row}\n")
    assert ([record["title"] for record in library.records], library.damages) == (["Sum", "Total"], [])


def test_entries_above_a_sorted_header_are_not_dropped_silently(read):
    with pytest.warns(EcrfWarning, match=r":2 \(and 1 more\): left out a row above the header"):
        library = read("My books,2020,\nBread,Adler,2001\nMills,Baines,2004\ntitle,author,year\nWalls,Walsh,2011\n")
    assert [record["title"] for record in library.records] == ["Walls"]


@pytest.mark.parametrize(
    ("key", "cell", "value"),
    [
        *(("page", cell, "3-12") for cell in ("12-Mar", "03-Dec", "Mar-12")),
        ("page", "Jan-45", "1-45"),
        ("issue", "2-Jan", "1-2"),
        ("issue", "Mar-12", "Mar-12"),
        ("ISBN", '"=""0262033844"""', "0262033844"),
    ],
)
def test_what_a_spreadsheet_has_changed_is_restored(read, key, cell, value):
    assert read(f"title,{key}\nWalls,{cell}").records == [{"title": "Walls", key: value}]


def test_a_rounded_isbn_identifies_nothing(read):
    with pytest.warns(EcrfWarning, match=":2: a spreadsheet has rounded an identifier"):
        assert read("title;ISBN\nWalls;9,78026E+12").records == [{"title": "Walls", "custom": {"ISBN": "9,78026E+12"}}]


@pytest.mark.parametrize(
    "text",
    [
        'TI\tPY\r\n"Bread" and 5" ovens\t2001\t\r\n',
        '| Title | Year |\n|:---|---:|\n| “Bread” and 5" ovens | 2001 |\n',
        'Title,Year\r\n"""Bread"" and 5"" ovens",2001\r\n\x1a',
    ],
    ids=["unquoted", "markdown", "joined by copy"],
)
def test_tables_that_no_spreadsheet_wrote(read, text):
    library = read(text)
    [record] = library.records
    assert (record["title"][1:6], record["title"][7:], library.damages) == ("Bread", ' and 5" ovens', [])
    assert record["issued"] == {"date-parts": [[2001]]}
