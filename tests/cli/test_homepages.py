import shutil
from pathlib import Path

import pytest
import vobject

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
SAVES = ("homepage homepage.html", "citation paper.pdf", "citation homepage.html")


@pytest.fixture(autouse=True)
def examples(folder):
    for name in ("homepage.html", "paper.pdf"):
        shutil.copy(EXAMPLES / name, name)


def save(ecrf, what):
    outcome = ecrf(f"extract {what} --db a.db --save")
    assert (outcome.status, outcome.errors) == (0, [])
    return outcome.rows


@pytest.mark.parametrize("saves", [SAVES, SAVES[::-1]])
def test_a_homepage_a_header_and_citations_become_one_linked_set(ecrf, saves):
    rows = {what: save(ecrf, what) for what in saves}
    people = ecrf("db export a.db --kind person").rows
    assert len(people) == 3
    [owner] = ecrf(f"db show a.db {rows[SAVES[0]][0]['object']}").rows
    assert {mention["source"] for mention in owner["mentions"]} == {"homepage.html", "paper.pdf"}
    assert owner["record"]["email"] == ["solvang@northwick.example.org"]
    assert owner["record"]["designation"] == ["Associate Professor"]
    assert len(owner["links"]["wrote"]) == 3
    [paper] = ecrf(f"db show a.db {rows[SAVES[2]][0]['object']}").rows
    assert paper["links"]["authors"][0]["object"] == owner["object"]
    assert len(paper["links"]["authors"]) == 3
    assert len(paper["links"]["cites"]) == len(rows[SAVES[1]])
    for what in saves:
        save(ecrf, what)
    assert ecrf("db export a.db --kind person").rows == people
    assert ecrf("db export a.db --kind person -o people.vcf").status == 0
    cards = vobject.readComponents(Path("people.vcf").read_text("utf-8"))
    assert sorted(card.fn.value for card in cards) == ["Anjali Raghunath", "Marit Solvang", "Tomás Ferreiro"]


def test_a_folder_gives_its_pages_without_what_is_saved_beside_them(ecrf):
    Path("pages/marit_files").mkdir(parents=True)
    for name in ("marit.htm", "marit_files/frame.html"):
        Path("pages", name).write_text(Path("homepage.html").read_text("utf-8"), "utf-16")
    shutil.copy("paper.pdf", "pages")
    outcome = ecrf("extract homepage pages")
    assert [row["record"]["name"] for row in outcome.rows] == [["Marit Solvang"]]
    [warning] = outcome.errors
    assert "paper.pdf: left out" in warning


def test_a_page_is_refused_as_in_mining(ecrf):
    Path("app.html").write_text("<script>start()</script>")
    assert ecrf("extract homepage app.html").failed(1, "app.html", "only scripts")


def test_a_format_for_papers_is_refused_before_any_work(ecrf):
    assert ecrf("extract homepage homepage.html --db a.db --save -o out.bib").failed(2, "only papers", "vcard")
    assert not Path("a.db").exists()


@pytest.mark.parametrize("options", ["", "--db people.db --save"])
def test_an_encoding_overrules_a_pages_own_and_its_sheets_still_apply(ecrf, options):
    page = "<meta charset=latin1><link rel=stylesheet href=a.css><p class=me>Иван Петров<p>Professor"
    Path("page.html").write_bytes(page.encode("koi8-r"))
    Path("a.css").write_text(".me {font-style: italic}")
    [row] = ecrf(f"extract homepage page.html --encoding koi8-r --runs {options}").rows
    assert row["text"].startswith("Иван Петров")
    assert row["runs"][0]["italic"]
