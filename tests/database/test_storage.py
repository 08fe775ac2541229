"""A header yields a paper and its people, references are linked to the paper that lists them, and links follow."""

import pytest

import ecrf
from ecrf.database import queries, relations
from ecrf.database.matching import TEXT
from ecrf.database.matching.schema import Attribute, Schema
from ecrf.database.storage import Parts, StorageRule
from ecrf.object_types import Mention
from tests.database.invented import author, cited, header, paper

ANN = author("Ann Reed", affiliation="Mill Lane University", email="ann@mill.example")
BO = author("Bo Lind", affiliation="Fen Institute", degree="PhD")


@pytest.fixture
def db():
    with ecrf.Database(":memory:") as database:
        yield database


def ends(db, id_):
    return {name: [link.id for link in found] for name, found in db.get(id_).links.items()}


def dump(db):
    with db._store.read_transaction() as connection:
        return list(connection.iterdump())


def test_a_header_yields_a_paper_and_its_authors_in_order(db):
    db.add(header(2, [BO]))
    id_ = db.add(header(1, [ANN, {"literal": "The Mill Consortium"}, BO], email=["desk@mill.example"]))
    found = db.get(id_)
    assert found.record["author"][0] == {"family": "Reed", "given": "Ann"}
    assert found.record["custom"] == {"email": ["desk@mill.example"]}
    assert [(link.kind, link.record) for link in found.links["authors"]] == [
        ("person", {"name": ["Ann Reed"], "affiliation": ["Mill Lane University"], "email": ["ann@mill.example"]}),
        ("person", {"name": ["Bo Lind"], "affiliation": ["Fen Institute"], "education": ["PhD"]}),
    ]
    assert ends(db, id_) == {"authors": [4, 2]}
    assert ends(db, 2) == {"wrote": [1, id_]}


def test_a_header_joins_the_paper_that_was_cited(db):
    id_ = db.add(cited(1))
    assert db.add(header(1, paper(1)["author"], type="article")) == id_
    assert (len(db), db.stats(kind="person")["objects"]) == (1, 2)
    assert db.get(id_).record["type"] == "article-journal"


def test_two_copies_of_a_paper_with_a_short_title_are_known_by_their_abstract(db):
    abstracts = {"a.pdf": "We dig peat.", "b.pdf": "We dig peat.", "c.pdf": "We burn it."}
    ids = [db.add(header(1, [ANN], source, title="Peat", abstract=text)) for source, text in abstracts.items()]
    assert ids == [1, 1, 3]
    assert db.get(1).record.keys() == {"title", "author", "abstract"}


@pytest.mark.parametrize("header_first", [True, False])
def test_references_are_linked_both_ways_and_a_repeat_adds_nothing(db, header_first):
    own, references = header(1, [ANN, BO]), [cited(7, 1), cited(5, 2), cited(7, 3)]
    if header_first:
        db.add(own)
    first, second, _ = db.add_many(references, listed_by=own)
    assert ends(db, 1) == {"authors": [2, 3], "cites": [first, second]}
    assert ends(db, first) == {"cited by": [1]}
    before = dump(db)
    db.add(own)
    db.add(header(1, [BO, ANN, author("Cy Holt")]))  # the same text, parsed otherwise
    db.add_many(references, listed_by=own)
    assert dump(db) == before


def test_references_that_were_saved_alone_are_linked_later(db):
    id_ = db.add(cited(7))
    db.add(cited(7), listed_by=header(1, []))
    assert ends(db, id_) == {"cited by": [2]}
    assert len(db.get(id_).mentions) == 1


def test_another_paper_at_the_same_path_has_its_own_links(db):
    for number in (1, 2):
        db.add(cited(number + 10), listed_by=header(number, [author("Ann Reed")], source="paper.pdf"))
    assert [ends(db, id_) for id_ in (1, 4)] == [{"authors": [2], "cites": [3]}, {"authors": [5], "cites": [6]}]


def test_links_follow_merges_and_splits(db):
    for number in (1, 2):
        db.add(cited(number + 10), listed_by=header(number, [author("Ann Reed")]))
    db.merge(2, 5)
    db.merge(3, 6)
    assert (ends(db, 5), ends(db, 3)) == ({"wrote": [1, 4]}, {"cited by": [1, 4]})
    assert ends(db, 4) == {"authors": [2], "cites": [3]}
    assert (db.split(2, [2]), db.split(3, [2])) == (5, 6)
    assert (ends(db, 2), ends(db, 4)) == ({"wrote": [1]}, {"authors": [5], "cites": [6]})


def test_a_block_and_its_parts_are_committed_together(db, monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(relations, "add_links", interrupt)
        with pytest.raises(KeyboardInterrupt):
            db.add(header(1, [ANN]))
    assert len(db) == 0
    assert ends(db, db.add(header(1, [ANN]))) == {"authors": [2]}


@pytest.mark.parametrize("together", [True, False])
def test_namesakes_on_one_paper_stay_two_however_often_it_is_saved(db, together):
    twins = [author("Wei Wang", affiliation="Fen University")] * 2
    copies = [header(1, twins, source=source) for source in "abc"]
    db.add_many(copies) if together else list(map(db.add, copies))
    assert [[mention.source for mention in each.mentions] for each in db.objects(kind="person")] == [list("abc")] * 2
    assert db.review(kind="person") == []


def test_a_wrong_listing_document_is_refused(db):
    with pytest.raises(ecrf.EcrfError, match="cannot be listed by a citation: give a header"):
        db.add(cited(1), listed_by=cited(2))
    with pytest.raises(ecrf.EcrfError, match="leave `listed_by` out"):
        db.add(header(1, []), listed_by=header(2, []))
    assert len(db) == 0


def test_another_kind_needs_only_a_storage_rule(db):
    def listed(kind, key):
        return Schema(name=kind, attributes=(Attribute(name=key, role="key", matcher=TEXT, multivalued=True),))

    def goods(record, shop_id):
        return ({"product": [product]} for product in record["stock"])

    shop, product = listed("shop", "shop"), listed("product", "product")
    rule = StorageRule(
        schema=shop,
        make_record=lambda record: {"shop": record["shop"]},
        parts=(Parts(relation=relations.Relation("sells", "sold by"), schema=product, make_records=goods),),
    )
    pages = [{"shop": ["Fen Stores"], "stock": ["Spade", "Rake"]}, {"shop": ["Mill Supply"], "stock": ["RAKE"]}]
    assert db._store.add_blocks(rule, [Mention(page, page["shop"][0], 1, parsed=True) for page in pages]) == [1, 2]
    spade, rake = queries.iter_objects(db._store, product)
    assert (spade.columns, rake.record) == (("product",), {"product": ["Rake"]})
    assert rake.links == {"sold by": ((1, "shop", {"shop": ["Fen Stores"]}), (2, "shop", {"shop": ["Mill Supply"]}))}


def test_matching_again_never_joins_two_authors_of_one_paper_unless_a_user_has(db):
    db.add(header(1, [ANN, ANN]))
    with db._store.write_transaction() as connection:  # as if an earlier matcher had seen no likeness
        connection.execute("DELETE FROM apart")
    assert (db.rematch(), db.review(kind="person")) == (({}, {}, []), [])
    db.merge(2, 3)
    assert (db.rematch(), ends(db, 1)) == (({}, {}, []), {"authors": [2]})
