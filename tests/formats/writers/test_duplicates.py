"""The report of `ecrf dedupe`."""

import lxml.html

from ecrf.formats.pair_table import Pair, name_record
from ecrf.formats.writers.duplicates import render_report
from ecrf.formats.writers.sources import SourceCount
from ecrf.object_types import Mention, Reason


def make_pair(first, second, source="fens.ris", reasons=()):
    return Pair(Mention(first, source, 1, False), Mention(second, source, 2, False), 0.4, reasons)


def render(removed=(), doubts=(), versions=(), source="fens.ris", failure=""):
    sources = [SourceCount(source, 300, 5, 2, failure)]
    return lxml.html.fromstring("".join(render_report(sources, removed, doubts, versions)))


def test_each_pair_is_side_by_side_in_its_section():
    dated = {"title": "Reeds", "issued": {"date-parts": [[2001, 3]]}}
    removed = make_pair(dated, dated | {"issued": {"date-parts": [[2001]]}})
    reasons = [Reason("pages", "the same", 1.0), Reason("title", "a word differs", -2.0)]
    doubt = make_pair({"title": "Wet fens"}, {"title": "Dry fens"}, reasons=reasons)
    page = render([removed], [doubt], [make_pair({"title": "Tides", "volume": "1"}, {"title": "Tides", "volume": "2"})])
    assert page.xpath("//ul/li/b/text()") == ["300", "1", "299", "1"]
    assert "2 entries could not be read." in page.get_element_by_id("counts").text_content()
    marks = {name: page.xpath(f"//*[@id='{name}']//mark/text()") for name in ("removed", "doubts", "versions")}
    assert marks == {"removed": [], "doubts": ["Wet", "Dry"], "versions": ["1", "2"]}
    assert [text.strip() for text in page.xpath("//tr[@class]/td/text()")] == [
        "pages: the same",
        "title: a word differs",
    ]
    assert page.xpath("//*[@id='removed']//th/code/text()") == [name_record(each.record) for each in removed[:2]]


def test_text_stays_text_and_nothing_is_loaded():
    text = "<img src=x><script>1<script>"
    record = dict.fromkeys(("title", "URL", "DOI", "abstract", "volume"), text) | {"author": [{"literal": text}]}
    pair = make_pair(record, record | {"title": f"{text} <b>"}, text, [Reason(text, text, 1.0)])
    page = render([pair], [pair], [pair], source=text, failure=text)
    assert page.xpath("//img | //script | //link | //*[@src] | //a[not(starts-with(@href, '#'))]") == []
    assert page.xpath("//meta[@http-equiv]/@content")[0].startswith("default-src 'none'")
    assert f"{text} <b>" in page.text_content()


def test_a_long_list_is_whole_but_only_its_first_part_is_open():
    parts = render([make_pair({"title": "Reeds"}, {"title": "Reed"})] * 250).xpath("//details")
    assert [(part.get("open") is not None, len(part.xpath("table"))) for part in parts] == [
        *((True, 100), (False, 100), (False, 50))
    ]
