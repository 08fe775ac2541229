import csv
import json
import random
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import pytest

import ecrf
from ecrf.database import corrections
from ecrf.formats.pair_table import Pair, write_pair_table
from ecrf.object_types import Settled
from tests.database.invented import TWO_WORKS_AND_A_VAGUE_ONE, author, header, paper

NOTHING = Settled(0, 0, 0, 0, 0, 0)


@pytest.fixture
def db(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with ecrf.Database("a.db") as database:
        yield database


def fill(db, records):
    """Import records with the ids k0, k1 and so on, and return their mentions."""
    Path("a.jsonl").write_text("".join(json.dumps(each | {"id": f"k{at}"}) + "\n" for at, each in enumerate(records)))
    db.import_file("a.jsonl")
    by_id = {mention.id: mention for each in db for mention in each.mentions}
    return [by_id[f"k{at}"] for at in range(len(records))]


def answer(*answers, path="pairs.csv"):
    with open(path, encoding="utf-8-sig", newline="") as file:
        headings, *rows = csv.reader(file)
    with open(path, "w", encoding="utf-16", newline="") as file:
        filled = [[word, *row[1:]] for word, row in zip(answers, rows, strict=True)]
        csv.writer(file, delimiter=";").writerows([headings, *filled])
    return path


def make_table(*rows):
    Path("pairs.csv").unlink(missing_ok=True)
    write_pair_table([Pair(first, second, 0.5) for first, second, _ in rows], "pairs.csv")
    return answer(*(word for _, _, word in rows))


def groups(db):
    return sorted([int(mention.id[1:]) for mention in each.mentions] for each in db)


def test_answers_merge_and_keep_apart_once(db):
    fill(db, list(map(paper, range(6))))
    assert db.export_doubts("pairs.csv", doubts=[db.compare(1, 2), db.compare(3, 4), db.compare(5, 6)]) == 3
    assert db.settle(answer("Yes", "no", "")) == NOTHING._replace(merged=1, kept_apart=1, blank=1)
    assert db.settle("pairs.csv") == NOTHING._replace(unchanged=2, blank=1)
    assert groups(db) == [[0, 1], [2], [3], [4], [5]]
    assert db.compare(3, 4).verdict == "kept apart"


def test_a_changed_answer_replaces_the_earlier_one(db):
    a, b = fill(db, [paper(1), paper(2)])
    db.settle(make_table((a, b, "yes")))
    assert db.settle(make_table((a, b, "no"))) == NOTHING._replace(split=1)
    assert [each.id for each in db] == [1, 2]
    assert db.settle(make_table((a, b, "yes"))) == NOTHING._replace(merged=1)


def test_other_mentions_follow_the_record_that_they_match(db):
    mentions = fill(db, [paper(1), paper(2), paper(1, page=None), paper(2, page=None)])
    db.merge(1, 2)
    db.settle(make_table((*mentions[:2], "no")))
    assert groups(db) == [[0, 2], [1, 3]]


@pytest.mark.parametrize("seed", range(10))
def test_every_consistent_answer_holds_afterwards(db, seed):
    rng = random.Random(seed)
    mentions = fill(db, [paper(at % 4, note=f"copy {at}") for at in range(10)])
    truth = [rng.randrange(3) for _ in mentions]
    pairs = rng.sample(list(combinations(range(10), 2)), 14)
    table = make_table(*((mentions[a], mentions[b], "yes" if truth[a] == truth[b] else "no") for a, b in pairs))
    db.settle(table)
    holder = {at: number for number, group in enumerate(groups(db)) for at in group}
    assert [holder[a] == holder[b] for a, b in pairs] == [truth[a] == truth[b] for a, b in pairs]
    assert db.settle(table) == NOTHING._replace(unchanged=14)


@pytest.mark.parametrize(("last", "message"), [("perhaps", "pairs.csv:4: .*not understood"), ("no", "contradicts")])
def test_a_faulty_table_changes_nothing(db, last, message):
    a, b, c = fill(db, list(map(paper, range(3))))
    with pytest.raises(ecrf.EcrfError, match=message):
        db.settle(make_table((a, b, "yes"), (b, c, "yes"), (a, c, last)))
    assert len(db) == 3


def test_an_interrupted_table_changes_nothing(db, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    a, b, c, d = fill(db, [paper(1), paper(2), paper(3), paper(3, page=None)])
    monkeypatch.setattr(corrections, "split", interrupt)
    with pytest.raises(KeyboardInterrupt):
        db.settle(make_table((a, b, "yes"), (c, d, "no")))
    assert groups(db) == [[0], [1], [2, 3]]
    assert db.search(paper(2)["title"])[0].id == 2


def test_an_absent_record_is_reported_and_the_rest_applied(db):
    a, b = fill(db, [paper(1), paper(2)])
    with pytest.warns(ecrf.EcrfWarning, match="pairs.csv:3: the answer was not used"):
        done = db.settle(make_table((a, b, "yes"), (a, replace(b, record=paper(3)), "yes")))
    assert done == NOTHING._replace(merged=1, unused=1)


def test_equal_records_are_told_apart_by_their_sources(db):
    a, b, c, other = fill(db, [*[paper(1)] * 3, paper(2)])
    db.settle(make_table((a, replace(c, source="elsewhere/a.jsonl"), "no")))
    assert groups(db) == [[0, 1], [2], [3]]
    with pytest.warns(ecrf.EcrfWarning, match="which two objects"):
        assert db.settle(make_table((replace(b, source="b.ris"), other, "yes"))).unused == 1
    db.settle(make_table((c, other, "yes")))
    assert groups(db) == [[0, 1], [2, 3]]


def test_writing_again_keeps_the_answers_but_replaces_no_other_file(db):
    a, b = fill(db, [paper(1), paper(2)])
    assert db.export_doubts(make_table((a, b, "yes"))) == 0
    assert db.settle("pairs.csv").merged == 1
    for path, message in (("a.jsonl", "not replaced"), ("a.db", "database itself")):
        with pytest.raises(ecrf.EcrfError, match=message):
            db.export_doubts(path)


def test_people_are_settled(db):
    db.add_many(header(number, [author("Ann Reed")]) for number in (1, 2))
    assert db.export_doubts("pairs.csv", kind="person") == 1
    assert db.settle(answer("yes")).merged == 1
    assert (db.review(kind="person"), db.stats(kind="person")["objects"]) == ([], 1)


def test_a_users_kind_is_settled_by_a_process_that_was_not_given_it(db):
    kind = ecrf.Kind(name="tool", attributes={"name": {"role": "key"}})
    db.add_many(
        ecrf.Result(kind="tool", text=name, spans=(), record={"name": [name]}, confidence=1.0, definition=kind)
        for name in ("Rake", "Harrow")
    )
    db.export_doubts("pairs.csv", doubts=[db.compare(1, 2)])
    with ecrf.Database("a.db") as again:
        assert again.settle(answer("yes")).merged == 1
    assert db.get(2).record == {"name": ["Harrow", "Rake"]}


def test_a_no_lets_a_record_that_fitted_two_works_join_the_other(db):
    _, b, vague = fill(db, list(TWO_WORKS_AND_A_VAGUE_ONE.values()))
    db.settle(make_table((b, vague, "no")))
    assert groups(db) == [[0, 2], [1]]


def test_answers_outlast_matching_again(db):
    a, b, c, d = fill(db, [paper(1), paper(2), paper(3), paper(3, page=None)])
    db.settle(make_table((a, b, "yes"), (c, d, "no")))
    db.rematch()
    assert groups(db) == [[0, 1], [2], [3]]
