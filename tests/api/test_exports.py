import csv
import io

import pytest

import ecrf

REFERENCES = [
    'Oake, A. (1963). The cutting of "peat" in the north. Fen Studies, 3(1), 1-20.',
    "Baines T. Mills of the northern rivers. Ouse Rev. 2004;12(2):33-9.",
    "Lind, M. (1999). Counting moths by lamplight. Lund: Natt Press.",
]
LIBRARIES = {
    "csv": "Title,Authors,Year\nThe cutting of peat,Alma Oake,1963\n",
    "csv ": "Saved on 3 May 2024\n\nAutor;Titel;Jahr\nAlma Oake;Torf;1963\n",
    "csv  ": "PT\tAU\tTI\tPY\nJ\tOake, A\tThe cutting of peat\t1963\n",
    "ris": "Record #1 of 1\nProvider: Fen Press\n\nTY  -  JOUR\nTI  -  The cutting of peat\nER  -\n",
    "bibtex": "@string{fen-st = {Fen Studies}}\n@article{a, journal = fen-st}\n",
    "endnote": "%T The cutting of peat\n%0 Journal Article\n%A Oake, Alma\n",
    "csl": '[\n  {"id": "a", "title": "The cutting of peat"}\n]\n',
    "jsonl": '{"title": "The cutting of peat"}\n',
}


def read(text, name):
    return [each.text for each in ecrf.load("citation").extract_file(io.BytesIO(text.encode()), source=name)]


@pytest.mark.parametrize("format", LIBRARIES)
def test_a_library_is_refused_under_any_name_and_when_pasted(format):
    message = rf"this is a library \({format.strip()}\).*`ecrf db import` reads it"
    with pytest.raises(ecrf.InputError, match=message):
        read(LIBRARIES[format], "saved.txt")
    with pytest.raises(ecrf.InputError, match=message):
        list(ecrf.load("citation").extract_text(LIBRARIES[format]))


@pytest.mark.filterwarnings("ignore::ecrf.EcrfWarning")
@pytest.mark.parametrize(("before", "after"), [("Titles, by author\n", ""), ("", "\n@book{lind, title = {Moths}}")])
def test_a_list_that_speaks_of_titles_or_ends_in_an_entry_is_read(before, after):
    assert set(REFERENCES[:2]) <= set(read(before + "\n".join(REFERENCES) + after, "list.txt"))


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize(
    "rows",
    [
        [[each] for each in REFERENCES],
        [["Reference"], *([each] for each in REFERENCES * 30)],
        [["No.", "Reference", "Read"], *([7, each.replace(" the ", "\nthe "), "May 2020"] for each in REFERENCES)],
    ],
)
def test_a_tables_column_of_references_is_read(rows, delimiter):
    table = io.StringIO()
    csv.writer(table, delimiter=delimiter).writerows(rows)
    assert read(table.getvalue(), "list.csv") == REFERENCES * (len(rows) // 3)


def test_a_plain_list_that_is_named_as_a_table_keeps_its_commas_and_semicolons():
    lines = [REFERENCES[1], REFERENCES[1].replace("2004", "2005")]
    assert read("\n".join(lines), "list.csv") == lines
    with pytest.warns(ecrf.EcrfWarning, match="read as plain text"):
        assert read("\n".join(lines := [*REFERENCES, "A;b\tc"]), "list.csv")[:2] == lines[:2]
