import csv
import io

import pytest

import ecrf
from ecrf.formats.writers.csv import render_records


def rows(text):
    return list(csv.DictReader(io.StringIO(text, newline="")))


def test_a_record(article):
    [row] = rows("".join(render_records([article | {"title": 'A "b", c\nd', "PMID": "1", "medium": "Web"}])))
    assert {column: cell for column, cell in row.items() if cell} == {
        "id": "vanderberg1999",
        "type": "article-journal",
        "author": "van der Berg, Zoë; King, M. L., Jr.; Food and Drug Administration",
        "title": 'A "b", c d',
        "container-title": "Nature",
        "year": "1999",
        "issued": "1999-04-25",
        "volume": "12",
        "issue": "3",
        "page": "45-67",
        "DOI": "10.1000/a_b",
        "URL": article["URL"],
        "arxiv": "1706.03762",
        "extra": "PMID: 1; medium: Web",
    }


def test_results_add_where_they_came_from(result, written):
    [row] = rows(written(result, "csv"))
    assert list(row.items())[-3:] == [("confidence", "0.5"), ("source", "in.txt"), ("text", result.text)]


@pytest.mark.parametrize("formula", ["=1+1", "+1", "-1+1", "@SUM(A1)", "\t=1", "\r\n =1", "＝1"])
def test_no_cell_is_a_formula(titled, written, formula):
    [row] = rows(written(titled(formula), "csv"))
    assert row["title"] == row["text"] == row["source"] == "'" + formula.strip()


def test_only_a_file_starts_with_the_mark_that_excel_needs(tmp_path, result, written):
    ecrf.write(result, tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_bytes().startswith(b"\xef\xbb\xbfid,")
    assert written(result, "csv").startswith("id,")
