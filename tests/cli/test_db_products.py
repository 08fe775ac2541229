import io
import shutil
from pathlib import Path

import pytest

from ecrf import catalogue, write

CRAWL = Path(__file__).parents[2] / "examples" / "crawl"


@pytest.fixture(autouse=True)
def crawl(folder):
    shutil.copytree(CRAWL, "crawl")


def sources(outcome):
    return {row["product"]: [Path(offer["source"]).stem for offer in row["offers"]] for row in outcome.rows}


def written(products, format):
    stream = io.StringIO()
    write(products, stream, format=format)
    return stream.getvalue()


def test_an_export_is_what_the_catalogue_wrote_and_needs_no_page(ecrf):
    in_memory = catalogue("crawl")
    assert ecrf("catalogue crawl --db shop.db").out == written(in_memory, "jsonl")
    shutil.rmtree("crawl")
    for format in ("jsonl", "csv", "html"):
        assert ecrf(f"db export shop.db -f {format}").out == written(in_memory, format)


def test_two_crawls_are_searched_and_corrected(ecrf):
    assert sources(ecrf("catalogue crawl/brightmart --db shop.db")) == {1: ["fk-210"], 2: ["fk-220"]}
    both = ecrf("catalogue crawl/homewell --db shop.db")
    assert sources(both) == {1: ["fk-210", "1041"], 3: ["1187"]}
    whole = ecrf("db export shop.db")
    assert ecrf("catalogue crawl --db shop.db").out == whole.out
    assert ecrf("db search shop.db --kind product fk220 -n 1").rows == whole.rows[1:2]
    [pair] = ecrf("db review shop.db 1 2").rows
    assert any(reason["field"] == "model" and reason["weight"] < 0 for reason in pair["reasons"])

    for decision in ("merge shop.db 1 2", "split shop.db 1 2"):
        assert (ecrf(f"db {decision}").status, ecrf("db undo shop.db").status) == (0, 0)
        assert ecrf("db export shop.db").out == whole.out
    assert ecrf("db merge shop.db 1 2").out == "1\n"
    assert list(sources(ecrf("db export shop.db"))) == [1, 3]
    assert ecrf("db split shop.db 1 2").out == "2\n"
    assert ecrf("db export shop.db").out == whole.out
    assert ecrf("db set shop.db 1 name=Kettle").out.endswith('and is now "Kettle".\n')
    assert ecrf("db remove shop.db --source crawl/brightmart").out == "Removed 1 object and 2 mentions.\n"
    assert ecrf("db export shop.db --where name=kettle").rows[0]["record"]["name"] == "Kettle"
    assert ecrf("db stats shop.db").rows[0]["mentions"] == 2


def test_what_does_not_suit_products_is_refused(ecrf):
    ecrf("catalogue crawl/brightmart --db shop.db")
    assert ecrf("db export shop.db -f bibtex").failed(2, "products cannot be written as bibtex")
    assert ecrf("db set shop.db 1 price=3").failed(2, "cannot be set", "name, brand, mpn")


def test_extracted_offers_are_saved_as_the_same_pages(ecrf):
    saved = ecrf("extract product crawl --db shop.db --save").rows
    assert [row["object"] for row in saved] == [1, 2, 1, 3]
    assert [row["object"] for row in ecrf("extract product crawl --db shop.db").rows] == [1, 2, 1, 3]
    whole = ecrf("catalogue crawl --db shop.db").out
    assert whole == written(catalogue("crawl"), "jsonl")
    page = Path("crawl/homewell/1041.html")
    page.write_text(page.read_text("utf-8").replace("31.50", "28.75"), "utf-8")
    ecrf("extract product crawl --db shop.db --save -o offers.jsonl")
    assert ecrf("db export shop.db").out == whole.replace("31.50", "28.75")
    assert ecrf("extract product offers.jsonl --db shop.db --save").failed(1, "corrected offers cannot be saved")
    assert ecrf("train product offers.jsonl --base product --db shop.db -o a.ecrf").failed(1, "gives no evidence")


def test_corrections_take_the_kind_and_check_it(ecrf):
    ecrf("catalogue --db a.db", str(Path(__file__).resolve().parents[2] / "examples" / "crawl"))
    for line in "merge a.db 1 2", "split a.db 1 2", "set a.db 1 brand=Oake":
        assert ecrf(f"db {line} --kind paper").failed(1, "object 1 is of the kind product, not paper")
        assert ecrf(f"db {line} --kind product").status == 0
