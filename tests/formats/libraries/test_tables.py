import pytest

from ecrf.errors import EcrfError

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
    found = read(f'id,title,year\na,"Two\nlines",2001\n{damaged}\nc,"Yeast, at sea",2010\nd,Walls,2011\n')
    assert (found.ids, found.damaged_lines) == (["a", "c", "d"], [4])


def test_unknown_columns_are_kept(read):
    assert read("title,Shelf\nWalls,B4").records == [{"title": "Walls", "custom": {"Shelf": "B4"}}]


def test_a_table_needs_a_header(read):
    with pytest.raises(EcrfError, match="no row names a column"):
        read("Bread,Adler,2001\n", "library.csv")
