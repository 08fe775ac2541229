"""The programs in examples/ do what they say."""

import runpy
import shutil
from pathlib import Path

import pytest
from pybtex.database import parse_file

import ecrf

EXAMPLES = Path(__file__).resolve().parents[1] / "examples"


def test_pandas():
    pd = pytest.importorskip("pandas")
    readings = runpy.run_path(str(EXAMPLES / "with_pandas.py"), run_name="__main__")["readings"]
    assert readings.loc["week 3", ["first_author", "year"]].tolist() == ["Chaudhuri", 1999]
    assert readings["title"].isna().tolist() == [False, True, False]
    # A column may also be given with its gaps.
    for dtype in object, "string":
        column = pd.Series([None, readings["reference"].iloc[0]], dtype=dtype)
        with pytest.warns(ecrf.EcrfWarning, match="^text 1: expected text"):
            titles = [result.record.get("title") for result in ecrf.load("citation").extract_many(column)]
        assert titles == [None, "Literate programming"]


def test_moving_from_sklearn_crfsuite(tmp_path):
    moved = runpy.run_path(str(EXAMPLES / "from_sklearn_crfsuite.py"))
    assert moved["labels"] == ["name", "-", "-", "place"]
    shared = ("algorithm", "c1", "c2", "max_iterations", "all_possible_transitions")
    old = pytest.importorskip("sklearn_crfsuite").CRF(**{name: getattr(moved["crf"], name) for name in shared})
    old.fit(moved["X"], moved["y"])
    assert old.predict_marginals_single(moved["new"]) == [pytest.approx(each, abs=0.01) for each in moved["marginals"]]


def test_pdfs_to_bibtex(tmp_path):
    for name in "a.pdf", "copy of a.pdf":
        shutil.copy(EXAMPLES / "paper.pdf", tmp_path / name)
    (tmp_path / "broken.pdf").write_text("%PDF-")
    build_library = runpy.run_path(str(EXAMPLES / "pdfs_to_bibtex.py"))["build_library"]
    with pytest.warns(ecrf.EcrfWarning, match=r"broken\.pdf"):
        assert build_library(tmp_path, tmp_path / "library.bib") == 6
    titles = [entry.fields["title"] for entry in parse_file(tmp_path / "library.bib").entries.values()]
    assert len(titles) == 6
    assert "Harbour Tide Ledgers" in titles[0].replace("{", "").replace("}", "")


def test_typed_records(capsys):
    program = runpy.run_path(str(EXAMPLES / "typed_records.py"), run_name="__main__")
    assert capsys.readouterr().out == "Knuth 1984\n"
    assert program["list_addresses"](str(EXAMPLES / "paper.pdf"))[0].count("@") == 1
