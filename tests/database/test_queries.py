import math

import pytest

from ecrf.database import queries
from ecrf.database.searching import search
from ecrf.database.store import Store
from ecrf.schemas.paper import PAPER
from tests.database.invented import add_variants, doubts, imported, paper, parsed, script_model


@pytest.fixture
def doubting(monkeypatch):
    """Three objects, each in doubt with every other."""
    script_model(monkeypatch, ab=-math.log(3), ac=-math.log(3), bc=0.0)
    store = Store(":memory:")
    add_variants(store, "abc")
    return store


def test_doubts_come_likeliest_first(doubting):
    assert doubts(doubting) == [(2, 3, 0.5), (1, 2, 0.25), (1, 3, 0.25)]
    assert doubts(doubting, 1) == [(2, 3, 0.5)]


def test_doubts_follow_merges_and_leave_once_settled(doubting):
    doubting.merge(PAPER, [1, 2])
    assert doubts(doubting) == [(1, 3, 0.5)]
    assert queries.compute_stats(doubting, PAPER)["doubtful_pairs"] == 1
    doubting.keep_apart(PAPER, 3, 2)
    assert doubts(doubting) == []


def test_objects_are_listed_by_pages_while_the_caller_changes_them(monkeypatch):
    monkeypatch.setattr(queries, "_PAGE_SIZE", 2)
    store = Store(":memory:")
    store.add(PAPER, [imported(paper(n)) for n in range(6)])
    every = queries.iter_objects(store, PAPER)
    assert next(every).id == 1
    store.merge(PAPER, [3, 4])
    assert [each.id for each in every] == [2, 3, 5, 6]


def test_totals():
    store = Store(":memory:")
    store.add(PAPER, [imported(paper(1)), parsed(paper(1), None), imported(paper(2)), imported(paper(3))])
    store.keep_apart(PAPER, 2, 3)
    assert queries.compute_stats(store, PAPER) == {
        **{"kind": "paper", "objects": 3, "mentions": 4, "imported": 3, "parsed": 1, "merged": 1},
        **{"doubtful_pairs": 0, "split_pairs": 1},
        "sources": [{"source": "a.bib", "mentions": 3}, {"source": None, "mentions": 1}],
    }


@pytest.fixture(scope="module")
def store():
    records = [
        paper(1, title="Drainage of upland peat bogs", author=[{"family": "Müller", "given": "Eva"}]),
        paper(2, title="Mosses", author=[{"family": "Peat", "given": "Eva"}], DOI="10.1000/a_b"),
        paper(3, title="Repeated measures", custom={"shelf": "QX 12"}),
        paper(4, title="泥炭地の排水について"),
    ]
    store = Store(":memory:")
    store.add(PAPER, map(imported, records))
    return store


@pytest.mark.parametrize(
    ("text", "where", "expected"),
    [
        ("drainge of uplnd peat bog", {}, [1]),
        ("PEAT", {}, [1, 2]),
        ("muller 1951", {}, [1]),
        ("10.1000/a_b", {}, [2]),
        ("排水", {}, [4]),
        ("", {"author": "eva"}, [1, 2]),
        ("", {"author": "Eva MÜLLER"}, [1]),
        ("peat", {"issued": "1952"}, [2]),
        ("", {"custom.shelf": "qx"}, [3]),
        ("", {"DOI": ""}, [2]),
        ("drainage of upland peat bogs", {"author": "Lind"}, []),
        ("zzz' OR 1=1 --", {}, []),
        ("word " * 3000, {}, []),
    ],
    ids=lambda value: str(value)[:20],
)
def test_search(store, text, where, expected):
    assert list(search(store, PAPER, text, where, 10)) == expected


def test_limit(store):
    assert next(search(store, PAPER, "eva", {}, 1)) == 1
