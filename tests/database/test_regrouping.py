"""merged_by_release.db is what ecrf 0.1.0 made of RELEASED_IMPORTS, followed by `db merge 3 4` and `db split 5 2`."""

import shutil
from pathlib import Path
from random import Random

import pytest

from ecrf.database import queries, regrouping
from ecrf.database.store import Store
from ecrf.schemas.paper import PAPER
from ecrf.text.folding import fold
from tests.database.invented import TWO_WORKS_AND_A_VAGUE_ONE as FAMILY
from tests.database.invented import add_variants, doubts, groups, imported, paper, script_model

RELEASED_IMPORTS = {**{key: FAMILY[key] for key in "avb"}, "c": paper(2), "d": paper(3), "e": paper(4), "f": paper(4)}


@pytest.fixture
def store():
    return Store(":memory:")


@pytest.fixture
def released(tmp_path):
    store = Store(shutil.copy(Path(__file__).with_name("merged_by_release.db"), tmp_path))
    assert groups(store) == {1: "av", 2: "b", 3: "cd", 5: "e", 6: "f"}
    return store


def dump(store):
    with store.read_transaction() as connection:
        tables = ("mentions", "objects", "doubts", "apart", "links", "merges", "keys", "edits")
        return {table: connection.execute(f"SELECT * FROM {table}").fetchall() for table in tables}


def test_the_releases_merges_are_mended_and_what_may_be_a_users_is_kept_and_reported(released):
    assert released.rematch(PAPER) == (0, 1, (3,))
    assert groups(released) == {1: "a", 2: "b", 3: "cd", 5: "e", 6: "f", 7: "v"}
    assert {pair[:2] for pair in doubts(released)} >= {(1, 7), (2, 7)}
    assert list(released.read_records([4])) == [4]
    before = dump(released)
    assert (released.rematch(PAPER), dump(released)) == ((0, 0, (3,)), before)


def test_a_merge_that_a_user_confirms_is_no_longer_reported(released):
    released.merge(PAPER, [3, 4])
    assert released.rematch(PAPER).disputed == ()


def test_adding_to_the_releases_file_keeps_what_may_be_a_users_merge(released):
    released.add(PAPER, [imported(paper(3, note="Read"), "g"), imported(paper(2), "h")])
    assert groups(released)[3] == "cdgh"


def test_a_failure_changes_nothing(released, monkeypatch):
    before = Path(released.path).read_bytes()
    monkeypatch.setattr(regrouping.near_pairs, "write_pairs", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        released.rematch(PAPER)
    assert released.find_similar(PAPER, [fold(paper(2)["title"])], 1) == [[(3, 1.0)]]
    released.close()
    assert Path(released.path).read_bytes() == before


def test_a_better_model_merges_and_splits_but_keeps_ids_edits_and_corrections(store, monkeypatch):
    script_model(monkeypatch, ab=9, cd=0)
    add_variants(store, "abcdefgh")
    store.edit(PAPER, 3, {"publisher": "Fen Press"})
    store.merge(PAPER, [4, 5])
    store.keep_apart(PAPER, 6, 7)
    script_model(monkeypatch, ab=-9, cd=9, ef=-9, gh=9)
    assert store.rematch(PAPER) == (1, 1, ())
    assert groups(store) == {1: "a", 2: "cd", 4: "ef", 6: "g", 7: "h", 8: "b"}
    assert [(each.id, each.edits) for each in queries.fetch_objects(store, PAPER, [3])] == [
        (2, {"publisher": "Fen Press"})
    ]
    assert doubts(store) == []


def test_an_edit_does_not_drive_out_the_mention_that_it_overrules(store):
    store.add(PAPER, [imported(paper(1), "a"), imported(paper(1, DOI="10.1234/wrong"), "b")])
    store.edit(PAPER, 1, {"DOI": "10.1234/right"})
    assert (store.rematch(PAPER), groups(store)) == ((0, 0, ()), {1: "ab"})


def test_the_index_follows_a_split(store, monkeypatch):
    titles = [paper(number)["title"] for number in (1, 2)]
    script_model(monkeypatch, ab=9)
    store.add(PAPER, [imported(paper(1, title=title, note=note)) for title, note in zip(titles, "ab", strict=True)])
    script_model(monkeypatch, ab=-9)
    assert store.rematch(PAPER).split == 1
    hits = store.find_similar(PAPER, list(map(fold, titles)), 9)
    assert [[id_ for id_, score in each if score > 0.9] for each in hits] == [[1], [2]]


def test_an_empty_database_stays_empty(store):
    assert store.rematch(PAPER) == (0, 0, ())


@pytest.mark.parametrize("seed", range(30))
def test_any_order_of_arrival_ends_alike_once_matched_again(monkeypatch, seed):
    random, letters = Random(seed), list("abcdefgh")
    script_model(monkeypatch, **{a + b: random.choice([-6, -1, 3, 5, 9]) for a in letters for b in letters if a < b})
    outcomes = set()
    for batches in (["".join(letters)], random.sample(letters, len(letters))):
        add_variants(store := Store(":memory:"), *batches)
        store.rematch(PAPER)
        name = {id_: frozenset(each) for id_, each in groups(store).items()}
        pairs = frozenset((frozenset((name[a], name[b])), probability) for a, b, probability in doubts(store))
        outcomes.add((frozenset(name.values()), pairs))
    assert len(outcomes) == 1


@pytest.mark.parametrize("seed", [*range(60), 303])  # The last needs a second round.
def test_corrections_hold_through_any_imports_and_matching_again_twice_changes_nothing(store, monkeypatch, seed):
    random, letters = Random(seed), "abcdefghij"
    script_model(monkeypatch, **{a + b: random.choice([-6, -1, 3, 5, 9]) for a in letters for b in letters if a < b})
    add_variants(store, *letters[:6])
    merged = groups(store)[1]
    store.merge(PAPER, [random.choice(list(groups(store))), 1])
    apart = [groups(store)[id_] for id_ in list(groups(store))[-2:]]
    if len(apart) == 2:
        store.keep_apart(PAPER, *list(groups(store))[-2:])
    add_variants(store, *letters[6:], "AB")
    for _ in range(2):
        found = list(map(set, groups(store).values()))
        assert any(each >= set(merged) for each in found)
        assert len(apart) < 2 or not any(each & set(apart[0]) and each & set(apart[1]) for each in found)
        store.rematch(PAPER)
    assert list(map(set, groups(store).values())) == found
