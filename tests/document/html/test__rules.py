import tinycss2
from hypothesis import given
from hypothesis import strategies as st

from ecrf.document.html._rules import find_rules

RULES = st.builds(
    "{}{{{}}}".format,
    st.sampled_from(["p", " .é > b ", "[a='{']", ".a\\{"]),
    st.sampled_from(["", "color:red;", 'content:"};"', "a:b; i { c:d } e:f"]),
)
SHEETS = st.recursive(
    RULES | st.just("@import 'a;b';"),
    lambda inner: st.builds(
        lambda prelude, parts: f"{prelude}{{{''.join(parts)}}}",
        st.sampled_from(["@media screen", "@media print"]),
        st.lists(inner, max_size=3),
    ),
)


def parse_rules(content):
    for rule in tinycss2.parse_rule_list(content, skip_whitespace=True):
        if rule.type == "qualified-rule":
            yield tinycss2.serialize(rule.prelude).strip().replace('"', "'"), tinycss2.serialize(rule.content)
        elif rule.content and "screen" in tinycss2.serialize(rule.prelude):
            yield from parse_rules(rule.content)


@given(st.lists(SHEETS, max_size=5).map("".join))
def test_it_finds_the_rules_that_tinycss2_does(css):
    assert find_rules(css, lambda prelude: "screen" in prelude) == list(parse_rules(css))


@given(st.text("{};\\\"'@ é\n\ud800", max_size=30))
def test_a_broken_sheet_gives_only_pieces_of_itself(css):
    readable = css.replace("\ud800", "?")
    assert all(prelude in readable and f"{{{body}}}" in readable for prelude, body in find_rules(css, bool))
