import json
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect

import ecrf
from ecrf.api.models import read_examples

EXAMPLES = Path(__file__).parents[3] / "examples"
ARTICLE = "Oake, C. (1999). Peat and its uses. Journal of Fenland Studies, 12(3), 45-67."
BOOK = "Fenn, R. (2004). Draining the Levels. Ely: Fen Press."
DASHED = "———. (2006). Sluices and gates. Ely: Fen Press."
SERIES = [
    f"{name}, A. ({year}). {title}. Harbour Circulars, {number}. Northwick."
    for year, (name, title, number) in enumerate(
        [("Reed", "Buoys of the channel", 4), ("Hale", "Mud and silt", 9), ("Marsh", "Lights at sea", 11)], 1931
    )
]
MARKUP = "<img src=x onerror=alert(1)><script>alert(2)</script>"


@pytest.fixture(scope="module")
def database(tmp_path_factory):
    return tmp_path_factory.mktemp("parse") / "library.db"


@pytest.fixture(scope="module")
def server(start_server, database):
    return start_server("--db", database)


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def click(page, name, role="button"):
    page.get_by_role(role, name=name).first.click()


def paste(page, *lines, server=None):
    if server:
        page.goto(server.url)
    page.get_by_label("Text to parse").fill("\n".join(lines))
    press(page, "Control+Enter")
    expect(rows(page)).to_be_focused()
    click(page, "Document order")
    press(page, "Home")


def rows(page):
    return page.locator("#parse").get_by_role("listbox")


def fields(page, row, label):
    return page.locator("#parse .row").nth(row).locator(f".now [data-label={label}]")


def value(page, key):
    return page.locator(f"#parse .record [data-key={key}]")


def word(page, text):
    return page.locator("#parse .now .word").get_by_text(text, exact=True).first


def download(page, item, menu="Download"):
    click(page, menu)
    with page.expect_download() as downloading:
        click(page, item, "menuitem")
    return downloading.value.path()


@contextmanager
def delay_answers(page):
    """Let no request leave until the block ends, as if its keys were typed faster than the server answers."""
    page.evaluate("""() => {
        const [send, gate] = [fetch, new Promise((resolve) => (window.release = resolve))];
        window.fetch = (...request) => gate.then(() => send(...request));
    }""")
    yield
    page.evaluate("release()")


def test_correcting_by_keyboard_with_undo_and_a_reload(page, server):
    paste(page, ARTICLE, BOOK, server=server)
    press(page, "Space Space Space ArrowRight t")  # The word after the title joins it.
    expect(fields(page, 0, "title")).to_contain_text(["Peat and its uses. Journal"])
    expect(page.locator("#parse .row").first).to_contain_text("Corrected")
    press(page, "Control+z")
    expect(value(page, "title")).to_have_text("Peat and its uses")
    press(page, "Escape ArrowRight e")  # One word, and the model mends the rest of its field.
    expect(fields(page, 0, "editor")).to_have_text(["Oake, C."])
    expect(page.locator("#parse .note")).to_contain_text("also mended “C” from Author to Editor")
    press(page, "Enter Delete")
    expect(page.locator("#parse .counts")).to_have_text("1 reference · 0 doubtful · 1 checked")
    press(page, "Control+z Control+Shift+z Control+z")
    expect(page.locator("#parse .note")).to_have_text("Undid the dropping.")
    page.get_by_role("button", name="New list").click()
    click(page, "2 references · 1 checked")
    expect(rows(page)).to_be_focused()
    page.reload()
    expect(fields(page, 0, "editor")).to_have_text(["Oake, C."])
    expect(page.locator("#parse .row").first).to_contain_text("Confirmed")
    expect(rows(page)).to_be_focused()
    press(page, "Home -")
    expect(fields(page, 0, "author")).to_have_text(["Oake, C."])
    expect(page.locator("#parse .counts")).to_contain_text("0 checked")


def test_correcting_by_mouse_leaves_the_doubtful_row_in_place(page, server):
    paste(page, BOOK, "𝔓eat 🌊 notes, found at the harbour office", ARTICLE, server=server)
    click(page, "Doubtful first")
    word(page, "harbour").hover()
    page.mouse.down()
    word(page, "office").hover()
    page.mouse.up()
    page.locator("#parse .palette").get_by_role("button", name="Institution").click()
    expect(page.locator("#parse .row").first.locator(".marked")).to_have_text(["harbour", " ", "office"])
    word(page, "Draining").dblclick()
    expect(page.locator("#parse .selected.word")).to_have_text(["Draining", "the", "Levels"])
    page.get_by_role("button", name="Drop").dblclick()
    expect(page.locator("#parse .note")).to_contain_text("Dropped")
    press(page, "Home ArrowRight n")
    expect(fields(page, 0, "note").first).to_contain_text("𝔓eat")
    expect(page.locator("#parse .row")).to_have_count(2)


def test_keys_that_outrun_the_server_act_on_what_the_user_saw(page, server):
    paste(page, *SERIES, ARTICLE, BOOK, server=server)
    with delay_answers(page):
        press(page, "Delete Delete ArrowRight Shift+ArrowRight Shift+L = t")  # The last is meant for the dialog.
    expect(page.get_by_role("dialog")).to_be_visible()
    press(page, "Escape")
    expect(page.locator("#parse .now")).to_have_text([SERIES[2], ARTICLE, BOOK])
    expect(fields(page, 0, "location").first).to_have_text("Marsh, A.")
    with delay_answers(page):
        press(page, "End < ArrowRight e Enter")  # The join puts other words where the selected one was.
    expect(page.get_by_role("alert")).to_contain_text("select them again")
    expect(page.locator("#parse .counts")).to_contain_text("2 references")
    press(page, "Home Enter")
    expect(page.locator("#parse .row").first).to_contain_text("Confirmed")
    expect(page.locator("#parse .counts")).to_contain_text("1 checked")
    expect(page.get_by_role("alert")).to_be_visible()


def test_other_scripts_are_selected_as_they_are_read_and_labelled_from_their_keyboards(page, server):
    paste(page, "سالم، أحمد (2015). تاريخ الموانئ. القاهرة: دار النهر.", server=server)
    press(page, "ArrowLeft ArrowLeft")
    expect(page.locator("#parse .selected")).to_have_text(["أحمد"])
    rows(page).dispatch_event("keydown", {"key": "ث", "code": "KeyE"})
    expect(fields(page, 0, "editor")).to_contain_text("أحمد")


def test_the_user_is_told_what_may_be_lost_or_misread(page, server):
    paste(page, ARTICLE, BOOK, server=server)
    press(page, "End =")
    expect(page.get_by_label("Family name", exact=True)).to_be_focused()
    page.keyboard.type("Fenne\n")
    expect(value(page, "author")).to_contain_text("Fenne, R.")
    press(page, "<")
    expect(page.locator("#parse .note")).to_contain_text("was read afresh")
    press(page, "Control+z Home Enter Enter")
    expect(page.locator("#parse .note")).to_contain_text("whole list is checked")
    click(page, "New list")
    paste(page, ARTICLE, BOOK)
    expect(page.locator("#parse .message")).to_contain_text("which has your corrections")
    table = "Иванов И. И. Хлеб и печи".encode("cp1251")
    page.locator("#parse input[type=file]").set_input_files({"name": "a.csv", "mimeType": "text/csv", "buffer": table})
    expect(page.locator("#parse .message li")).to_contain_text(["save it as UTF-8", "the Library view"])
    expect(page.locator("#parse .row", has_text="Хлеб")).to_contain_text("Few fields")


def test_a_message_leaves_the_row_in_hand_in_sight(page, server):
    paste(page, *[BOOK] * 20, server=server)
    press(page, "End")
    click(page, "Learn")
    expect(page.locator("#parse .message")).to_contain_text("nothing to learn")
    expect(page.locator("#parse .row").last).to_be_in_viewport(ratio=0.9)


def test_a_dash_follows_mended_names_splits_and_drops_into_the_download(page, server):
    paste(page, ARTICLE, BOOK, DASHED, server=server)
    press(page, "ArrowDown =")
    dialog = page.get_by_role("dialog")
    dialog.get_by_label("Organisation", exact=True).check()
    dialog.get_by_label("Name of the organisation").fill(MARKUP)
    dialog.get_by_label("Type").select_option("report")
    click(page, "Add an editor")
    page.keyboard.type("Hale\n")
    expect(value(page, "editor")).to_contain_text("Hale")
    press(page, "ArrowDown")
    expect(value(page, "author")).to_have_text(MARKUP)
    records = json.loads(download(page, "CSL-JSON").read_text("utf-8"))
    assert [record["author"] for record in records[1:]] == [[{"literal": MARKUP}]] * 2
    assert (records[1]["type"], records[1]["editor"]) == ("report", [{"family": "Hale"}])
    press(page, "ArrowUp Delete")
    expect(page.locator("#parse .row")).to_have_count(2)
    assert json.loads(download(page, "CSL-JSON").read_text("utf-8"))[1] == records[2]
    press(page, "<")
    expect(page.locator("#parse .row")).to_have_count(1)
    word(page, "2006").click()
    press(page, "/")
    expect(page.locator("#parse .now")).to_have_text([ARTICLE, DASHED])
    press(page, "ArrowDown")
    expect(value(page, "author")).to_have_text("Oake, C.")


def test_files_are_added_named_as_text_and_saved_once(page, server, database):
    page.goto(server.url)
    page.locator("#parse input[type=file]").set_input_files(EXAMPLES / "paper.pdf")
    expect(page.locator("#parse .row")).to_have_count(5)
    contents = {f"{MARKUP}.txt": f"Oake, C. (1999). On {MARKUP} tags. Ely: Fen Press.", "bad.pdf": "%PDF-1.4"}
    drop = """contents => {
        const dataTransfer = new DataTransfer();
        for (const [name, text] of Object.entries(contents)) dataTransfer.items.add(new File([text], name));
        document.querySelector("#parse").dispatchEvent(new DragEvent("drop", { dataTransfer }));
    }"""
    page.evaluate(drop, contents)
    expect(page.get_by_role("alert")).to_contain_text("bad.pdf")
    expect(page.locator("#parse .row[aria-selected=true] .now")).to_contain_text(MARKUP)
    expect(page.locator("#parse .row[aria-selected=true] .source")).to_have_text(f"{MARKUP}.txt")
    expect(page.locator("#parse :is(img, script)")).to_have_count(0)
    for number in 6, 5:
        click(page, "Save to library")
        expect(page.locator("#parse .message")).to_contain_text(f"has {number} records")
        with ecrf.Database(database) as library:
            assert (len(library), len(list(library.citations()))) == (number + 1, 5)
        press(page, "Delete")
        expect(page.locator("#parse .message")).to_contain_text("changed since it was saved")


def test_learning_is_shown_undone_kept_over_a_restart_and_forgotten(page, start_server):
    server = start_server()
    paste(page, *SERIES[:2], BOOK, server=server)
    word(page, "Circulars").dblclick()
    press(page, "g")
    click(page, "Learn")
    expect(page.locator("#parse .message")).to_contain_text("1 of 2 other references changed")
    expect(page.locator("#parse .compared [data-label=genre]")).to_contain_text(["Harbour Circulars"])
    press(page, ",")
    expect(page.locator("#parse .counts")).to_contain_text("2 checked")
    expect(fields(page, 1, "genre")).to_have_count(0)
    press(page, "Control+z Control+z")
    expect(page.get_by_role("button", name="Using")).to_have_count(0)
    expect(fields(page, 1, "genre")).to_have_count(0)
    press(page, "Control+Shift+z")
    corrections = download(page, "what it learnt from", "Using 1 learnt correction")
    assert [example.text for example in read_examples("citation", corrections)] == SERIES[:1]
    answer = page.request.post(f"{server.url}/v1/extract/citation", data={"texts": SERIES[2:]})
    assert "genre" not in answer.json()["results"][0]["record"]

    server.stop()
    click(page, "Document order")
    press(page, "End Space e Enter")
    expect(page.get_by_role("alert")).to_contain_text("does not answer")
    expect(page.locator("#parse .counts")).to_contain_text("1 checked")
    start_server(port=server.port)
    expect(page.locator("#parse .row").last).to_contain_text("Confirmed")
    expect(fields(page, 2, "editor")).to_have_text(["Fenn, R."])
    expect(page.get_by_role("alert")).to_have_count(0)
    page.reload()
    click(page, "New list")
    paste(page, SERIES[2])
    expect(fields(page, 0, "genre")).to_contain_text("Harbour Circulars")
    assert "genre" in ecrf.load(download(page, "Download the model", "Using")).extract(SERIES[2]).record
    click(page, "Using")
    click(page, "Forget", "menuitem")
    click(page, "New list")
    paste(page, SERIES[2])
    expect(fields(page, 0, "author")).to_have_count(1)
    expect(fields(page, 0, "genre")).to_have_count(0)


def test_two_tabs_follow_each_other_and_a_stale_one_makes_a_copy(page, server):
    paste(page, ARTICLE, BOOK, DASHED, server=server)
    other = page.context.new_page()
    other.goto(server.url)
    expect(rows(other)).to_be_focused()
    press(page, "Enter")
    expect(other.locator("#parse .counts")).to_contain_text("1 checked")
    other.evaluate("Object.defineProperty(document, 'hidden', { value: true })")  # It now misses what happens.
    press(page, "Enter")
    click(page, "New list")
    expect(page.locator("#parse .kept")).to_contain_text("2 checked")
    press(other, "End Delete")
    expect(other.locator("#parse .message")).to_contain_text("now has a copy")
    click(other, "New list")
    expect(other.locator("#parse .kept li")).to_contain_text(["2 references · 1 checked", "3 references · 2 checked"])


def test_a_header_is_corrected_in_the_same_editor(page, server):
    page.goto(server.url)
    page.get_by_label("Find").select_option("header")
    page.locator("#parse input[type=file]").set_input_files(EXAMPLES / "paper.pdf")
    word(page, "Conditional").click()
    word(page, "Fields").click(modifiers=["Shift"])
    press(page, "x")
    expect(value(page, "title")).to_have_text("Reading Harbour Tide Ledgers with")
