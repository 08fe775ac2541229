from itertools import combinations, permutations
from random import Random

import pytest

from benchmarks.speed.lookalikes import invent_lookalikes
from ecrf.database.clustering import cluster_records
from ecrf.database.matching.schema import Schema
from ecrf.schemas.paper import PAPER
from tests.database.invented import CONFERENCE, JOURNAL, paper, script_model, variant


def cluster(letters, *, parsed=False, **decisions):
    """Cluster variants, and return the groups and the doubts by their letters."""
    pairs = {name: [tuple(map(letters.index, pair)) for pair in each] for name, each in decisions.items()}
    found = cluster_records(PAPER, [(variant(letter.lower()), parsed) for letter in letters], **pairs)
    groups = sorted("".join(sorted(letters[at] for at in group)) for group in found.groups)
    return groups, ["".join(sorted(letters[a] + letters[b])) for a, b, _ in found.doubts]


@pytest.mark.parametrize(
    ("odds", "groups", "doubts"),
    [
        ({"va": 6, "vb": 5, "ab": -6}, ["a", "b", "v"], ["av", "bv"]),
        ({"va": 4, "vb": 3, "ab": -1}, ["a", "b", "v"], ["av", "bv", "ab"]),
        ({"va": 12, "vb": 5, "ab": -6}, ["av", "b"], []),
        ({"va": 12, "vb": 5, "ab": -1}, ["av", "b"], ["bv"]),
        ({"va": 6, "vb": 5}, ["abv"], []),
        ({"va": 5, "vb": 5, "ab": -1, "spoilt": "a"}, ["abv"], []),
        ({"va": 6, "vb": 5, "ab": -6, "spoilt": "a"}, ["a", "b", "v"], ["av", "bv"]),
        ({"va": 0.3, "vb": -3}, ["a", "b", "v"], ["av"]),
    ],
)
def test_three_records_group_alike_in_every_order(monkeypatch, odds, groups, doubts):
    script_model(monkeypatch, **odds)
    for letters in permutations("abv"):
        assert cluster(letters) == (groups, doubts)


def test_vague_records_join_each_other_and_copies_join_their_works(monkeypatch):
    vague = dict.fromkeys(["va", "vb", "vc", "wa", "wb", "wc", "vw"], 5)
    script_model(monkeypatch, ac=11, ab=-6, bc=-6, **vague)
    assert cluster("vabwc")[0] == ["ac", "b", "vw"]


def test_many_vague_records_do_not_outvote_a_conflict(monkeypatch):
    odds = {x + y: 12 for x, y in combinations("avwxyz", 2)} | {"b" + x: 5 for x in "vwxyz"}
    script_model(monkeypatch, ab=-9, **odds)
    assert cluster("abvwxyz")[0] == ["avwxyz", "b"]


def test_many_equal_copies_of_a_vague_record_are_as_vague_as_one(monkeypatch):
    script_model(monkeypatch, va=6, vb=5, ab=-6)
    assert cluster("ab" + "v" * 20) == (["a", "b", "v" * 20], ["av", "bv"])


@pytest.mark.parametrize("record", [{"URL": "https://fen.example/7"}, {"note": "Ask Ann"}, {"publisher": "Ouse Press"}])
def test_equal_records_join_without_a_title_or_key(record):
    assert cluster_records(PAPER, [(record, False), (paper(1), False), (dict(record), False)]).groups == [[0, 2], [1]]


def test_a_vague_reference_goes_to_the_work_that_is_cited_far_more(monkeypatch):
    script_model(monkeypatch, va=5, vb=5, ab=-6)
    assert cluster("vb" + "a" * 20, parsed=True)[0] == ["a" * 20 + "v", "b"]
    assert cluster("vb" + "a" * 20)[0] == ["a" * 20, "b", "v"]


@pytest.mark.parametrize(
    ("decisions", "groups", "doubts"),
    [
        ({"together": ["ab"]}, ["abv"], []),
        ({"together": ["vb"]}, ["a", "bv"], []),
        ({"apart": ["va"]}, ["a", "bv"], []),
        ({"apart": ["va", "bv"]}, ["a", "b", "v"], []),
        ({"together": ["va"], "apart": ["av"]}, ["a", "bv"], []),
    ],
)
def test_a_users_decisions_hold(monkeypatch, decisions, groups, doubts):
    script_model(monkeypatch, va=5, vb=5, ab=-6)
    assert cluster("abv", **decisions) == (groups, doubts)


def test_records_that_are_kept_apart_are_rivals_for_a_vague_record_but_not_for_a_copy(monkeypatch):
    script_model(monkeypatch, ab=10, va=5, vb=5, ca=12, cb=11)
    assert cluster("abv", apart=["ab"])[0] == ["a", "b", "v"]
    assert cluster("abc", apart=["ab"])[0] == ["ac", "b"]


def test_equal_records_join_whatever_their_odds_unless_they_are_empty_or_kept_apart(monkeypatch):
    assert cluster_records(PAPER, [({}, False), ({"type": "book"}, False)] * 2).groups == [[0], [1], [2], [3]]
    script_model(monkeypatch, aa=-4)
    assert cluster("aA") == (["Aa"], [])
    assert cluster("aA", apart=["aA"]) == (["A", "a"], [])


def test_versions_are_named_once():
    found = cluster_records(PAPER, [(record, False) for record in (JOURNAL, CONFERENCE, JOURNAL | {"note": "Read"})])
    assert found.groups == [[0, 2], [1]]
    assert [1 in pair for pair in found.versions] == [True]


@pytest.mark.parametrize("seed", range(20))
def test_the_outcome_does_not_depend_on_order_whatever_the_model(monkeypatch, seed):
    random, letters = Random(seed), list("abcdefghijklmnop")
    script_model(monkeypatch, **{a + b: random.choice([-6, -1, 3, 5, 5, 9]) for a in letters for b in letters if a < b})
    expected = cluster(letters, parsed=seed % 2 == 1, together=["ab"], apart=["cd"])
    for _ in range(3):
        random.shuffle(letters)
        assert cluster(letters, parsed=seed % 2 == 1, together=["ba"], apart=["dc"]) == expected


@pytest.mark.parametrize(
    ("records", "most"), [(invent_lookalikes(300), 4), ([paper(1, note=str(number)) for number in range(300)], 40)]
)
def test_a_record_takes_a_bounded_number_of_comparisons_and_none_twice(monkeypatch, records, most):
    compared, log_odds = [], Schema.log_odds
    monkeypatch.setattr(
        Schema,
        "log_odds",
        lambda _, a, b, floor=None: compared.append(frozenset((id(a), id(b)))) or log_odds(PAPER, a, b),
    )
    cluster_records(PAPER, [(record, False) for record in records])
    assert len(set(compared)) == len(compared) <= most * len(records)
