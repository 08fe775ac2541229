import io

import pytest

from ecrf import EcrfError
from ecrf.datatypes import Look
from ecrf.document.html import read_page
from ecrf.limits import MAX_PAGE_BYTES


@pytest.mark.parametrize(
    ("data", "lines"),
    [
        (b"<p>a<b>b</b> c<br>d<img>e</p>f", ["ab c", "d e", "f"]),
        (b"<pre>a  b\r\n\r\nc</pre>", ["a b", "c"]),
        (b"<p>a<!-- b -->c<script>x</script>d<svg><title>y</title></svg>", ["ac d"]),
        (b"<p>a<!-- note><p>b", ["a", "b"]),
        (b"<p>a<!-- b<p>c", ["a b", "c"]),
        (b"<html><body><p>a</p></body></html><p>b", ["a", "b"]),
        (b"HTTP/1.0 200 OK\r\nServer: x\r\n\r\n<p>a", ["a"]),
        (b"Date: Monday\nServer: x\n\n<p>a", ["a"]),
        ("<meta charset=latin1>é".encode(), ["é"]),  # sound UTF-8 outranks a declaration
        ("<meta charset=utf-8>é".encode() + b"\xff", ["éÿ"]),
        ("<meta charset=koi8-r>да".encode("koi8-r"), ["да"]),
        (b"<TITLE>t<body><p>a<p>b", ["a", "b"]),
        *((b"<p>a<%s>b<p>c" % tag, ["a b", "c"]) for tag in (b"noscript", b"template", b"textarea", b"iframe")),
        (b"<p>a<noscript>x</noscript><noscript><img><p>b", ["a", "b"]),
        (b"<p>a<svg><path d=1><p>b", ["a", "b"]),
        (b"<p>a<select><option><p>b", ["a", "b"]),
        (b"<p>a<select><option>x</select><p>b", ["a", "b"]),
        (b"<p><bdi>5</bdi>g", ["5g"]),
        (b"<p>a\0b", ["ab"]),
        (b"<div>" * 900 + b"a", ["a"]),
        *(("<p>café €".encode(encoding), ["café €"]) for encoding in ("utf-8", "utf-8-sig", "utf-16")),
    ],
    ids=lambda value: repr(value)[:40],
)
def test_no_text_is_lost(data, lines):
    assert read_page(data).lines() == read_page(io.BytesIO(data), style_sheets=False).lines() == lines


@pytest.mark.parametrize(
    ("markup", "look"),
    [
        ("<h1><i>x", Look(24, bold=True, italic=True, heading=1)),
        ("<font size=+2 color=ff0000>x", Look(18, colour=0xFF0000)),
        ("<p style='font: italic 700 20px/2 serif'><span style='font-size:200%'>x", Look(30, bold=True, italic=True)),
        ("<style>p{color:red!important}</style><p style='color:blue!important;color:red'>x", Look(colour=0xFF)),
        ("<style>@MEDIA screen{p{font-weight:650}}</style><p>x", Look(bold=True)),
        ("<b><i style='font-weight:var(--a);font-style:var(--b)'>x", Look(bold=True, italic=True)),
        ("<div hidden><p>x", Look(hidden=True)),
        ("<style>#a{color:blue} .b{color:red}</style><p id=a class=b>x", Look(colour=0xFF)),
        ("<style>p{color:blue!important}</style><p style='color:red'>x", Look(colour=0xFF)),
        (
            "<style>@media print{p{color:red}} p:hover{color:red} @media screen{p{display:none}}</style><p>x",
            Look(hidden=True),
        ),
        (
            "<style>p{color:rgb(1e999%,0%,0%)} p:is({color:red}</style><p style='color:rgb(1e999%,0%,0%)'>x",
            Look(colour=0xFF0000),
        ),
    ],
)
def test_looks(markup, look):
    assert [fragment.look for fragment in read_page(markup.encode()).fragments] == [look]


def test_metadata_and_attributes_are_kept():
    page = read_page(
        b'<title>A\n b</title><meta property=OG:title content=c><script type="application/ld+json">{}</script>'
        b"<p><a href=d class='e f' id=g>h<img alt=i></a>"
    )
    assert (page.title, page.meta, page.json_ld) == ("A b", [("og:title", "c")], ["{}"])
    link = page.nodes[page.fragments[0].node]
    assert (page.nodes[link.parent].tag, *link[1:5]) == ("p", "a", "e f", "g", "d")


@pytest.mark.parametrize(
    "href",
    [
        "my%20files/in.css?v=1",
        "../out.css",
        "%2e%2e/out.css",
        "{}/out.css",
        "file://{}/out.css",
        "link.css",
        "import.css",
    ],
)
def test_only_sheets_inside_the_folder_are_read(tmp_path, href):
    folder = tmp_path / "page"
    (folder / "my files").mkdir(parents=True)
    for sheet in (tmp_path / "out.css", folder / "my files/in.css"):
        sheet.write_text("p { font-weight: bold }")
    (folder / "link.css").symlink_to(tmp_path / "out.css")
    (folder / "import.css").write_text('@import "../out.css";')
    (folder / "a.html").write_text(f'<link rel=stylesheet href="{href.format(tmp_path)}"><p>x')
    assert read_page(folder / "a.html").fragments[0].look.bold == ("in.css" in href)


@pytest.mark.parametrize("style_sheets", [True, False])
@pytest.mark.parametrize(
    ("piece", "times", "message"),
    [
        (b" ", 3, "empty"),
        (b"<p></p>", 1, "no text"),
        (bytes(range(256)), 9, "binary"),
        (b"<script>go()</script><noscript>Enable scripts</noscript>", 1, "browser after it has loaded"),
        (b"<div>a", 100_000, "nested"),
        (b"a", MAX_PAGE_BYTES + 1, "larger"),
        (b"<p %s>" % b" ".join(b"a%d" % n for n in range(1001)), 1, "attributes"),
        (b"From: <Saved>\r\nMIME-Version: 1.0\r\nContent-Type: multipart/related;\r\n\r\n<p>a", 1, "web archive"),
    ],
    ids=range(8),
)
def test_refusals(piece, times, message, style_sheets):
    with pytest.raises(EcrfError, match=message):
        read_page(piece * times, style_sheets=style_sheets)


@pytest.mark.parametrize("page", [None, io.StringIO("<p>a"), "a\0b"])
def test_an_argument_of_the_wrong_type_is_refused(page):
    with pytest.raises(EcrfError, match="give"):
        read_page(page)


def test_many_rules_that_end_alike_keep_their_scope_and_order():
    css = "".join(f".a{n} p, #none {{color: #{n:06x}}}" for n in range(50))
    body = "".join(f"<div class='a{n} a{n // 2}'><p>x</div>" for n in range(50))
    page = read_page(f"<style>{css}</style>{body}<p>x".encode())
    assert [fragment.look.colour for fragment in page.fragments] == [*range(50), 0]


@pytest.mark.parametrize("rule", ["p {font-size: %spx}" % ("9" * 5000), "*| {color: red}", "p[a= {color: red}"])
def test_css_that_trips_its_parser_is_skipped(rule):
    page = read_page(f"<style>p {{font-style: italic}} {rule}</style><p>x".encode())
    assert page.fragments[0].look == Look(italic=True)
