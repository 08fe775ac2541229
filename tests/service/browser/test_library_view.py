"""The Library view, driven in Chromium."""

import io
import json

import pytest
from playwright.sync_api import expect

import ecrf
from tests.database.invented import paper
from tests.service.v1.uploading import ROOT

MARKUP = '<img src=x onerror="document.title=1"> & <script>alert(1)</script>'
TIDES = paper(1, title="Tides of the inner harbour", author=[{"literal": "Harbour Trust"}])
DROP = """([name, text]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], name));
  document.querySelector("#library").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


@pytest.fixture(scope="module")
def served(start_server, tmp_path_factory):
    with ecrf.Database(tmp_path_factory.mktemp("library") / "a.db") as database:
        yield start_server("--db", database.path), database


@pytest.fixture
def library(served):
    """The server's library, emptied."""
    database = served[1]
    if ids := [stored.id for kind in ("paper", "person") for stored in database.objects(kind=kind)]:
        database.remove(*ids)
    return database


@pytest.fixture
def visit(page, served):

    def visit(query=""):
        page.goto(f"{served[0].url}/#/library{query}")
        return page.locator("#library")

    return visit


def store(library, name, *records):
    library.import_file((io.BytesIO(json.dumps(records).encode()), name))
    return library.search(records[0]["title"])[0].id


def titles(view):
    return view.locator(".list .title")


def test_files_and_text_are_added_with_an_account_of_each(page, library, visit):
    view = visit()
    expect(view.get_by_role("heading", name="Your library is empty")).to_be_visible()
    text = "@book{a, title={Eels of the fens}, year=1999}\n@book{b, title={Reeds\n"
    page.evaluate(DROP, ["<b>.bib", text])
    account = view.locator(".adding")
    expect(account).to_contain_text("<b>.bib: 1 entry (new), and 1 error.", timeout=30_000)
    expect(account.get_by_role("listitem")).to_contain_text(["<b>.bib:2: "])
    page.evaluate(DROP, ["copy.bib", text])
    expect(account).to_contain_text("1 entry (already there)")
    page.evaluate(DROP, ["<b>.bib", "@book{a, title={Sluices and drains}}"])
    expect(titles(view)).to_have_text(["Sluices and drains", "Eels of the fens"])
    expect(account).to_contain_text("<b>.bib, no. 2: 1 entry")
    account.get_by_role("button", name="Remove the earlier one").click()
    page.get_by_role("dialog").get_by_role("button", name="Remove").click()
    expect(titles(view)).to_have_text(["Sluices and drains"])
    page.keyboard.press("p")
    page.keyboard.insert_text("Okafor, A. (2011). Tides of the inner harbour. Harbour Studies, 4, 1-9.")
    page.get_by_role("dialog").get_by_role("button", name="Add").click()
    expect(titles(view)).to_have_text(["Tides of the inner harbour", "Sluices and drains"], timeout=30_000)


def test_searching_paging_filtering_and_going_back(page, library, visit):
    id_ = store(library, "a.json", TIDES, *map(paper, range(100, 170)))
    view = visit()
    expect(titles(view)).to_have_count(50)
    view.get_by_role("button", name="Show more").scroll_into_view_if_needed()
    expect(titles(view)).to_have_count(71)
    page.keyboard.type("/inner harb")
    expect(titles(view)).to_have_text([TIDES["title"]])
    expect(page).to_have_url(f"{page.url.partition('?')[0]}?q=inner+harb")
    for key in "ArrowDown", "Enter":
        page.keyboard.press(key)
    expect(view.get_by_role("heading", name=TIDES["title"])).to_be_visible()
    assert page.url.endswith(f"id={id_}")
    with page.expect_download() as saved:
        view.get_by_role("button", name="Export", exact=True).click()
        view.get_by_role("menuitem", name="RIS").click()
    assert saved.value.path().read_text("utf-8").count("TY  - ") == 1
    page.go_back()
    expect(view.get_by_role("article")).to_be_hidden()
    page.go_back()
    expect(view.get_by_role("searchbox")).to_have_value("")
    expect(view.locator(".total")).to_have_text("71 works")
    years = view.get_by_label("Years")
    for value, shown in ("1950-1951", "3 works"), ("1066", "Nothing found"), ("10", "Give years such as"):
        years.fill(value)
        years.press("Enter")
        expect(view).to_contain_text(shown)


def test_a_slow_search_does_not_overwrite_a_later_one(page, library, visit):
    store(library, "a.json", TIDES, paper(2, title="Counting moths"))
    view, held = visit(), []
    expect(titles(view)).to_have_count(2)
    page.route("**/objects?q=tides*", lambda route: held.append(route))
    with page.expect_request("**/objects?q=tides*"):
        view.get_by_role("searchbox").fill("tides")
    with page.expect_event("requestfailed"):
        view.get_by_role("searchbox").fill("moths")
    expect(titles(view)).to_have_text(["Counting moths"])


def test_editing_in_place_and_restoring(page, library, visit):
    id_ = store(library, "a.json", TIDES)
    store(library, "b.json", TIDES | {"container-title": "Harbour Letters"})
    view = visit(f"?id={id_}")
    venue, date = (view.locator(f"[data-key={key}]") for key in ("container-title", "issued"))
    expect(venue.locator(".rival")).to_contain_text("Harbour Letters")
    expect(venue.get_by_role("img", name="from a.json, entry 1")).to_be_visible()
    view.get_by_label("Edit Date").click()
    date.get_by_role("textbox").fill("soon")
    page.keyboard.press("Enter")
    expect(date.get_by_role("alert")).to_contain_text("give a date such as")
    view.get_by_label("Edit Authors").click()
    page.keyboard.type("; Lind, Bo\n")
    expect(view.get_by_label("Edit Authors")).to_be_focused()
    assert library.get(id_).record["author"] == [{"literal": "Harbour Trust"}, {"family": "Lind", "given": "Bo"}]
    expect(date.get_by_role("textbox")).to_have_value("soon")
    view.get_by_label("Restore the sources' Authors").click()
    expect(view.get_by_text("edited")).to_have_count(0)
    view.get_by_role("button", name="Add a field").click()
    page.keyboard.type("note\nRead twice")
    page.route("**/objects/*", lambda route: route.abort(), times=1)
    page.keyboard.press("Enter")
    expect(view).to_contain_text("The server does not answer")
    page.keyboard.press("Enter")
    expect(view.locator("[data-key=note]")).to_contain_text("Read twice")
    assert library.get(id_).edits == {"note": "Read twice"}


def test_splitting_and_removing_by_keyboard(page, library, visit):
    id_ = store(library, "a.json", TIDES, TIDES | {"note": "second"})
    view = visit(f"?id={id_}")
    view.get_by_label("Split off entry 1").click()
    page.get_by_role("dialog").get_by_role("button", name="Split off").click()
    expect(view.get_by_role("link", name="a record of its own")).to_be_visible()
    expect(titles(view)).to_have_count(2)
    for key in "Delete", "Escape", "Delete":
        page.keyboard.press(key)
        expect(page.locator("dialog")).to_have_count(int(key == "Delete"))
    page.get_by_role("dialog").get_by_role("button", name="Remove").dblclick()
    expect(titles(view)).to_have_count(1)
    expect(view.locator(".list a")).to_be_focused()
    assert [stored.id for stored in library] == [id_]


def test_several_records_are_selected_exported_and_removed(page, library, visit):
    store(library, "a.json", *map(paper, range(1, 6)))
    view = visit()
    bar, ticks = view.get_by_role("group", name="Selected records"), view.get_by_role("checkbox")
    ticks.first.click()
    ticks.nth(2).click(modifiers=["Shift"])
    page.keyboard.press("x")
    expect(bar).to_contain_text("2 selected")
    view.get_by_role("searchbox").fill(paper(1)["title"])
    expect(ticks).to_have_count(1)
    for key in "ArrowDown", "x":
        page.keyboard.press(key)
    with page.expect_download() as saved:
        bar.get_by_role("button", name="Export these").click()
        view.get_by_role("menuitem", name="RIS").click()
    assert saved.value.path().read_text("utf-8").count("TY  - ") == 3
    page.keyboard.press("Delete")
    page.get_by_role("dialog", name="Remove 3 records?").get_by_role("button", name="Remove").click()
    expect(bar).to_be_hidden()
    assert [stored.record["title"] for stored in library] == [paper(2)["title"], paper(3)["title"]]


def test_a_change_elsewhere_shows_and_stops_a_removal_or_split_that_did_not_see_it(page, library, visit):
    id_ = store(library, "a.json", TIDES, TIDES | {"note": "second"}, TIDES | {"note": "third"})
    view = visit(f"?id={id_}")
    record, dialog = view.get_by_role("article"), page.get_by_role("dialog")
    record.get_by_label("Split off entry 2").click()
    parted = library.split(id_, [2])
    dialog.get_by_role("button", name="Split off").click()
    expect(record).to_contain_text("nothing was split off")
    expect(record).to_contain_text("Made from 2 entries")
    record.get_by_role("button", name="Remove").click()
    library.merge(id_, parted)
    dialog.get_by_role("button", name="Remove").click()
    expect(record).to_contain_text("nothing was removed")
    expect(record).to_contain_text("Made from 3 entries")
    store(library, "b.json", paper(2))
    page.evaluate("dispatchEvent(new Event('focus'))")
    expect(titles(view)).to_have_count(2)
    expect(view.get_by_role("combobox", name="Source")).to_contain_text("b.json (1)")


def test_a_large_library_of_an_older_format_is_indexed_only_on_request(page, library, visit):
    store(library, "a.json", TIDES)
    large_and_old, asked = {"needs_index": True, "has_older_format": True}, []
    page.route("**/overview*", lambda route: route.fulfill(json=route.fetch().json() | large_and_old))
    page.on("request", lambda request: asked.append(request.url.rpartition("/")[2]))
    view = visit("?q=tides")
    expect(titles(view)).to_have_count(1)
    view.get_by_role("button", name="Index it").click()
    expect(page.get_by_role("dialog")).to_contain_text("ecrf 0.1 cannot open that")
    assert "index" not in asked
    with page.expect_response("**/index"):
        page.unroute_all(behavior="wait")
        page.get_by_role("dialog").get_by_role("button", name="Update and index").click()


def test_links_lead_to_cited_works_and_people_in_a_narrow_window(page, library, visit):
    library.ingest("citation", ROOT / "examples/paper.pdf")
    page.set_viewport_size({"width": 400, "height": 700})
    view = visit("?kind=person&q=solvang")
    titles(view).click()
    for link, heading in ("Reading Harbour", "Cites (5)"), ("mathematical theory", "Cited by (1)"):
        view.get_by_role("article").get_by_role("link", name=link).click()
        expect(view.get_by_role("heading", name=heading)).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 400
    page.keyboard.press("Escape")
    expect(view.locator(".list a")).to_be_focused()


def test_markup_stays_text_and_other_views_changes_show(page, library, visit):
    id_ = store(library, f"{MARKUP.replace('/', '')}.json", TIDES)
    view = visit(f"?id={id_}")
    expect(titles(view)).to_have_text([TIDES["title"]])
    page.get_by_role("link", name="Duplicates", exact=True).click()
    library.set(id_, title=MARKUP, publisher=MARKUP, url="javascript:alert(1)", **{"custom.<i>": MARKUP})
    page.go_back()
    expect(titles(view)).to_have_text([MARKUP])
    expect(view.get_by_role("heading", name=MARKUP)).to_be_visible()
    expect(view.locator("img, script, i, a[href^=javascript]")).to_have_count(0)
    visit("?id=99999")
    expect(view.get_by_role("article")).to_contain_text("There is no object 99999")
