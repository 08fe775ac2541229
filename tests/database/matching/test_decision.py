from itertools import combinations, permutations

import pytest

from benchmarks.accuracy.linking import link, pairwise_score
from ecrf.database.matching.decision import identify
from ecrf.database.matching.groups import Entry, Group
from ecrf.schemas.paper import PAPER
from tests.database.invented import script_model, variant

MILLS = {
    "title": "Water mills of the northern dales",
    "author": [{"family": "Reed", "given": "Ann"}],
    "issued": {"date-parts": [[1999]]},
}
SECOND, THIRD = MILLS | {"edition": "2"}, MILLS | {"edition": "3"}
WELSH = MILLS | {"title": "A grammar of spoken Welsh"}


def decide(mention, *objects, is_tied=False):
    groups = [Group([Entry(each, False) for each in own], len(own), is_tied=is_tied) for own in objects]
    match = identify(PAPER, Entry(mention, False), groups)
    return match and groups.index(match) + 1


def test_a_mention_joins_its_match_and_ignores_the_unrelated():
    assert decide(MILLS, [WELSH], [MILLS]) == 2
    assert decide(MILLS, [WELSH]) is decide(MILLS) is None


@pytest.mark.parametrize(
    ("odds", "expected"),
    [
        ({"va": 6, "vb": 5, "ab": -6}, None),
        ({"va": 6, "vb": 5, "ab": -1}, None),
        ({"va": 4, "vb": 9, "ab": -6}, 2),
        ({"va": 6, "vb": 5}, 1),  # The two share little, so they may be one.
        ({"va": 1, "vb": 0, "ab": -6}, 1),
    ],
)
def test_a_mention_that_fits_two_works_alike_joins_neither(monkeypatch, odds, expected):
    script_model(monkeypatch, **odds)
    assert decide(variant("v"), [variant("a")], [variant("b")]) == expected


@pytest.mark.parametrize(("odds", "expected"), [({"va": 2}, 1), ({"va": 9, "vb": -0.5}, None)])
def test_a_sample_that_shares_little_is_no_evidence_but_one_that_differs_is(monkeypatch, odds, expected):
    script_model(monkeypatch, **odds)
    assert decide(variant("v"), list(map(variant, "abc"))) == expected


def test_a_vague_mention_does_not_chain_two_works():
    issues = [MILLS | {"volume": "3", "issue": issue} for issue in "12"]
    for order in permutations([MILLS, *issues]):
        objects = link(order)
        assert objects[order.index(issues[0])] != objects[order.index(issues[1])]


def test_a_full_mention_unites_two_halves_in_any_order():
    located = {"container-title": "Food History", "volume": "3", "page": "41-59"}
    halves = [MILLS | {"issued": None}, MILLS | located | {"title": None}]
    assert len(set(link(halves))) == 2
    for order in permutations([*halves, MILLS | located]):
        assert len(set(link(order))) == 1


@pytest.mark.parametrize(("odds", "copies", "expected"), [(-0.5, 1, 2), (-0.5, 8, 1), (-1.5, 8, 2)])
def test_a_much_cited_work_takes_in_a_doubtful_reference_but_no_unlikely_one(monkeypatch, odds, copies, expected):
    letters = "abcdefgh"[:copies]
    script_model(monkeypatch, **{a + b: 9 for a, b in combinations(letters, 2)}, **{"v" + a: odds for a in letters})
    for order in ("v" + letters, letters + "v"):
        assert len(set(link(list(map(variant, order)), ["text"] * len(order)))) == expected


def test_a_much_cited_work_does_not_take_in_a_sibling():
    cited = [MILLS | {"page": f"41-{last}"} for last in range(50, 58)]
    objects = link([*cited, MILLS | {"title": "Water mills of the coastal dales"}], ["text"] * 9)
    assert objects == [1] * 8 + [2]


def test_one_garbled_mention_does_not_decide_for_an_object():
    copies = [MILLS | {"note": str(number)} for number in range(9)]
    assert decide(MILLS | {"title": "Water mills of the nortern dales"}, [*copies, WELSH]) == 1


def test_a_repeat_joins_an_object_that_a_user_merged():
    assert decide(SECOND, [SECOND, THIRD, WELSH], is_tied=True) == 1


@pytest.mark.parametrize("seed", range(3))
def test_editions_end_in_their_own_objects_in_any_order(seed):
    assert pairwise_score(link([SECOND, THIRD] * 4, seed=seed), "ab" * 4).f1 == 100
