import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ecrf import EcrfError
from ecrf.database import queries
from ecrf.database.store import Store
from ecrf.schemas.paper import PAPER
from tests.database.invented import imported, paper, parsed, sources


@pytest.fixture
def store():
    """Objects 1 (a, b, c), 2 (d) and 3 (e)."""
    store = Store(":memory:")
    store.add(PAPER, [imported(paper(work), source) for work, source in zip([1, 1, 1, 2, 3], "abcde", strict=True)])
    return store


def test_a_merged_id_resolves_through_any_number_of_merges(store):
    assert (store.merge(PAPER, [3, 2]), store.merge(PAPER, [3, 1]), store.merge(PAPER, [2, 3])) == (2, 1, 1)
    assert sources(store) == {1: list("abcde")}
    assert [each.id for each in queries.fetch_objects(store, PAPER, [3, 2, 1])] == [1, 1, 1]
    assert store.read_records([3]) == {3: paper(1)}


def test_a_merge_is_remembered(store):
    store.merge(PAPER, [1, 2])
    assert store.add(PAPER, [imported(paper(2), "f"), parsed(paper(1)), imported(paper(4))]) == [1, 1, 4]


def test_a_split_is_remembered(store):
    assert store.split(PAPER, 1, [2]) == 4
    assert store.add(PAPER, [imported(paper(1), "b"), imported(paper(1), "f"), parsed(paper(1))]) == [4, 1, 1]
    assert sources(store)[4] == ["b"]


def test_a_split_outlives_later_merges_and_splits(store):
    store.split(PAPER, 1, [2, 3])
    store.split(PAPER, 4, [2])
    store.merge(PAPER, [2, 4])
    store.add(PAPER, [imported(paper(1), "f")])
    assert sources(store) == {1: ["a", "f"], 2: ["b", "d"], 3: ["e"], 5: ["c"]}


def test_a_merge_takes_back_a_split(store):
    store.merge(PAPER, [1, store.split(PAPER, 1, [2])])
    assert sources(store)[1] == list("abc")
    assert queries.compute_stats(store, PAPER)["split_pairs"] == 0


def test_undoing_a_merge_brings_back_the_id_and_the_record(store):
    store.merge(PAPER, [1, 2])
    assert store.split(PAPER, 1, [4]) == 2
    assert store.read_records([1, 2]) == {1: paper(1), 2: paper(2)}
    assert store.match_records(PAPER, [paper(2), paper(1), paper(9)]) == [2, 1, None]


def test_the_id_stays_with_the_first_mention(store):
    assert store.split(PAPER, 1, [1]) == 1
    assert sources(store) == {1: ["a"], 2: ["d"], 3: ["e"], 4: ["b", "c"]}


def test_objects_that_are_kept_apart_are_not_united(store):
    assert store.add(PAPER, [imported(paper(7, page=None)), parsed(paper(7, title=None))]) == [4, 5]
    store.keep_apart(PAPER, 5, 4)
    store.add(PAPER, [imported(paper(7), "f")])
    assert {4, 5} <= sources(store).keys()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda store: store.split(PAPER, 2, [1]), "only one mention"),
        (lambda store: store.split(PAPER, 1, [2, 4]), "no mention 4"),
        (lambda store: store.split(PAPER, 1, [0]), "no mention 0"),
        (lambda store: store.split(PAPER, 1, [1, 2, 3]), "not all"),
        (lambda store: store.split(PAPER, 1, []), "name some"),
        (lambda store: store.merge(PAPER, [1, 2, 9]), "no object 9"),
        (lambda store: store.merge(PAPER, [1, 2**70]), "no object"),
        (lambda store: store.keep_apart(PAPER, 1, 1), "one object"),
    ],
)
def test_a_wrong_correction_changes_nothing(store, call, message):
    before = sources(store)
    with pytest.raises(EcrfError, match=message):
        call(store)
    assert sources(store) == before


@settings(max_examples=30)
@given(st.lists(st.tuples(st.booleans(), st.integers(0, 99), st.integers(0, 99)), max_size=8))
def test_any_corrections_lose_no_mention_and_no_id(steps):
    store = Store(":memory:")
    store.add(PAPER, [imported(paper(at // 2), source) for at, source in enumerate("abcdef")])
    followed = {1: "a", 2: "c", 3: "e"}
    for is_merge, first, second in steps:
        groups = sources(store)
        id_ = list(groups)[first % len(groups)]
        if is_merge:
            store.merge(PAPER, [id_, list(groups)[second % len(groups)]])
        elif groups[id_][1:]:
            at = second % len(groups[id_])
            parted = store.split(PAPER, id_, [at + 1])
            assert sources(store)[parted] == [groups[id_][at]]
    assert sorted(source for group in sources(store).values() for source in group) == list("abcdef")
    for each, source in zip(queries.fetch_objects(store, PAPER, followed), followed.values(), strict=True):
        assert source in [mention.source for mention in each.mentions]
