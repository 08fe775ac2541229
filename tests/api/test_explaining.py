import json
import pickle

import pytest

import ecrf
from ecrf.database.matching.schema import Schema
from tests.database.invented import CONFERENCE, JOURNAL, TWO_WORKS_AND_A_VAGUE_ONE, author, header, paper


@pytest.fixture
def fill(tmp_path):
    with ecrf.Database(":memory:") as db:

        def fill(*records):
            (tmp_path / "a.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
            db.import_file(tmp_path / "a.jsonl")
            return db

        yield fill


def test_each_further_mention_has_its_reasons(fill):
    stored, (similar, equal), doubts = fill(paper(1), paper(1, page=None), paper(1)).explain(1)
    assert (stored.id, doubts) == (1, ())
    assert (similar.mention, similar.matches, similar.by_user) == (2, 1, False)
    assert similar.probability > 0.9
    assert any(field == "title" and weight > 0 for field, _, weight in similar.reasons)
    assert equal == (3, 1, 1.0, (), False)


def test_the_ties_show_where_two_halves_were_joined(fill):
    db = fill(paper(1), paper(2), paper(1, page=None), paper(2, page=None))
    db.merge(1, 2)
    memberships = db.explain(2).memberships
    assert [each.mention for each in memberships] == [2, 3, 4]
    [weak] = [each for each in memberships if each.probability < 0.5]
    assert {weak.mention % 2, weak.matches % 2} == {0, 1}
    assert weak.by_user


def test_a_large_object_takes_few_comparisons_for_each_mention(fill, monkeypatch):
    db = fill(*(paper(1, note=f"copy {number}") for number in range(1500)))
    compared, log_odds = [], Schema.log_odds
    monkeypatch.setattr(Schema, "log_odds", lambda *pair: compared.append(1) or log_odds(*pair))
    assert [each.mention for each in db.explain(1).memberships] == list(range(2, 1501))
    assert len(compared) < 6000


def test_a_doubt_is_a_triple_with_reasons(fill):
    db = fill(paper(9))
    db.add_many(header(number, [author("Ann Reed")]) for number in (1, 2))
    [doubt] = db.review(kind="person")
    first, second, probability = doubt
    assert (doubt.verdict, doubt.mentions) == ("doubtful", (1, 1))
    assert any(field == "name" and weight > 0 for field, _, weight in doubt.reasons)
    assert pickle.loads(pickle.dumps(doubt)).reasons == doubt.reasons
    [seen_from_second] = db.explain(second.id).doubts
    for same in (seen_from_second, db.compare(second.id, first.id)):
        assert (same.first.id, same.second.id, same.probability) == (second.id, first.id, probability)
        assert same.reasons == doubt.reasons


def test_any_two_objects_are_compared(fill):
    db = fill(paper(1), paper(2), paper(3, title=paper(1)["title"]), paper(1, page=None))
    assert (db.compare(1, 2).verdict, db.compare(1, 2).probability) == ("unrelated", 0)
    assert db.compare(1, 3).verdict == "different"
    assert {weight > 0 for _, _, weight in db.compare(1, 3).reasons} == {True, False}
    assert db.compare(1, db.split(1, [2])).verdict == "kept apart"


@pytest.mark.parametrize(("other", "message"), [(1, "are one object"), (3, "is a person"), (9, "no object 9")])
def test_what_cannot_be_compared_is_refused(fill, other, message):
    db = fill(paper(9))
    db.add(header(1, [author("Ann Reed")]))
    with pytest.raises(ecrf.EcrfError, match=message):
        db.compare(1, other)


def test_a_record_that_fits_two_works_is_overruled(fill):
    db = fill(*TWO_WORKS_AND_A_VAGUE_ONE.values())
    doubts = db.explain(3).doubts
    assert {(doubt.second.id, doubt.verdict) for doubt in doubts} == {(1, "overruled"), (2, "overruled")}


def test_versions_are_listed_but_are_no_citations(fill):
    db = fill(JOURNAL, CONFERENCE)
    assert db.compare(1, 2).verdict == "versions"
    assert [(first.id, second.id) for first, second in db.versions()] == [(1, 2)]
    assert (list(db.citations()), db.most_cited()) == ([], [])


def save_page(db, source, number):
    """Save a homepage of Ann Reed's that lists one paper."""
    owner = {"name": ["Ann Reed"], "email": ["ann@mill.example"]}
    page = ecrf.Result(kind="homepage", text="Ann", spans=(), record=owner, confidence=1, source=source)
    work = paper(number, author=[author("A. Reed")])
    listed = ecrf.Result(kind="citation", text=work["title"], spans=(), record=work, confidence=1, source=source)
    db.add(listed, listed_by=page)


def test_the_owner_of_two_pages_is_tied_to_their_authors_by_no_user(fill):
    db = fill(paper(9))
    save_page(db, "a", 1)
    save_page(db, "b", 2)
    [owner] = db.objects(kind="person")
    assert [each.by_user for each in db.explain(owner.id).memberships] == [False] * 3
    db.merge(owner.id, owner.id)
    save_page(db, "a", 3)
    assert [each.by_user for each in db.explain(owner.id).memberships] == [True, True, True, False]


def test_two_pages_that_matching_joined_can_come_apart_with_their_authors(fill, monkeypatch):
    db = fill(paper(9))
    save_page(db, "a", 1)
    save_page(db, "b", 2)
    monkeypatch.setattr(Schema, "log_odds", lambda *_: -9.0)
    db.rematch(kind="person")
    assert [[each.source for each in person.mentions] for person in db.objects(kind="person")] == [["a"] * 2, ["b"] * 2]


def test_a_doubt_between_versions_says_that_they_are_versions(fill):
    db = fill(JOURNAL, CONFERENCE)
    with db._store.write_transaction() as connection:
        connection.execute("INSERT OR REPLACE INTO doubts VALUES (1, 2, 0.3)")
    assert [doubt.verdict for doubt in (*db.review(), *db.explain(2).doubts, db.compare(1, 2))] == ["versions"] * 3
