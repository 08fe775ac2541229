import pytest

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


@pytest.mark.parametrize("damaged", ['b,"Open,1999', "b,One,Two,1999", "b,,"])
def test_a_damaged_row_costs_itself_alone(read, damaged):
    library = read(f'id,title,year\na,"Two\nlines",2001\n{damaged}\nc,"Yeast, at sea",2010\nd,Walls,2011\n')
    assert (library.ids, library.damaged_lines) == (["a", "c", "d"], [4])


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


def test_a_header_may_be_wrapped(read):
    [entry] = read('sep=;\nTitle;"Publication\nYear"\nBread;2001').entries
    assert (entry.line, entry.record) == (4, {"title": "Bread", "issued": {"date-parts": [[2001]]}})


def test_a_row_with_too_many_cells_is_damaged(read):
    library = read(f"title,year\nBread{',' * 20_000}\nMills,2004")
    assert (len(library.entries), library.damages) == (
        1,
        ["2: the row has over 16,384 cells; check the file's line ends"],
    )
