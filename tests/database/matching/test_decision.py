from itertools import permutations

import pytest

from benchmarks.accuracy.linking import link, pairwise_score
from ecrf.database.matching.decision import MATCH_PROBABILITY, NEAR_MISS_PROBABILITY, Decision, identify
from ecrf.schemas.paper import PAPER

MILLS = {
    "title": "Water mills of the northern dales",
    "author": [{"family": "Reed", "given": "Ann"}],
    "issued": {"date-parts": [[1999]]},
}
SECOND, THIRD = MILLS | {"edition": "2"}, MILLS | {"edition": "3"}
WELSH = MILLS | {"title": "A grammar of spoken Welsh"}


def decide(mention, *objects):
    candidates = {id_: [PAPER.profile(each, parsed=False) for each in own] for id_, own in enumerate(objects, 1)}
    return identify(PAPER, PAPER.profile(mention, parsed=False), candidates)


def test_a_mention_joins_its_match_and_ignores_the_unrelated():
    assert decide(MILLS, [WELSH], [MILLS]) == Decision(matches=(2,))
    assert decide(MILLS, [WELSH]) == decide(MILLS) == Decision()


def test_a_near_miss_is_reported_and_not_joined():
    printed = MILLS | {"container-title": "Food History"}
    decision = decide(printed, [printed | {"title": "Water mills of the high northern dales"}])
    [(id_, probability)] = decision.near_misses
    assert (decision.matches, id_) == ((), 1)
    assert NEAR_MISS_PROBABILITY <= probability < MATCH_PROBABILITY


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


@pytest.mark.parametrize("place", [0, 8])
def test_a_much_cited_work_takes_in_a_misdated_reference_but_no_sibling(place):
    cited = [MILLS | {"page": f"41-{last}"} for last in range(50, 58)]
    misdated = MILLS | {"issued": {"date-parts": [[2000]]}}

    def joins(record, others):
        records = [*others[:place], record, *others[place:]]
        return len(set(link(records, ["text"] * len(records)))) == 1

    assert not joins(misdated, cited[:1])
    assert joins(misdated, cited)
    assert not joins(MILLS | {"title": "Water mills of the coastal dales"}, cited)
    assert not joins(MILLS | {"issued": {"date-parts": [[2009]]}}, cited)


def test_one_garbled_mention_does_not_decide_for_an_object():
    assert decide(MILLS | {"title": "Water mills of the nortern dales"}, [MILLS] * 9 + [WELSH]).matches == (1,)


def test_a_repeat_joins_an_object_that_a_user_merged():
    assert decide(SECOND, [SECOND, THIRD, WELSH]).matches == (1,)


@pytest.mark.parametrize("seed", range(3))
def test_editions_end_in_their_own_objects_in_any_order(seed):
    assert pairwise_score(link([SECOND, THIRD] * 4, seed=seed), "ab" * 4).f1 == 100
