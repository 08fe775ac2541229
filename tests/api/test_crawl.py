import bz2
import gzip
import io
import os
from pathlib import Path

import pytest

import ecrf
from ecrf.api.crawl import iter_crawl, list_pages, open_pages
from ecrf.api.folders import is_report
from tests.document.test_warc import record

PAGE = "<meta charset=koi8-r><h1>Чайник Oake</h1><dl><dt>Weight<dd>1.2 kg<dt>Power<dd>900 W<dt>Spout<dd>Steel"


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save(name, content=b"<html><p>a"):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content)
    return os.path.normpath(name)


def test_a_folder_is_searched_at_any_depth_by_name_and_by_content():
    wanted = [
        save("crawl/A.HTM"),
        save("crawl/b.html.gz", gzip.compress(b"<p>b")),
        save("crawl/part-1", gzip.compress(record("a"))),
        save("crawl/shop/deep/item.php@id=7"),
        save("crawl/shop/deep/item.warc.gz", b"damaged"),
    ]
    for name in "crawl/A_files/frame.html", "crawl/.cache/a.html", "crawl/shop/logo.png", "crawl/out.csv":
        save(name, b"a")
    for name in "crawl/notes.txt", "crawl/old.zip":
        save(name, b"a")
    with pytest.warns(ecrf.EcrfWarning, match=r"notes\.txt and 1 more: left out"):
        assert list(iter_crawl(["crawl", "./crawl/A.HTM"], ["crawl/out.csv"])) == wanted


def test_a_folder_without_pages_is_a_failure():
    Path("empty").mkdir()
    [found] = iter_crawl("empty")
    assert (found.source, str(found.content)) == (
        "empty",
        "empty: the folder holds no web page or WARC file; check the path",
    )


@pytest.mark.parametrize(
    ("pages", "source"),
    [
        (lambda: PAGE, "page 1"),
        (lambda: [PAGE.encode("koi8-r")], "page 1"),
        (lambda: {"oake": "\ufeff" + PAGE}, "oake"),
        (lambda: iter([("oake", PAGE.encode())]), "oake"),
        (lambda: io.StringIO(PAGE), "page 1"),
        (lambda: [save("a.html.gz", gzip.compress(PAGE.encode()))], "a.html.gz"),
        (lambda: [save("a.html.bz2", bz2.compress(PAGE.encode()))], "a.html.bz2"),
        (
            lambda: save("a.warc", record("a", PAGE.encode("cp1251"), ("Content-Type", "text/html;charset=cp1251"))),
            "http://shop.invalid/a",
        ),
    ],
)
def test_a_page_gives_the_same_however_it_comes(pages, source):
    mined = ecrf.mine(pages())
    assert mined.titles == {source: "Чайник Oake"}
    assert [row.value for row in mined.tuples[source]][-3:] == ["1.2 kg", "900 W", "Steel"]


@pytest.mark.parametrize("pages", [None, [7], {"a": None}, [("a", "b", "c")]])
def test_what_is_no_page_is_refused(pages):
    with pytest.raises(ecrf.EcrfError, match="give paths, or HTML"):
        list_pages(pages)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.html.gz", gzip.compress(PAGE.encode(), mtime=0)[:-20], "damaged or cut short"),
        ("a.warc", b"<p>", "record 1: it is"),
    ],
)
def test_a_damaged_file_is_one_failure(name, content, message):
    [page] = open_pages(save(name, content), remote=False)
    assert message in str(page.content)
    assert str(page.content).count(name) == 1


def test_own_reports_are_no_pages():
    page = save("shop/a.html", PAGE.encode())
    ecrf.write(ecrf.mine(page), "shop/comparison.html")
    ecrf.write(ecrf.catalogue(page), "shop/catalogue.html")
    save("shop/old.htm.gz", gzip.compress(Path("shop/comparison.html").read_bytes()))
    assert list_pages("shop") == list(iter_crawl("shop")) == [page]
    with pytest.warns(ecrf.EcrfWarning, match="ecrf wrote it"):
        assert list(ecrf.mine(sorted(Path("shop").iterdir()), lexicon="general").tuples) == [page]
    released = (
        b'<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n<meta name="viewport" content="a">\n'
        b"<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'sha256-AAAA'\">"
    )
    assert is_report(save("released.html", released))


class Pipe(io.BytesIO):
    def seekable(self):
        return False


@pytest.mark.parametrize("stream", [io.BytesIO, Pipe])
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("shop/a.html", PAGE.encode("koi8-r")),
        ("a.html.gz", gzip.compress(PAGE.encode("koi8-r"))),
        ("a.html.gz", gzip.compress(PAGE.encode(), mtime=0)[:-20]),
        ("part-1", gzip.compress(record("a", PAGE.encode("koi8-r"))) + gzip.compress(record("b"))),
        ("a.warc", b"<p>"),
    ],
    ids=["page", "packed", "cut short", "WARC", "damaged WARC"],
)
@pytest.mark.filterwarnings("ignore::ecrf.EcrfWarning")
def test_a_named_stream_gives_what_its_file_gives(stream, name, content):
    found = ecrf.catalogue((stream(content), name))
    assert found.products or found.failures
    assert found == ecrf.catalogue(save(name, content))


def test_a_products_folder_gives_pages_of_any_name_and_warns_of_those_below():
    wanted = [save("kettle/a.html"), save("kettle/item.php@id=7")]
    for name in "kettle/a_files/frame.html", "kettle/more/b.html":
        save(name)
    save("kettle/notes.txt", b"a")
    with pytest.warns(ecrf.EcrfWarning, match="^kettle.more: the pages in a subfolder are left out"):
        assert list_pages("kettle") == wanted


def test_an_older_archive_replaces_no_stored_offer_or_feature():
    def store(year, price, power):
        page = f"<h1>Oake KT-200 kettle</h1><p>Price: £{price}<dl><dt>Weight<dd>1.2 kg<dt>Power<dd>{power} W</dl>"
        save("a.warc", record("kettle", page.encode(), date=f"{year}-01-01T00:00:00Z"))
        [product] = ecrf.catalogue("a.warc", database="shops.db")
        return [offer.price for offer in product.offers], {each.name: each.value for each in product.features}["Power"]

    assert store(2021, "29.99", 900) == (["29.99"], "900 W")
    with pytest.warns(ecrf.EcrfWarning, match="kettle: left out, as the database has a later capture"):
        assert store(2020, "19.99", 700) == (["29.99"], "900 W")
    assert store(2022, "39.99", 800) == (["39.99"], "800 W")


def test_a_page_replaces_none_of_another_shop_that_has_its_name():
    for shop, price in ("fenwick", "29.99"), ("homewell", "31.50"), ("www.fenwick", "27.00"):
        page = f'<link rel=canonical href="https://{shop}.example/k"><h1>Oake KT-200 kettle</h1><p>Price: £{price}'
        [product] = ecrf.catalogue([("1.html", page)], database="shops.db")
    assert sorted(offer.price for offer in product.offers) == ["27.00", "31.50"]
