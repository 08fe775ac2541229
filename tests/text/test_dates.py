import pytest

from ecrf.text.dates import date_parts, find_access_date, parse_date, parse_month, read_date


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("2019a", [2019]),
        ("2009 Mar", [2009, 3]),
        ("Sept. 3rd, 2020", [2020, 9, 3]),
        ("3 de marzo de 1999", [1999, 3, 3]),
        ("12 января 2012", [2012, 1, 12]),
        ("2016-03-04", [2016, 3, 4]),
        ("2011年3月5日", [2011, 3, 5]),
        ("04.03.2016", [2016, 3, 4]),
        ("3/25/2016", [2016, 3, 25]),
        ("03/04/2016", [2016]),
        ("03-04-2016", [2016, 4, 3]),
        ("3. marraskuuta 1990", [1990]),
        ("1990 Marine", [1990]),
        ("3 marzec 1990", [1990, 3, 3]),
        ("25-03-2016", [2016, 3, 25]),
        ("20160325", [2016, 3, 25]),
        ("2016-03", [2016, 3]),
        ("2 Feburary 2015", [2015, 2, 2]),
        ("March 2016, 10:30", [2016, 3]),
        ("31 April 2016", [2016, 4]),
        ("1998-99", [1998]),
        ("May", []),
    ],
)
def test_date_parts(value, expected):
    assert date_parts(value) == expected


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("1975–1980", [[1975], [1980]]),
        ("1970/1971", [[1970], [1971]]),
        ("mar./abr. 2010", [[2010, 3], [2010, 4]]),
        ("26-30 August 2019", [[2019, 8, 26], [2019, 8, 30]]),
        ("June 28 - July 2, 2010", [[2010, 6, 28], [2010, 7, 2]]),
        ("Dec 2009–Jan 2010", [[2009, 12], [2010, 1]]),
        ("2010-06-28/2010-07-02", [[2010, 6, 28], [2010, 7, 2]]),
        ("4 Mar 2010 10:30:12 -0500", [[2010, 3, 4]]),
        ("12-Mar-2010", [[2010, 3, 12]]),
        ("2016-03-04", [[2016, 3, 4]]),
    ],
)
def test_ranges(value, expected):
    record = {}
    assert read_date(value, record)
    assert record == {"issued": {"date-parts": expected}}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("(Accessed: 14 March 2021)", [2021, 3, 14]),
        ("[cited 2023 Jan 9]", [2023, 1, 9]),
        ("Retrieved June 5, 2020, from", [2020, 6, 5]),
        ("last visited on 2019-08-20", [2019, 8, 20]),
        ("(дата обращения: 05.11.2019)", [2019, 11, 5]),
        ("Consultado el 3 de mayo de 2018", [2018, 5, 3]),
        ("Retrieved from the archive in 1999", None),
    ],
)
def test_access_dates(text, expected):
    record = {}
    find_access_date(text, [], record)
    assert record == ({"accessed": {"date-parts": [expected]}} if expected else {})


@pytest.mark.parametrize(
    ("text", "printed", "stored"),
    [
        ("2010-11", [[2010]], [[2010, 11]]),
        ("1999-01", [[1999]], [[1999, 1]]),
        ("2001/03//", [[2001]], [[2001, 3]]),
        ("-44-03-15", None, [[-44, 3, 15]]),
        ("850", None, [[850]]),
        ("March 2555", None, [[2555, 3]]),
    ],
)
def test_only_a_stored_date_is_assumed_to_be_iso(text, printed, stored):
    assert parse_date(text).get("date-parts") == printed
    assert parse_date(text, stored=True) == {"date-parts": stored}


def test_a_stored_date_without_a_year_is_kept_as_text():
    assert parse_date("in press", stored=True) == {"literal": "in press"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("5", {"date-parts": [[1990, 5]]}),
        ("13", {"date-parts": [[1990]]}),
        ("3. Oktober", {"date-parts": [[1990, 10, 3]]}),
        ("Nov-Dec", {"date-parts": [[1990, 11], [1990, 12]]}),
        ("Dec-Jan", {"date-parts": [[1990, 12]]}),
        ("Herbst", {"date-parts": [[1990]], "season": 3}),
    ],
)
def test_a_month_field(text, expected):
    assert parse_month(text, 1990) == expected


@pytest.mark.parametrize("stored", [False, True])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2020 Mar 5 [Epub 2019-12-01]", [[2020, 3, 5]]),
        ("October 3, 1990 (updated 2005-06-07)", [[1990, 10, 3]]),
        ("Mar 5 1990 (2005-06-07)", [[1990, 3, 5]]),
        ("1990 (reprint 2005-06-07)", [[1990]]),
        ("Mar 2020 - accessed May 2021", [[2020, 3]]),
        ("December 2020 - January 2021", [[2020, 12], [2021, 1]]),
        ("1990-[1995]", [[1990], [1995]]),
    ],
)
def test_a_second_date_is_a_ranges_end_or_else_left_out(text, expected, stored):
    assert parse_date(text, stored=stored) == {"date-parts": expected}


def test_a_field_with_hyphens_may_have_day_and_month_in_either_order():
    assert parse_date("03-04-2016", stored=True) == {"date-parts": [[2016]]}
