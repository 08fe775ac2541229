from ecrf.document.html import read_page
from ecrf.document.html.blocks import build_blocks


def test_runs_keep_their_text_look_and_link():
    page = read_page(b"<p>Ann <a href='a.pdf'><b>Pe</b>at</a><br>1999<p>Tides")
    first, second = build_blocks(page, [page.fragments[:4], page.fragments[4:]], "page.html")
    assert (first.text, second.text, second.number, second.source) == ("Ann Peat\n1999", "Tides", 2, "page.html")
    assert [(first.text[run.start : run.end], run.look.bold, run.link) for run in first.runs] == [
        ("Ann", False, ""),
        ("Pe", True, "a.pdf"),
        ("at", False, "a.pdf"),
        ("1999", False, ""),
    ]
