import gzip

import pytest

import ecrf
from tests.document.test_warc import record
from tests.service.v1.uploading import ROOT, read_lines, run_command, upload

PATHS = sorted(path.relative_to(ROOT) for path in ROOT.glob("examples/crawl/*/*.html"))
PAGES = upload(*PATHS)


def list_sources(answer):
    return sorted(offer["source"] for product in answer["products"] for offer in product["offers"])


def test_the_products_are_the_lines_of_the_command(client, library):
    lines = run_command("catalogue", "examples/crawl", "--lexicon", "camera", "-f", "jsonl")
    answer = client.post("/v1/catalogue", files=PAGES, data={"lexicon": "camera"}).json()
    assert answer == {"products": read_lines(lines), "skipped": [], "errors": [], "warnings": []}
    assert list(library.products()) == []


def test_a_format_gives_the_file_that_write_makes(client, monkeypatch, tmp_path):
    monkeypatch.chdir(ROOT)
    ecrf.write(ecrf.catalogue(PATHS), tmp_path / "products.csv")
    assert client.post("/v1/catalogue?format=csv", files=PAGES).content == (tmp_path / "products.csv").read_bytes()


def test_pages_may_be_packed_archived_or_named_alike(client):
    first, second, third, _ = (content for _, (_, content) in PAGES)
    files = [("1.html.gz", gzip.compress(first)), ("1.html.gz", gzip.compress(second)), ("a.warc", record("a", third))]
    answer = client.post("/v1/catalogue", files=[("files", file) for file in files]).json()
    assert list_sources(answer) == ["1 (2).html.gz", "1.html.gz", "http://shop.invalid/a"]


@pytest.mark.parametrize("bad", [("a.html.gz", b"\x1f\x8b torn"), ("a.css", b"p {color: red}"), ("a.txt", b"Kettle")])
def test_a_bad_file_is_one_error(client, bad):
    answer = client.post("/v1/catalogue", files=[("files", bad), *PAGES]).json()
    assert list_sources(answer) == list(map(str, PATHS))
    assert ([error.partition(":")[0] for error in answer["errors"]], answer["warnings"]) == ([bad[0]], [])
    assert client.post("/v1/catalogue", files=[("files", bad)]).status_code == 400
    assert client.post("/v1/catalogue?format=csv", files=[("files", bad), *PAGES]).status_code == 400


def test_a_saved_page_joins_the_library_and_replaces_its_earlier_self(client, library, make_client):
    client.post("/v1/catalogue", files=PAGES, data={"save": "true"})
    name, content = PAGES[0][1]
    cheaper = [("files", (name, content.replace(b"29.99", b"19.99")))]
    [product] = client.post("/v1/catalogue", files=cheaper, data={"save": "true"}).json()["products"]
    assert [offer["price"] for offer in product["offers"]] == ["19.99", "31.50"]
    assert [offer.price for offer in next(library.products(product["product"])).offers] == ["19.99", "31.50"]
    assert make_client().post("/v1/catalogue", files=PAGES, data={"save": "true"}).status_code == 404


def test_the_paths_of_earlier_offers_are_not_shown(client, library):
    ecrf.catalogue(ROOT / "examples/crawl/homewell", database=library)
    answer = client.post("/v1/catalogue", files=PAGES[:1], data={"save": "true"})
    assert [source.rpartition("/")[2] for source in list_sources(answer.json())] == ["fk-210.html", "1041.html"]
    assert "homewell/" not in answer.text


def test_progress_names_each_stage(client):
    *lines, last = read_lines(
        client.post("/v1/catalogue", files=PAGES, headers={"Accept": "application/x-ndjson"}).content
    )
    assert {line["progress"]["stage"] for line in lines} == {"pages read", "products mined"}
    assert len(last["answer"]["products"]) == 3
