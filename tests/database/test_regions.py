from dataclasses import replace
from itertools import permutations

import pytest

import ecrf
from ecrf.database import queries
from ecrf.database.adding import add_batch
from ecrf.database.matching.schema import Schema
from ecrf.database.store import Store
from ecrf.schemas.paper import PAPER
from tests.database.invented import (
    TWO_WORKS_AND_A_VAGUE_ONE,
    add_variants,
    doubts,
    groups,
    imported,
    paper,
    script_model,
    variant,
)


@pytest.fixture
def store():
    return Store(":memory:")


@pytest.fixture
def rivals(monkeypatch):
    """v fits both a and b, which differ. c is a copy of a."""
    script_model(monkeypatch, va=5, vb=5, vc=5, ab=-6, bc=-6, ac=11)


def doubted(store):
    return sorted((groups(store)[first], groups(store)[second]) for first, second, _ in doubts(store))


@pytest.mark.parametrize("size", [1, 3])
@pytest.mark.parametrize("order", list(permutations("abv")), ids="".join)
def test_a_record_that_fits_two_works_joins_neither_in_any_order(store, order, size):
    mentions = [imported(TWO_WORKS_AND_A_VAGUE_ONE[letter], letter) for letter in order]
    for start in range(0, 3, size):
        store.add(PAPER, mentions[start : start + size])
    assert sorted(groups(store).values()) == ["a", "b", "v"]
    assert {frozenset(pair) for pair in doubted(store)} >= {frozenset("av"), frozenset("bv")}
    assert groups(store)[1] == order[0]


def test_a_record_that_was_held_back_is_not_taken_by_a_later_copy(store, rivals):
    add_variants(store, "abv", "c", "A")
    assert groups(store) == {1: "acA", 2: "b", 3: "v"}
    assert doubted(store) == [("acA", "v"), ("b", "v")]


def test_an_undone_merge_leaves_the_id_and_edits_with_the_founder_and_both_sides_searchable(store, rivals):
    add_variants(store, "a", "v")
    store.edit(PAPER, 1, {"publisher": "Fen Press"})
    add_variants(store, "b")
    assert groups(store) == {1: "a", 2: "b", 3: "v"}
    assert [each.edits for each in queries.iter_objects(store, PAPER)] == [{"publisher": "Fen Press"}, {}, {}]
    assert store.match_records(PAPER, list(map(variant, "abv"))) == [1, 2, 3]


def test_a_value_that_a_user_has_set_keeps_another_work_out(store):
    store.add(PAPER, [imported(paper(1), "a")])
    store.edit(PAPER, 1, {"DOI": "10.1234/a", "page": "101-109"})
    assert store.add(PAPER, [imported(paper(1, DOI="10.1234/b"), "b")]) == [2]
    assert store.rematch(PAPER) == (0, 0, ())


def test_an_id_that_was_merged_away_comes_back(store, rivals):
    add_variants(store, "v", "b", "a", "c")
    assert groups(store) == {1: "v", 2: "ac", 3: "b"}
    store.remove([2], [], lambda _: PAPER)
    assert groups(store) == {1: "vb"}
    add_variants(store, "A")
    assert groups(store) == {1: "v", 3: "b", 4: "A"}


def test_a_record_that_was_held_back_joins_once_its_rivals_are_merged(store, rivals):
    add_variants(store, "vab")
    assert store.merge(PAPER, [2, 3]) == 1
    assert (groups(store), doubts(store)) == ({1: "vab"}, [])


def test_a_record_that_was_held_back_joins_one_rival_once_it_is_kept_from_the_other(store, rivals):
    add_variants(store, "abv")
    store.keep_apart(PAPER, 3, 2)
    assert (groups(store), doubts(store)) == ({1: "av", 2: "b"}, [])


@pytest.mark.parametrize("order", list(permutations("abv")), ids="".join)
def test_refusing_each_listed_doubt_in_turn_leaves_every_object_as_it_was(store, rivals, order):
    add_variants(store, "".join(order), "c")
    before = groups(store)
    for first, second, _ in doubts(store):
        store.keep_apart(PAPER, first, second)
    store.rematch(PAPER)
    assert (groups(store), doubts(store)) == (before, [])


def test_keeping_apart_does_not_undo_a_users_merge(store, rivals):
    add_variants(store, "abv")
    store.merge(PAPER, [1, 3])
    with pytest.raises(ecrf.EcrfError, match="1 and 3 are one object"):
        store.keep_apart(PAPER, 1, 3)


def test_a_users_merge_is_never_undone_and_settles_the_other_doubt(store, rivals):
    add_variants(store, "abv")
    store.merge(PAPER, [1, 3])
    assert doubts(store) == []
    add_variants(store, "B", "c")
    assert groups(store) == {1: "avc", 2: "bB"}


def test_a_user_may_confirm_a_merge_before_a_rival_comes(store, rivals):
    add_variants(store, "av")
    store.merge(PAPER, [1, 1])
    add_variants(store, "b")
    assert groups(store) == {1: "av", 2: "b"}


def test_both_sides_of_an_undone_merge_stay_apart_from_what_the_object_was_kept_from(store, monkeypatch):
    script_model(monkeypatch, va=5, vb=5, ab=-6, vx=0, yx=11, yv=11)
    add_variants(store, "av", "x")
    store.keep_apart(PAPER, 1, 2)
    add_variants(store, "b", "y")
    assert not any("x" in letters and set(letters) & set("av") for letters in groups(store).values())
    assert queries.compute_stats(store, PAPER)["split_pairs"] == 2


def test_a_doubt_goes_when_a_later_mention_speaks_against_it(store, monkeypatch):
    script_model(monkeypatch, ax=0, ac=9, cx=-9)
    add_variants(store, "ax")
    assert doubted(store) == [("a", "x")]
    add_variants(store, "c")
    assert (groups(store), doubts(store)) == ({1: "ac", 2: "x"}, [])


def test_a_doubt_follows_the_side_of_a_split_that_it_is_about(store, monkeypatch):
    script_model(monkeypatch, ac=9, cx=0)
    add_variants(store, "acx")
    store.split(PAPER, 1, [2])
    assert doubted(store) == [("x", "c")]


def test_parts_of_one_block_never_join_even_when_their_objects_are_opened(store, rivals):
    with store.write_transaction() as connection:
        parts = [imported(variant(letter), letter) for letter in "ac"]
        assert add_batch(connection, PAPER, store.get_index(PAPER), parts, parents=[7, 7]).objects == [1, 2]
    add_variants(store, "AC", "v", "b")
    store.rematch(PAPER)
    assert (groups(store)[1], groups(store)[2]) == ("aA", "cC")


@pytest.mark.parametrize("changes", [{}, {"note": "Read"}])
def test_an_entry_goes_to_the_side_of_a_split_that_has_its_key(store, changes):
    mentions = [imported(paper(1), "a", "reed99"), imported(paper(1), "b", "Reed1999")]
    store.add(PAPER, mentions)
    store.split(PAPER, 1, [2])
    again = [replace(each, source="export", record=each.record | changes) for each in reversed(mentions)]
    assert store.add(PAPER, again) == [2, 1]


@pytest.mark.parametrize("name", ["out.bib", "out.ris", "out.json"])
def test_a_librarys_own_export_adds_no_object(tmp_path, name):
    with ecrf.Database(tmp_path / "a.db") as db:
        records = [{"type": "book", "title": "Peat"}, *TWO_WORKS_AND_A_VAGUE_ONE.values(), paper(2), paper(2)]
        records += [paper(3), paper(4)]
        ids = db._store.add(PAPER, [imported(record, id_=f"key{at}") for at, record in enumerate(records)])
        db.split(ids[4], [2])
        db.merge(*ids[-2:])
        before = {each.id: len(each.mentions) for each in db}
        db.export(tmp_path / name)
        db.import_file(tmp_path / name)
        assert {each.id: len(each.mentions) - 1 for each in db} == before


@pytest.mark.parametrize("name", ["out.bib", "out.ris", "out.json", "out.csv", "out.jsonl"])
def test_sparse_records_without_a_type_are_known_again_in_their_export(tmp_path, name):
    records = [{"title": "Peat"}, {"author": paper(1)["author"]}, {"container-title": "Mind", "volume": "3"}]
    with ecrf.Database(":memory:") as db:
        db._store.add(PAPER, [imported(record, id_=f"key{at}") for at, record in enumerate(records)])
        db.set(2, key="chosen")
        db.export(tmp_path / name)
        assert db.import_file(tmp_path / name).new_objects == 0
        assert db.rematch() == ({}, {}, [])


@pytest.mark.parametrize("edits", [{}, {"key": "chosen", "note": "Mine"}])
@pytest.mark.parametrize("name", ["out.bib", "out.ris", "out.json", "out.csv", "out.jsonl"])
def test_an_export_does_not_cross_a_split_of_equal_records(tmp_path, name, edits):
    record = paper(1, type=None, DOI="10.1234/a")
    with ecrf.Database(":memory:") as db:
        db._store.add(PAPER, [imported(record, id_=key) for key in "xy"])
        db.split(1, [2])
        if edits:
            db.set(2, edits)
        db.export(tmp_path / name)
        db.import_file(tmp_path / name)
        assert [(len(each.mentions), each.record.get("note")) for each in db] == [(2, None), (2, edits.get("note"))]


def test_a_large_object_is_seldom_opened(store, monkeypatch):
    def log_odds(_, a, b, floor=None):  # Each record differs from a tenth of the others.
        compared.append(1)
        return -1.0 if (int(a.record["note"]) + int(b.record["note"])) % 10 == 5 else 9.0

    compared, costs = [], []
    monkeypatch.setattr(Schema, "log_odds", log_odds)
    monkeypatch.setattr(Schema, "has_disagreement", lambda *_: True)
    for start in (0, 150, 300):
        for number in range(start, start + 150):
            store.add(PAPER, [replace(imported(variant(str(number))), parsed=True)])
        costs.append(len(compared) - sum(costs))
    assert len(groups(store)) == 1
    assert costs[2] < 1.5 * costs[0]
