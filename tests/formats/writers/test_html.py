import re
import shutil
import subprocess
from dataclasses import replace
from html.parser import HTMLParser

import pytest

HOSTILE = "\"'></mark></script><script>alert(1)</script><img src=x onerror=alert(1)>&lt;<!--"


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.texts.append(data)

    def shape(self):
        return [(tag, sorted(attributes)) for tag, attributes in self.tags]


def test_fields_stand_on_their_text_and_doubts_are_marked(result, written):
    page = Page(written(result, "html"))
    marks = [(found["data-label"], "doubtful" in found["class"]) for tag, found in page.tags if tag == "mark"]
    assert marks == [("author", False), ("title 50%", True)]
    assert result.text in "".join(page.texts)


def test_hostile_text_changes_no_markup(titled, written):
    page = Page(written(titled(HOSTILE, label=HOSTILE), "html"))
    assert page.shape() == Page(written(titled("plain"), "html")).shape()
    assert HOSTILE in page.texts


def test_the_page_loads_nothing(result, written):
    source = written(result, "html")
    assert not any({"src", "href"} & set(attributes) for _, attributes in Page(source).tags)
    assert not re.search(r"url\(|@import", source)


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_the_controls_work_in_a_browser(tmp_path, titled, written):
    results = [
        replace(titled(text), confidence=sure) for text, sure in (("Ab", 0.9), ("B", 0.2), ("C", 1), ("Db", 0.5))
    ]
    (tmp_path / "report.html").write_text(written(results, "html"), "utf-8")
    # The report's policy admits no script but its own, so the test drives it from a page around it.
    (tmp_path / "driver.html").write_text("""<iframe src="report.html"></iframe><script>onload = () => {
        const page = frames[0].document, seen = [], filter = page.getElementById("filter");
        const look = () => seen.push([...page.querySelectorAll("article:not([hidden]) .text")].map(p => p.textContent));
        page.getElementById("doubtful-first").click(); look();
        page.getElementById("doubtful-first").click(); look();
        filter.value = "b"; filter.dispatchEvent(new Event("input")); look();
        page.getElementById("show-records").click();
        seen.push(page.querySelectorAll("details[open]").length, page.getElementById("summary").textContent);
        seen.push(getComputedStyle(page.querySelector("header")).position);
        document.body.textContent = seen.join(" | ");
    }</script>""")
    flags = "--headless --no-sandbox --disable-gpu --disable-background-networking --allow-file-access-from-files"
    command = ["chromium", *flags.split(), f"--user-data-dir={tmp_path}/profile", "--dump-dom"]
    done = subprocess.run([*command, (tmp_path / "driver.html").as_uri()], capture_output=True, text=True, timeout=120)
    assert "B,Db,Ab,C | Ab,B,C,Db | Ab,B,Db | 4 | 3 of 4 records, 2 doubtful | sticky" in done.stdout
