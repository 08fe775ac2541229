from itertools import permutations

import pytest

import ecrf
from ecrf.database import queries
from ecrf.database.store import Store
from ecrf.schemas.paper import PAPER
from tests.database.invented import CONFERENCE, JOURNAL, imported, paper, parsed


def versions(store):
    """Map each object that has versions to their ids."""
    every = queries.iter_objects(store, PAPER)
    return {each.id: [link.id for link in each.links["version"]] for each in every if "version" in each.links}


@pytest.fixture
def store():
    """Objects 1 (an article from a and c), 2 (its conference paper from b) and 3 (another work from d)."""
    store = Store(":memory:")
    for record, source in zip([JOURNAL, CONFERENCE, JOURNAL, paper(2)], "abcd", strict=True):
        store.add(PAPER, [imported(record, source)])
    return store


@pytest.mark.parametrize("records", list(permutations([JOURNAL, JOURNAL | {"note": "Read"}, CONFERENCE])))
def test_versions_are_linked_once_in_any_order(records):
    store = Store(":memory:")
    for record in records:
        store.add(PAPER, [imported(record)])
    assert versions(store) == {1: [2], 2: [1]}
    with store.read_transaction() as connection:
        assert connection.execute("SELECT count(*) FROM links").fetchone() == (1,)


def test_merging_two_versions_unlinks_them_until_they_are_split(store):
    store.merge(PAPER, [1, 2])
    assert versions(store) == {}
    store.split(PAPER, 1, [2])
    assert versions(store) == {1: [2], 2: [1]}


def test_a_link_follows_its_work_through_a_merge_and_a_split(store):
    store.merge(PAPER, [2, 3])
    store.merge(PAPER, [store.split(PAPER, 1, [2]), 1])
    assert versions(store) == {1: [2], 2: [1]}
    store.split(PAPER, 2, [1])
    assert versions(store) == {1: [2], 2: [1]}


@pytest.mark.parametrize(("source", "expected"), [("a", {1: [2], 2: [1]}), ("b", {})])
def test_a_link_lasts_as_long_as_both_versions(store, source, expected):
    store.remove([], [source], lambda _: PAPER)
    assert versions(store) == expected


def test_a_link_goes_with_the_mention_that_was_a_version(store):
    store.merge(PAPER, [2, 3])
    store.remove([], ["b"], lambda _: PAPER)
    assert versions(store) == {}


def test_a_plain_lists_reference_counts_as_a_citation_though_it_has_a_version():
    with ecrf.Database(":memory:") as db:
        db._store.add(PAPER, [parsed(JOURNAL), imported(CONFERENCE)])
        assert versions(db._store) == {1: [2], 2: [1]}
        assert [(each.work.id, each.citations) for each in db.most_cited()] == [(1, 1)]
