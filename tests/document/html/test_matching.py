"""The matcher of whole pages is checked against cssselect2's, which tries one element at a time."""

import cssselect2
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from ecrf.document.html.markup import parse_html
from ecrf.document.html.matching import Matcher, UnsupportedError, parse_selectors
from ecrf.document.html.selectors import Budget

ATTRIBUTES = st.sampled_from(["", "class=a", "class='b a a'", "class=b id=x", "role=tab", "role='Tab-1 x' class=a"])
ELEMENTS = st.recursive(
    st.sampled_from(["", "text"]),
    lambda inner: st.builds(
        lambda tag, attributes, children: f"<{tag} {attributes}>{''.join(children)}</{tag}>",
        st.sampled_from(["div", "span", "section"]),
        ATTRIBUTES,
        st.lists(inner, max_size=4),
    ),
    max_leaves=25,
)
CONDITIONS = (
    *(".a", ".b", "#x", "[role]", "[role=tab]", "[role~=x]", "[role|=Tab]", "[role^=tab i]", "[role$=x]", "[class*=b]"),
    *(":first-child", ":last-child", ":only-child", ":empty", ":root", ":not(.a)", ":is(div, .b)", ":where(.a > *)"),
)
COMPOUNDS = st.builds(
    lambda tag, conditions: tag + "".join(conditions),
    st.sampled_from(["*", "*", "div", "SPAN"]),
    st.lists(st.sampled_from(CONDITIONS), max_size=2),
)
SELECTORS = st.builds(
    lambda first, rest: first + "".join(map("".join, rest)),
    COMPOUNDS,
    st.lists(st.tuples(st.sampled_from([" ", " > ", " + "]), COMPOUNDS), max_size=2),
)


@given(st.lists(ELEMENTS, min_size=1, max_size=3), st.lists(SELECTORS, min_size=5, max_size=10))
def test_it_matches_what_cssselect2_matches(elements, selectors):
    page = f"<html><body>{''.join(elements)}"
    wrappers = list(cssselect2.ElementWrapper.from_html_root(etree.HTML(page)).iter_subtree())
    matcher = Matcher(parse_html(page.encode(), "page"), Budget())
    for selector in selectors:
        [parsed], [compiled] = parse_selectors(selector), cssselect2.compile_selector_list(selector)
        assert list(matcher.match(parsed.parsed_tree)) == [at for at, one in enumerate(wrappers) if compiled.test(one)]


@pytest.mark.parametrize("selector", ["p:lang(en)", "p:target", "p ~ p"])
def test_other_selectors_are_refused(selector):
    with pytest.raises(UnsupportedError):
        Matcher(parse_html(b"<p>a<p>b", "page"), Budget()).match(parse_selectors(selector)[0].parsed_tree)
