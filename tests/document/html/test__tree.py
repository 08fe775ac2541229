import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from ecrf.document.html._tree import TooDeepError, TooManyAttributesError, Tree, lay_out_tree

PIECES = ("<div>", "</div>", "<p class='a b a'>", "<b id=x>", "</b>", "<br>", "<td>", "<!-- c -->", "é &amp; x", " \n")
PAGES = st.lists(st.sampled_from(PIECES), max_size=40).map(lambda pieces: "<body>" + "".join(pieces))


def build(page, max_depth=100, max_attributes=10):
    return etree.fromstring(page, etree.HTMLParser(target=Tree(max_depth, max_attributes)))


@given(PAGES)
def test_it_holds_what_the_tree_of_lxml_holds(page):
    tree, elements = build(page), list(etree.fromstring(page, etree.HTMLParser(remove_comments=True)).iter())
    assert list(zip(tree.tags, tree.attributes, tree.texts, tree.tails, strict=True)) == [
        (each.tag, dict(each.attrib), each.text or "", each.tail or "") for each in elements
    ]
    assert tree.parents == [-1, *(elements.index(each.getparent()) for each in elements[1:])]
    assert tree.ends == [at + len(list(each.iter())) for at, each in enumerate(elements)]
    assert tree.by_name.get(".a", []) == [at for at, each in enumerate(elements) if each.get("class")]


@given(PAGES)
def test_the_walk_keeps_every_word_under_its_element(page):
    root = etree.fromstring(page, etree.HTMLParser(remove_comments=True))
    nodes, fragments = lay_out_tree(build(page), {})
    texts = [text for text in root.xpath("//text()") if text.strip()]
    assert [(each.text, nodes[each.node].tag) for each in fragments] == [
        (" ".join(text.split()), (text.getparent().getparent() if text.is_tail else text.getparent()).tag)
        for text in texts
    ]


def test_limits():
    assert build("<body><div a b>", 3, 2).tags == ["html", "body", "div"]
    with pytest.raises(TooDeepError):
        build("<body><div>", 2)
    with pytest.raises(TooManyAttributesError):
        build("<body><div a b>", 3, 1)


def test_the_parser_keeps_nothing_of_the_page():
    target = Tree(100, 10)
    assert etree.fromstring("<p>a", etree.HTMLParser(target=target)).texts[-1] == "a"
    assert (target.tags, target.texts, target.by_name) == ([], [], {})
