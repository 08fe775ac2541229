import pytest

from ecrf.text.dates import date_parts, find_access_date, read_date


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
