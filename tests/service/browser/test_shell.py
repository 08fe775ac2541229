import pytest
from playwright.sync_api import expect

import ecrf

TOKEN = "a-token-of-some-length"


@pytest.fixture(scope="module")
def server(start_server):
    return start_server("--token", TOKEN)


def test_a_token_in_the_address_is_taken_out_and_kept(page, server):
    page.goto(f"{server.url}/#token={TOKEN}")
    expect(page).to_have_title("Parse – ecrf")
    assert page.url == f"{server.url}/#/parse"
    page.reload()
    expect(page).to_have_title("Parse – ecrf")


def test_a_missing_token_is_asked_for_until_it_is_right(page, server):
    page.goto(server.url)
    for token, hint in ("wrong", "The server printed it"), (TOKEN, "That is not"):
        expect(page.get_by_role("dialog")).to_contain_text(hint)
        page.keyboard.type(f"{token}\n")
    expect(page).to_have_title("Parse – ecrf")


def test_keys_change_the_view_and_list_themselves(page, server):
    page.goto(f"{server.url}/#token={TOKEN}")
    expect(page).to_have_title("Parse – ecrf")
    page.keyboard.press("Alt+2")
    expect(page.get_by_role("link", name="Library", exact=True)).to_have_attribute("aria-current", "page")
    expect(page.locator("#library")).to_contain_text("ecrf serve --db library.db")
    page.keyboard.press("?")
    expect(page.get_by_role("dialog")).to_contain_text("Go to Duplicates")


def test_another_site_in_the_same_browser_can_neither_read_nor_change_the_library(
    browser, server, start_server, tmp_path
):
    """The other site is the first server, on its own port, with its content policy switched off."""
    target = start_server("--db", tmp_path / "library.db")
    attempt = """async (url) => {
      const body = new FormData();
      body.append("files", new File(["@book{a, title = {Peat}, year = 1999}"], "a.bib"));
      await fetch(url, { method: "POST", mode: "no-cors", body }).catch(() => {});
      return fetch(url.replace("files", "stats")).then((answer) => answer.status, (error) => error.name);
    }"""
    with browser.new_context(bypass_csp=True) as context, ecrf.Database(tmp_path / "library.db") as library:
        page = context.new_page()
        page.goto(server.url)
        assert (page.evaluate(attempt, f"{target.url}/v1/library/files"), len(library)) == ("TypeError", 0)
        page.goto(target.url)
        assert (page.evaluate(attempt, f"{target.url}/v1/library/files"), len(library)) == (200, 1)
