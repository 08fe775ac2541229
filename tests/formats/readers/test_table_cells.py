import pytest

from ecrf.errors import EcrfWarning

pytestmark = pytest.mark.filterwarnings("error::ecrf.errors.EcrfWarning")


def dates(library):
    return [record["issued"]["date-parts"][0] for record in library.records]


@pytest.mark.parametrize(
    ("cell", "parts"),
    [
        *((cell, [2001, 3, 25]) for cell in ("2001-03-25", "25/03/2001", "3/25/2001", "25 March 2001", "36975")),
        ("04.03.2001", [2001, 3, 4]),
    ],
)
def test_dates(read, cell, parts):
    assert dates(read(f"title,date\nBread,{cell}")) == [parts]


@pytest.mark.parametrize(
    ("cell", "later", "parts"),
    [
        ("05/04/2004", "14/03/2001", [2004, 4, 5]),
        ("5/4/2004 9:30 AM", "3/14/2001 0:00", [2004, 5, 4]),
        ("05-04-2004", "14-03-2001", [2004, 4, 5]),
        ("05.04.2004", "03.14.2001", [2004, 5, 4]),
        ("05/04/04", "14/03/01", [2004, 4, 5]),
        ("05/04", "03/14", [2004, 5, 4]),
    ],
)
def test_the_whole_column_decides_the_order_of_day_and_month(read, cell, later, parts):
    assert dates(read(f"title,year,date\nMills,2004,{cell}\nBread,2001,{later}")) == [parts, [2001, 3, 14]]


@pytest.mark.parametrize("others", ["", "Mills,14/03/2001\nRye,03/14/2001"])
def test_an_unknown_order_gives_the_year_and_a_warning(read, others):
    with pytest.warns(EcrfWarning, match=":2: the column does not show whether day or month comes first"):
        assert dates(read(f"title,date\nBread,04/03/2001\n{others}"))[0] == [2001]


@pytest.mark.parametrize(
    ("other", "families"),
    [("Adler, Ruth", ["Lloyd Webb"]), ("R. Adler, T. Baines", ["Webb", "Rose"])],
)
def test_the_whole_column_decides_what_a_comma_does_between_names(read, other, families):
    record = read(f'title,authors\nRye,"Lloyd Webb, Anna Rose"\nBread,"{other}"').records[0]
    assert [name["family"] for name in record["author"]] == families


@pytest.mark.parametrize(
    ("other", "keywords"), [("oats", "Mills; Water (fresh, salt)"), ("oats; rye", "Mills, Water (fresh, salt)")]
)
def test_the_whole_column_decides_what_parts_keywords(read, other, keywords):
    assert read(f'title,keywords\nRye,"Mills, Water (fresh, salt)"\nBread,{other}').records[0]["keyword"] == keywords


@pytest.mark.parametrize(
    ("key", "cell", "value"),
    [
        *(("page", cell, "3-12") for cell in ("12-Mar", "03-Dec", "Mar-12")),
        ("page", "Jan-45", "1-45"),
        ("page", "2024-03-12", "3-12"),
        ("volume", "１２", "12"),
        ("ISSN", "280836", "0028-0836"),
        ("ISBN", "262033844", "0262033844"),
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
