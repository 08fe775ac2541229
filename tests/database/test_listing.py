import pytest

from ecrf.database import adding, listing
from ecrf.database.identification import Decision
from ecrf.database.store import Store
from ecrf.kinds.citation.schema import PAPER
from tests.database.invented import imported, paper, parsed


@pytest.fixture
def doubting(monkeypatch):
    """Three objects, each in doubt with every other."""
    monkeypatch.setattr(adding, "identify", lambda schema, mention, found: Decision((), [(n, n / 4) for n in found]))
    store = Store(":memory:")
    store.add(PAPER, [imported(paper(1), source) for source in "abc"])
    return store


def doubts(store, limit=10):
    return [(first.id, second.id, probability) for first, second, probability in listing.doubts(store, PAPER, limit)]


def test_doubts_come_likeliest_first(doubting):
    assert doubts(doubting) == [(2, 3, 0.5), (1, 2, 0.25), (1, 3, 0.25)]
    assert doubts(doubting, 1) == [(2, 3, 0.5)]


def test_doubts_follow_merges_and_leave_once_settled(doubting):
    doubting.merge(PAPER, [1, 2])
    assert doubts(doubting) == [(1, 3, 0.5)]
    assert listing.totals(doubting, PAPER)["doubtful_pairs"] == 1
    doubting.keep_apart(PAPER, 3, 2)
    assert doubts(doubting) == []


def test_objects_are_listed_by_pages_while_the_caller_changes_them(monkeypatch):
    monkeypatch.setattr(listing, "_PAGE", 2)
    store = Store(":memory:")
    store.add(PAPER, [imported(paper(n)) for n in range(6)])
    every = listing.every_object(store, PAPER)
    assert next(every).id == 1
    store.merge(PAPER, [3, 4])
    assert [each.id for each in every] == [2, 3, 5, 6]


def test_totals():
    store = Store(":memory:")
    store.add(PAPER, [imported(paper(1)), parsed(paper(1), None), imported(paper(2)), imported(paper(3))])
    store.keep_apart(PAPER, 2, 3)
    assert listing.totals(store, PAPER) == {
        **{"kind": "paper", "objects": 3, "mentions": 4, "imported": 3, "parsed": 1, "merged": 1},
        **{"doubtful_pairs": 0, "split_pairs": 1},
        "sources": [{"source": "a.bib", "mentions": 3}, {"source": None, "mentions": 1}],
    }
