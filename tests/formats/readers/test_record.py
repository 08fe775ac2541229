import pytest

import ecrf

LIBRARIES = {
    "bibtex": "@article{{a, title = {{Walls}}, year = {{{date}}}, doi = {{{doi}}}}}",
    "ris": "TY  - JOUR\nTI  - Walls\nPY  - {date}\nDO  - {doi}\nER  -",
    "csv": 'title,date,doi\nWalls,"{date}","{doi}"',
    "csl": '[{{"title": "Walls", "issued": {{"raw": "{date}"}}, "DOI": "{doi}"}}]',
}


@pytest.mark.parametrize(
    ("date", "doi", "issued"),
    [
        ("3. Oktober 1990", "doi:10.5555/ab(90)12", {"date-parts": [[1990, 10, 3]]}),
        ("3 mars 1999", "https://doi.org/10.5555/ab%2890%2912", {"date-parts": [[1999, 3, 3]]}),
        ("26-30 August 2019", "10.5555%2Fab(90)12", {"date-parts": [[2019, 8, 26], [2019, 8, 30]]}),
        ("2 Feburary 2015", "DOI: 10.5555/ab(90)12.", {"date-parts": [[2015, 2, 2]]}),
        ("1990, Spring", "doi: 10.5555/ ab(90)12", {"date-parts": [[1990]], "season": 1}),
        ("2019-03", "http://dx.doi.org/10.5555/ab(90)12", {"date-parts": [[2019, 3]]}),
        ("03/04/2020", "10.5555/ab(90)12", {"date-parts": [[2020]]}),
    ],
)
def test_every_format_and_a_printed_reference_give_the_same_date_and_doi(read, date, doi, issued):
    records = {format: read(text.format(date=date, doi=doi)).records[0] for format, text in LIBRARIES.items()}
    printed = f"Walsh, A. ({date}). Walls of the north. Food History, 3(1), 1-20. {doi}"
    records["printed"] = ecrf.load("citation").extract(printed).record
    values = {format: (record["issued"], record["DOI"]) for format, record in records.items()}
    assert values == dict.fromkeys(records, (issued, "10.5555/ab(90)12"))


@pytest.mark.parametrize(
    ("lines", "values"),
    [
        ("PY  - [1903] 2007", {"issued": {"date-parts": [[2007]]}, "original-date": {"date-parts": [[1903]]}}),
        ("DA  - 1903/2007", {"issued": {"date-parts": [[1903], [2007]]}}),
        ("PY  - 1990\nDA  - 3. Okt.", {"issued": {"date-parts": [[1990, 10, 3]]}}),
        ("PY  - 1990-1991\nDA  - Dec", {"issued": {"date-parts": [[1990, 12], [1991]]}}),
        ("DO  - 10.5555/ab [doi]", {"DOI": "10.5555/ab"}),
        ("DO  - https://doi-org.proxy.example/10.5555/ab", {"DOI": "10.5555/ab"}),
        ("DO  - 10.5555/ab 10.5555/cd", {"DOI": "10.5555/ab", "custom": {"DO": "10.5555/ab 10.5555/cd"}}),
        ("DO  - see 10.5555/ab", {"DOI": "10.5555/ab", "custom": {"DO": "see 10.5555/ab"}}),
        ("UR  - https://doi.org/10.5555/ab", {"DOI": "10.5555/ab", "URL": "https://doi.org/10.5555/ab"}),
        ("UR  - https://example.org/10.5555/ab/full", {"URL": "https://example.org/10.5555/ab/full"}),
        ("SN  - ISBN 0-306-40615-2", {"ISBN": "0-306-40615-2"}),
        ("VL  - abs/2103.09876", {"volume": "abs/2103.09876", "custom": {"arxiv": "2103.09876"}}),
        ("JF  - arXiv 2103.09876v2", {"container-title": "arXiv 2103.09876v2", "custom": {"arxiv": "2103.09876"}}),
    ],
)
def test_dates_and_identifiers_in_fields(read, lines, values):
    assert read(f"TY  - JOUR\n{lines}\nER  -").records == [{"type": "article-journal"} | values]


@pytest.mark.parametrize(
    ("eprint", "arxiv"),
    [("2103.09876v2", "2103.09876"), ("arXiv: 2103.09876 [cs]", "2103.09876"), ("cs.CL/0101987v1", "cs.CL/0101987")],
)
def test_an_eprint_that_is_an_arxiv_id(read, eprint, arxiv):
    assert read(f"@misc{{a, eprint = {{{eprint}}}}}").records == [{"type": "article", "custom": {"arxiv": arxiv}}]
