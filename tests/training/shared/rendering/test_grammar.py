from random import Random

import pytest

from training.shared.rendering.grammar import Expansion, MissingValueError, compile_rule


def expand(body, seed=0, **values):
    return Expansion({"rule": compile_rule("rule", body)}, Random(seed), values).expand("rule")


def test_a_rule_with_a_capital_keeps_its_text_through_a_reference():
    rules = {"Year": compile_rule("Year", "#1000-9999#"), "both": compile_rule("both", "$Year~@two<$Year>")}
    year, short = Expansion(rules, Random(0)).expand("both").split()
    assert year[2:] == short


def test_a_rule_in_capitals_keeps_its_alternative_through_a_style():
    rules, habits = {"MARK": compile_rule("MARK", "a | b | c | d")}, {}
    assert len({Expansion(rules, Random(seed), habits=habits).expand("MARK") for seed in range(20)}) == 1


def test_text_that_needs_a_missing_value_gives_way():
    assert {expand("9*^volume | no. ^issue", seed, issue="3") for seed in range(20)} == {"no. 3"}
    assert expand("^volume{ (^issue)}{^is_article!}", volume="7", is_article="") == "7!"
    with pytest.raises(MissingValueError):
        expand("^volume | ^issue")


@pytest.mark.parametrize("body", ["<a|b", "@nothing<a>", "{50%a"])
def test_a_malformed_rule_is_named(body):
    with pytest.raises(ValueError, match="rule 'broken'"):
        compile_rule("broken", body)
