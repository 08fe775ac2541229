import pytest

from ecrf.errors import EcrfError
from ecrf.limits import MAX_XML_DEPTH

LAYOUTS = {
    "pubmed": (
        "<PubmedArticleSet>",
        "<PubmedArticle><ArticleTitle>{}</ArticleTitle></PubmedArticle>\n",
        "</PubmedArticleSet>",
    ),
    "endnote": ("<xml><records>", "<record><titles><title>{}</title></titles></record>\n", "</records></xml>"),
    "dblp": ("<dblp>", "<book><title>{}</title></book>\n", "</dblp>"),
}


@pytest.fixture(params=LAYOUTS)
def make_xml(request):
    """Makes a file with one record a line, one for each title."""
    start, record, end = LAYOUTS[request.param]
    return lambda *titles: start + "".join(map(record.format, titles)) + end


def titles(library):
    return [record["title"] for record in library.records]


def test_a_file_cut_anywhere_gives_its_whole_records_and_one_error(read, make_xml):
    text = make_xml("A", "B", "C")
    for end in range(text.index("\n"), text.rindex("\n") + 3):
        library = read(text[:end])
        assert (titles(library), len(library.damages)) == (list("ABC")[: text[: end + 1].count("\n")], 1)


@pytest.mark.parametrize("declaration", ['<!ENTITY a "x"><!ENTITY b "&a;&a;&a;">', '<!ENTITY b SYSTEM "{}">'])
def test_a_declared_entity_is_never_expanded(read, make_xml, tmp_path, declaration):
    (tmp_path / "own.txt").write_text("loaded")
    library = read(f"<!DOCTYPE x [{declaration.format(tmp_path / 'own.txt')}]>" + make_xml("&b;", "&ouml;"))
    assert (titles(library), library.damaged_lines) == (["ö"], [1])
    assert "undefined entity" in library.damages[0]


@pytest.mark.parametrize("depth", [MAX_XML_DEPTH, 100_000])
def test_deep_nesting_costs_its_record(read, make_xml, depth):
    allowed = MAX_XML_DEPTH - 3
    library = read(make_xml("<u>" * depth + "A" + "</u>" * depth, "B" + "<u>" * allowed + "</u>" * allowed))
    assert (titles(library), library.damaged_lines) == (["B"], [1])
    assert f"more than {MAX_XML_DEPTH} deep" in library.damages[0]


def test_comments_cdata_and_control_characters(read, make_xml):
    hidden = make_xml("Z")
    library = read(make_xml(f"A<!-- {hidden} -->", f"<![CDATA[{hidden}]]>", "C\x02&#xB;D"))
    assert (titles(library), library.damages) == (["A", hidden.replace("\n", " "), "C D"], [])


@pytest.mark.parametrize(
    ("declared", "saved", "title"),
    [("KOI8-R", "koi8-r", "Мельницы"), ("ISO-8859-2", "iso-8859-2", "Młyny"), ("ISO-8859-1", "utf-8", "Mühlen")],
)
def test_the_declared_encoding_counts_unless_the_file_is_unicode(read, make_xml, declared, saved, title):
    assert titles(read(f'<?xml version="1.0" encoding="{declared}"?>{make_xml(title)}'.encode(saved))) == [title]


def test_an_unknown_declared_encoding_is_refused(read, make_xml):
    with pytest.raises(EcrfError, match="unknown encoding 'runes'"):
        read(f'<?xml version="1.0" encoding="runes"?>{make_xml("A")}')
