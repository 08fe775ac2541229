import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

import ecrf
from tests.database.invented import paper

SEARCHES = sorted((Path(__file__).parents[3] / "examples" / "search").iterdir())
MARKUP = "<img src=x onerror=alert(1)>"
ABSTRACT = " ".join(paper(number)["title"] for number in range(40, 60))


def make_rivals(number, **more):
    """Return two works, and a third record that is in doubt with each."""
    return [
        paper(number, page="101-109", DOI=f"10.1234/a{number}", **more),
        paper(number, page="310-318", DOI=f"10.1234/b{number}", **more),
        paper(number, page=None, volume=None, **more),
    ]


@pytest.fixture(scope="module")
def served(start_server, tmp_path_factory):
    path = tmp_path_factory.mktemp("duplicates") / "library.db"
    with ecrf.Database(path) as database:
        yield start_server("--db", path), database


@pytest.fixture
def db(served):
    """The server's library, emptied."""
    database = served[1]
    if len(database):
        database.remove(*(each.id for each in database))
    with database._store.write_transaction() as connection:
        connection.execute("DROP TABLE IF EXISTS decisions")
    return database


@pytest.fixture
def show(page, served, db, tmp_path):
    """Imports records, and opens the view."""

    def show(records=(), query=""):
        if records:
            (tmp_path / "search.json").write_text(json.dumps(records))
            db.import_file(tmp_path / "search.json")
        page.goto(f"{served[0].url}/#/duplicates{query}")
        expect(page.locator("#duplicates aside")).to_contain_text(f"Records identified{len(records)}")

    return show


def expect_pair(page, *ids):
    expect(page.locator(".stage[aria-busy=false] article")).to_have_attribute("data-ids", " ".join(map(str, ids)))


def list_pairs(db):
    return [(first.id, second.id) for first, second, _ in db.review()]


def test_a_search_is_imported_settled_counted_and_exported(page, show, db):
    show()
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Choose files").click()
    chooser.value.set_files(SEARCHES)
    expect(page.locator("#duplicates")).to_contain_text("Pair 1 of 2")
    page.keyboard.type("mc")  # The merge settles the other doubt too, and the copy waits for it.
    expect(page.get_by_role("heading", name="No pair is in doubt")).to_be_visible()
    expect(page.locator("#duplicates aside")).to_contain_text("pairs still in doubt0")
    expect(page.locator("#duplicates aside")).to_contain_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()").splitlines() == [
        *("Records identified (n = 10)", "  embase.ris (n = 4)", "  pubmed.nbib (n = 3)", "  scopus.csv (n = 3)"),
        *("Duplicates removed (n = 4)", "  automatically (n = 3)", "  by a person (n = 1)"),
        *("Records left to screen (n = 6)", "  pairs still in doubt (n = 0)"),
    ]
    db.add(ecrf.Result(kind="citation", text="Peat", spans=(), record=paper(9), confidence=0.9, source="list.txt"))
    page.get_by_role("button", name="Export").click()
    with page.expect_download() as download:
        page.get_by_role("menuitem", name="RIS").click()
    assert Path(download.value.path()).read_text("utf-8").count("TY  - ") == 6


def test_namesakes_are_numbered_and_a_list_of_references_is_said_not_to_count(page, show):
    show()
    reference = b"Okafor, A. (2011). Tides of the inner harbour. Harbour Studies, 4, 1-9."
    files = [*(("export.json", json.dumps([paper(number)]).encode()) for number in (1, 2)), ("list.txt", reference)]
    page.locator(".lists input").set_input_files([{"name": n, "mimeType": "", "buffer": b} for n, b in files])
    expect(page.locator(".review .message")).to_contain_text("Read 2 records from 2 exports.", timeout=30_000)
    expect(page.locator(".review .message li")).to_contain_text(["list.txt is no export"])
    expect(page.locator("#duplicates aside")).to_contain_text("export.json1export.json, no. 21")


def test_answers_are_undone_in_turn_after_a_reload(page, show, db):
    show([*make_rivals(1), *make_rivals(2)])
    before, pairs = list(db), list_pairs(db)
    expect_pair(page, *pairs[0])
    page.keyboard.press("k")
    expect(page.locator(".history")).to_contain_text("to merge by themselves")
    expect(page.locator(".answers")).to_contain_text("Pair 1 of 2")
    expect_pair(page, *(second := list_pairs(db)[0]))
    page.keyboard.press("m")
    expect(page.locator(".history")).to_contain_text("Merged")
    page.reload()
    expect(page.locator(".history")).to_contain_text("Merged")
    for pair in second, pairs[0]:
        page.keyboard.press("u")
        expect_pair(page, *pair)
        expect(page.locator("#announcements")).to_contain_text(f"#{pair[0]} and #{pair[1]}")
    assert (list(db), list_pairs(db)) == (before, pairs)


def test_a_double_click_or_a_held_key_answers_once(page, show, db):
    show([record for number in (1, 2, 3) for record in make_rivals(number)])
    expect(page.locator(".answers")).to_contain_text("Pair 1 of 6")
    page.get_by_role("button", name="Merge", exact=True).dblclick(delay=100)
    for key in ("Enter", "k"):
        expect(page.locator(".stage")).to_have_attribute("aria-busy", "false")
        for _ in range(4):
            page.keyboard.down(key)
        page.keyboard.up(key)
    expect(page.locator(".history")).to_contain_text("apart")
    assert [each.action for each in db.decisions()] == ["keep apart", "merge", "merge"]


def test_skipping_goes_round_and_changes_nothing(page, show, db):
    show(make_rivals(1))
    first, second = list_pairs(db)
    expect_pair(page, *first)
    for key, pair in ("s", second), ("s", first), ("ArrowLeft", second):
        page.keyboard.press(key)
        expect_pair(page, *pair)
    assert db.decisions() == []


def test_a_pair_that_has_changed_is_shown_again_and_not_merged(page, show, db):
    show(make_rivals(1))
    expect_pair(page, *(pair := list_pairs(db)[0]))
    db.set(pair[0], volume="Changed elsewhere")
    page.keyboard.press("m")
    expect(page.get_by_role("alert")).to_contain_text("changed since they were shown")
    expect(page.locator("#duplicates article")).to_contain_text("Changed elsewhere")
    assert len(db) == 3


def test_an_answer_that_does_not_arrive_brings_its_pair_back(page, show, db):
    show(make_rivals(1))
    expect_pair(page, *(pair := list_pairs(db)[0]))
    page.route("**/v1/**", lambda route: route.abort())
    page.keyboard.press("m")
    expect(page.get_by_role("alert")).to_contain_text("Your answer was not saved. The server does not answer")
    expect_pair(page, *pair)
    expect(page.locator(".answers")).to_contain_text("Pair 1 of 2")


def test_the_next_pair_needs_no_server_and_an_undo_waits_for_its_answer(page, show, db):
    show([paper(n, **changes) for n in (1, 2) for changes in ({}, {"note": "Lent"})], "?list=merged")
    expect(page.locator(".answers")).to_contain_text("Pair 1 of 2")
    first = page.locator("#duplicates article").get_attribute("data-ids")
    held = []
    page.route("**/split", lambda route: held.append(route))
    with page.expect_request("**/split"):
        page.keyboard.press("k")
    expect(page.locator(".answers")).to_contain_text("Pair 1 of 1")
    page.keyboard.press("u")
    held[0].continue_()
    expect(page.locator(".history")).to_contain_text("Undone: Parted")
    expect_pair(page, first)
    assert (len(db), db.decisions()) == (2, [])


def test_an_automatic_merge_is_parted_or_confirmed(page, show, db):
    records = [paper(1), paper(1, title=paper(1)["title"][:-1], page=None), paper(2), paper(2, note="Lent")]
    show(records, "?list=merged")
    weak, strong = (each.id for each in db)
    expect_pair(page, weak)
    page.get_by_role("button", name="Part").click()
    expect_pair(page, strong)
    page.keyboard.press("m")
    expect(page.get_by_role("heading", name="No merge is left")).to_be_visible()
    expect(page.locator("#duplicates aside")).to_contain_text("Duplicates removed1automatically1")
    page.keyboard.press("u")
    expect_pair(page, strong)


def test_markup_stays_text_and_folding_keeps_a_late_difference_in_sight(page, show, db):
    show(make_rivals(1))
    pair = list_pairs(db)[0]
    for id_, ending in zip(pair, ("moss", "fern"), strict=True):
        fields = {"title": f"Peat {MARKUP} {ending}", "author": [{"literal": MARKUP}], "note": "Out of the way"}
        db.set(id_, fields, abstract=f"{ABSTRACT} {ending}")
    page.get_by_role("link", name="Parse", exact=True).click()
    page.get_by_role("link", name="Duplicates", exact=True).click()
    article = page.locator("#duplicates article")
    expect(article.locator("[data-key=title]")).to_contain_text(f"Peat {MARKUP} moss")
    expect(article.locator("[data-key=abstract] mark")).to_have_text(["moss", "fern"])
    assert [text for text in (ABSTRACT, "Out of the way") if text in article.inner_text()] == []
    page.keyboard.press("e")
    expect(article).to_contain_text(ABSTRACT)
    expect(article).to_contain_text("Out of the way")
    expect(article.get_by_role("link").first).to_have_attribute("href", f"#/library?id={pair[0]}")
    assert page.locator("#duplicates img").count() == 0
