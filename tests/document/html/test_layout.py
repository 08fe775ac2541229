import io

import pytest

import ecrf
from ecrf.document.html import read_page


@pytest.mark.parametrize(
    ("css", "body", "lines"),
    [
        *(
            (f"b{{display:{value}}}", "aa<b>bb</b>cc", ["aa", "bb", "cc"])
            for value in ("block", "list-item", "table-cell")
        ),
        ("b{display:block flow}", "aa<b>bb</b>", ["aa", "bb"]),
        ("", 'aa<a style="DISPLAY: Block">bb</a>', ["aa", "bb"]),
        ("b{display:block} .x{display:inline}", "aa<b class=x>bb</b>", ["aabb"]),
        ("b{display:block!important}", "aa<b style=display:inline>bb</b>", ["aa", "bb"]),
        ("b{display:block} .x{display:none}", "aa<b class=x>bb</b>", ["aa", "bb"]),
        ("@media(max-width:600px){b{display:block}} b::after{display:block}", "aa<b>bb</b>", ["aabb"]),
        ("p{display:flex}", "<p>aa<b>bb<i>cc</i></b><b>dd</b>", ["aa", "bbcc", "dd"]),
        ("p{display:grid} u{display:contents}", "<p><u><b>aa</b><b>bb</b></u>", ["aa", "bb"]),
        ("u{display:inline-flex}", "aa <u><b>bb</b><b>cc</b></u>", ["aa bb cc"]),
        ("b{display:inline-block}", "<b>aa</b><b>bb</b>, <b>c</b><b>d</b>", ["aa bb, cd"]),
        ("b{float:right}", "aa<b>bb</b>", ["aa", "bb"]),
        ("b{float:left} .x{float:none}", "aa<b class=x>bb</b>", ["aabb"]),
        ("b,img,a{float:left}", "<b>T</b>he <img> old <a><img></a> mill", ["The old mill"]),
        ("div,h3{display:inline}", "<h3>aa</h3><div>bb</div>", ["aa bb"]),
        ("p{display:inline} div{display:flex}", "<div><p>aa</p><p>bb</p></div>", ["aa", "bb"]),
        ("li{display:inline}", "<ul><li>aa<li>bb</ul>", ["aa", "bb"]),
    ],
)
def test_lines_follow_the_layout(css, body, lines):
    assert read_page(f"<style>{css}</style>{body}".encode()).lines() == lines


def list_titles(page):
    return [result.record["title"] for result in ecrf.load("citation").extract_file(io.BytesIO(page.encode()))]


TITLES = [f"Silt in the {place} docks of the north" for place in ("dry", "wet", "old", "new")]


def make_list(item):
    items = (item.format(f"A. Reed and T. Baines. {title}. Coastal Research 14(3), 201-219, 1996.") for title in TITLES)
    return f"<html><style>.item{{display:block}}</style><h2>Publications</h2><div>{''.join(items)}"


def test_publications_in_spans_that_are_blocks_are_found():
    assert list_titles(make_list("<span class=item>{}</span>")) == TITLES


def test_publications_after_thousands_of_unclosed_tags_are_found():
    assert list_titles(make_list("<li><font size=2>{}").replace("<h2>", "<font><span>" * 2000 + "<h2>")) == TITLES


@pytest.mark.parametrize("piece", ["<li><font size=2>a", "<p><span><a href=x>a", "<tr><td><i>a", "<o:p>a<br>"])
def test_thousands_of_unclosed_inline_tags_are_read(piece):
    page = read_page(f"{piece * 3000}<script>'<b><p>'</script><p><b><i>end".encode())
    assert page.lines() == ["a"] * 3000 + ["end"]
    assert page.fragments[-1].look.bold
