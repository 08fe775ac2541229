import json
import multiprocessing
import os
import shutil
from operator import itemgetter
from pathlib import Path

import pytest

from ecrf.api import shop_pages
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


@pytest.fixture
def catalogue():
    for name in "ac":
        shutil.copytree(SHOPS, f"catalogue/{name}")
    Path("catalogue/b").mkdir()
    Path("catalogue/c/lenswick.html").unlink()


@pytest.mark.usefixtures("catalogue")
def test_each_product_has_its_own_tuples_under_shared_attributes(ecrf):
    done = ecrf("mine catalogue --products -j 2")
    folders = [str(Path("catalogue", name)) for name in "ac"]
    stated = itemgetter("source", "feature", "value")
    alone = [(folder, stated(row)) for folder in folders for row in ecrf("mine", folder).rows]
    assert [(row["product"], stated(row)) for row in done.rows] == alone
    named = {(row["feature"], row["attribute"]) for row in done.rows if row["feature"]}
    assert len(named) == len(dict(named))
    assert ecrf("mine catalogue --products") == done
    assert (done.status, len(done.errors)) == (1, 1)
    assert "b: the folder holds no .html file" in done.errors[0]
    assert ecrf("mine catalogue --products -f csv").out.count("product,source,feature") == 1
    assert f"\n\n{folders[1]}\n" in ecrf("mine catalogue --products -f text").out


@pytest.mark.usefixtures("catalogue")
def test_wrong_uses_of_products(ecrf):
    assert ecrf("mine catalogue --products -o all.html").failed(2, "one product")
    assert ecrf("mine catalogue/a --products").failed(1, "no subfolder")
    assert ecrf("mine absent --products").failed(1, "cannot read absent")


@pytest.mark.skipif(multiprocessing.get_all_start_methods()[0] != "fork", reason="workers must inherit the patch")
@pytest.mark.usefixtures("catalogue")
def test_a_page_that_kills_its_reader_costs_only_itself(ecrf, monkeypatch):
    read = shop_pages.read_page
    monkeypatch.setattr(
        shop_pages, "read_page", lambda file, source: os._exit(1) if "lens" in source else read(file, source=source)
    )
    for line, sources in ("mine catalogue/a", 2), ("mine catalogue --products", 4), ("catalogue catalogue", 4):
        done = ecrf(line)
        found = {offer["source"] for row in done.rows for offer in row.get("offers", [row])}
        assert (done.status, len(found)) == (1, sources)
        assert "lenswick.html: the process that read it crashed" in done.errors[0]
