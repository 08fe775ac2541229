"""Undoing leaves a library as if the decision had never been made."""

import io
import json
import random
import shutil

import pytest

import ecrf
from ecrf.database.search.keys import make_search_keys
from ecrf.errors import ConflictError, NotFoundError
from ecrf.schemas.paper import PAPER
from tests.database.invented import CONFERENCE, JOURNAL, TWO_WORKS_AND_A_VAGUE_ONE, author, cited, header, paper
from tests.database.test_any_sequence import DANGLING


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def add(db, name, records):
    with open(name, "w") as file:
        json.dump([record | {"id": f"{name[0]}{at}"} for at, record in enumerate(records)], file)
    db.import_file(name)


def make_family(number):
    """Return records of which some match, some are held back by a rival, and some are in doubt."""
    title = paper(number)["title"]
    return [
        paper(number, page="101-109", DOI=f"10.1234/a{number}"),
        paper(number, page="310-318", DOI=f"10.1234/b{number}"),
        paper(number, page=None, volume=None),
        paper(number, page="101-109", note="Lent"),
        paper(number, title=f"{title}: a reply", page=None),
        paper(number, title=title.rpartition(" ")[0] + " Peat", page=None, volume=None),
    ]


def fill(db, rng):
    records = [JOURNAL, CONFERENCE, *(record for number in (2, 3, 4) for record in make_family(number))]
    rng.shuffle(records)
    add(db, "a.json", records[:10])
    add(db, "b.json", records[8:])
    db.add_many([cited(2, 1), cited(3, 2)], listed_by=header(4, [author("Ann Reed"), author("Bo Lind")], "1.pdf"))
    for stored in rng.sample(list(db), 3):
        db.set(stored.id, note=f"Mine {stored.id}", key=f"own{stored.id}")


def observe(db):
    """Return all that a user can see, what the index finds, and the rows that guide later matching."""
    every = [*db, *db.objects(kind="person")]
    db.export(exported := io.StringIO(), format="bibtex")
    keys = [make_search_keys(PAPER, mention.record, mention.parsed) for each in db for mention in each.mentions]
    with db._store.read_transaction() as connection:
        index = db._store.get_index(PAPER)
        # The search is approximate: whether it meets an unrelated title depends on how the index is divided.
        similar = [{hit for hit in hits if hit[1] > 0.5} for hits in index.find_similar([k.text for k in keys], 99)]
        exact = index.find_candidates(keys, [[]] * len(keys))
        tables = ("mentions", "merges", "doubts", "apart", "links", "edits")
        rows = {table: set(connection.execute(f"SELECT * FROM {table}")) for table in tables}
        rows["objects"] = set(connection.execute("SELECT * FROM objects WHERE size"))
    return every, exported.getvalue(), similar, exact, rows, db.stats(), db.decisions()


def decide(db, rng):
    every, doubts = list(db), db.review()
    first, second = rng.choice(doubts)[:2] if doubts and rng.random() < 0.7 else rng.sample(every, 2)
    groups = [each for each in every if len(each.mentions) > 1]
    if (choice := rng.random()) < 0.35:
        db.merge(first.id, second.id)
    elif choice < 0.75 or not groups:
        db.keep_apart(first.id, second.id)
    elif choice < 0.8:
        db.merge(first.id, first.id)
    else:
        size = len((group := rng.choice(groups)).mentions)
        db.split(group.id, rng.sample(range(1, size + 1), rng.randrange(1, size)))


@pytest.mark.parametrize("seed", range(8))
def test_any_decisions_are_undone_in_turn_even_after_reopening(seed):
    rng, db, states = random.Random(seed), ecrf.Database("a.db"), []
    fill(db, rng)
    for step in range(12):
        if states and rng.random() < 0.3:
            db.undo()
            assert observe(db) == states.pop()
        else:
            states.append(observe(db))
            decide(db, rng)
        if step % 5 == 4:
            db.close()
            db = ecrf.Database("a.db")
    while states:
        db.undo()
        assert observe(db) == states.pop()
    with pytest.raises(NotFoundError, match="nothing to undo"):
        db.undo()


@pytest.mark.parametrize("seed", range(6))
def test_undoing_in_any_order_among_other_changes_is_sound_or_refused(seed):
    rng, db = random.Random(seed), ecrf.Database("a.db")
    fill(db, rng)
    for _ in range(6):
        decide(db, rng)
    db.set(rng.choice(list(db)).id, volume="77")
    db.remove(rng.choice(list(db)).id)
    add(db, "c.json", [rng.choice(make_family(2)), paper(9)])
    for number in rng.sample(range(1, 7), 6):
        before = observe(db)
        if next(each for each in db.decisions() if each.number == number).can_undo:
            db.undo(number)
            assert sorted(each.id for work in db for each in work.mentions if not each.parsed) == sorted(
                each.id for work in before[0] for each in work.mentions if not each.parsed
            )
        else:
            with pytest.raises(ConflictError, match="changed since"):
                db.undo(number)
            assert observe(db) == before
        with db._store.read_transaction() as connection:
            assert not any(connection.execute(query).fetchall() for query in DANGLING)


@pytest.fixture
def held():
    """Two works, and a third record that is held back because it fits both."""
    db = ecrf.Database("a.db")
    add(db, "a.json", [*TWO_WORKS_AND_A_VAGUE_ONE.values(), paper(7), paper(8)])
    return db


def test_a_third_object_that_moved_goes_back(held):
    before = observe(held)
    held.keep_apart(1, 3)
    assert held.get(3).id == 2
    assert held.undo() == (1, "paper", "keep apart", (1, 3), (2, 3), False)
    assert observe(held) == before
    assert len(held.review()) == 2


def test_later_imports_go_as_if_nothing_had_been_decided(held):
    held.close()
    untouched, db = ecrf.Database(shutil.copy("a.db", "b.db")), ecrf.Database("a.db")
    db.merge(4, 5)
    db.keep_apart(1, 3)
    db.rematch()  # It rebuilds the index, and changes no object.
    db.undo()
    db.undo()
    for each in (db, untouched):
        add(each, "c.json", [paper(8), paper(7), paper(1, page="310-318")])
    assert observe(db) == observe(untouched)


def test_an_earlier_decision_about_other_objects_can_be_undone_alone(held):
    held.merge(4, 5)
    held.keep_apart(1, 3)
    add(held, "b.json", [paper(9)])
    held.undo(1)
    assert [each.id for each in held] == [1, 2, 4, 5, 6]
    assert [each.number for each in held.decisions()] == [2]


@pytest.mark.parametrize(
    "change", [lambda db: db.set(4, year=2001), lambda db: db.remove(4), lambda db: add(db, "b.json", [paper(8)])]
)
def test_a_later_change_to_the_object_refuses_the_undo(held, change):
    held.merge(4, 5)
    change(held)
    before = observe(held)
    with pytest.raises(ConflictError, match="decision 1 cannot be undone"):
        held.undo()
    assert observe(held) == before


def test_numbers_and_ids_are_not_used_again(held):
    add(held, "b.json", [paper(7)])
    assert held.split(4, [2]) == 6
    held.undo()
    add(held, "c.json", [paper(9)])
    assert (held.get(6).id, max(each.id for each in held)) == (4, 7)
    held.merge(4, 5)
    for number in (1, 0, 1 << 70, "2"):
        with pytest.raises(NotFoundError, match="no decision"):
            held.undo(number)


def test_a_table_is_undone_as_one(held):
    before = observe(held)
    held.export_doubts("pairs.csv")
    with open("pairs.csv", encoding="utf-8-sig") as file:
        head, first, second = file.readlines()
    with open("pairs.csv", "w", encoding="utf-8") as file:
        file.writelines([head, f"yes{first}", f"no{second}"])
    assert held.settle("pairs.csv").merged == 1
    held.settle("pairs.csv")
    assert held.undo().action == "settle"
    assert observe(held) == before
