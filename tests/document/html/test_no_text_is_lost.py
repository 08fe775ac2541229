import gzip
import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ecrf.document.html import markup, read_page

TAGS = ["p", "div", "b", "td", "tr", "table", "li", "pre", "a", "font", "h1", "body", "html", "form", "br", "x-y"]
MARKUP = st.sampled_from([f"<{end}{tag}>" for tag in TAGS for end in ("", "/")] + ["<!-- note -->", " ", "\n"])


@given(st.lists(st.lists(MARKUP, max_size=4).map("".join), min_size=1, max_size=12))
def test_any_soup_of_tags_keeps_its_words_in_order(gaps):
    page = read_page("".join(f"{gap}word{number}." for number, gap in enumerate(gaps)).encode())
    assert re.findall(r"word(\d+)\.", "".join(page.lines())) == list(map(str, range(len(gaps))))


def test_real_homepages_give_their_visible_text(data):
    with gzip.open(data / "homepages" / "visible_text.jsonl.gz", "rt", encoding="utf-8") as lines:
        rows = list(map(json.loads, lines))
    pages = (read_page(data / "homepages" / row["file"], style_sheets=False) for row in rows)
    same = [" ".join(page.lines()) == " ".join(row["lines"]) for page, row in zip(pages, rows, strict=True)]
    assert sum(same) >= 200


@pytest.mark.parametrize("force_own_decoding", [False, True])
def test_character_references_are_read_as_by_a_browser(force_own_decoding, monkeypatch):
    monkeypatch.setattr(markup, "_KNOWS_REFERENCES", markup._KNOWS_REFERENCES and not force_own_decoding)
    page = read_page(
        b'<script type="application/ld+json">"&eacute"</script>'
        b'<a href="?a=1&copy=2">G&eacuterard&nbsp 3&#150;9 &lt;b&gt; &amp;lt; R&D &lbrack;</a>'
    )
    assert page.lines() == ["Gérard 3–9 <b> &lt; R&D ["]
    assert (page.json_ld, page.nodes[-1].href) == (['"&eacute"'], "?a=1&copy=2")
