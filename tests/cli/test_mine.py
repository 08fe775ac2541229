import json
import shutil
from pathlib import Path

import pytest

from ecrf.cli import run

SHOPS = Path(__file__).resolve().parents[2] / "examples" / "shops"


def test_a_bad_page_is_reported_and_the_others_are_mined(tmp_path, capsys):
    (tmp_path / "empty.html").touch()
    assert run(["mine", str(SHOPS), str(tmp_path / "empty.html"), "--lexicon", "zoom,weight,resolution"]) == 1
    out, err = capsys.readouterr()
    weights = {row["value"] for row in map(json.loads, out.splitlines()) if row["feature"] == "Weight"}
    assert weights == {"245 g", "260 g"}
    assert err.count("the page is empty") == 1


def test_an_earlier_output_survives_if_no_page_can_be_read(tmp_path, capsys):
    (tmp_path / "out.csv").write_text("earlier")
    assert run(["mine", str(tmp_path / "absent.html"), "-o", str(tmp_path / "out.csv")]) == 1
    assert (tmp_path / "out.csv").read_text() == "earlier"
    assert "absent.html" in capsys.readouterr().err


@pytest.mark.parametrize(("output", "message"), [("lenswick.html", "both an input"), ("out.bib", "as bibtex")])
def test_a_wrong_output_is_refused(tmp_path, capsys, output, message):
    shutil.copy(SHOPS / "lenswick.html", tmp_path)
    assert run(["mine", str(tmp_path), "-o", str(tmp_path / output)]) == 2
    assert message in capsys.readouterr().err


def test_a_folder_without_pages_is_refused(tmp_path, capsys):
    assert run(["mine", str(tmp_path)]) == 1
    assert "no .html file" in capsys.readouterr().err
