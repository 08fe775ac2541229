"""version1.db is what fill() made with the code of that format. Once released, it must not be made again."""

import shutil
from pathlib import Path

import pytest

import ecrf
from ecrf.database import queries
from ecrf.database.search import terms
from ecrf.database.store import Store
from ecrf.schemas.paper import PAPER
from ecrf.text.folding import fold
from tests.database.invented import author, cited, header, imported, paper, parsed, sources

RECORDS = [paper(1, DOI="10.1000/xyz"), paper(2, title="Über Moore und 泥炭"), paper(3), paper(4)]
MENTIONS = [*map(imported, RECORDS, "abcd"), parsed(paper(1), "e"), parsed(paper(4), "f")]
HEADER = header(20, [author("Ann Reed", email="ann@mill.example"), author("Bo Lind", affiliation="Fen University")])


def fill(path):
    store = Store(path)
    store.add(PAPER, MENTIONS)
    store.merge(PAPER, [2, 3])
    store.split(PAPER, 4, [2])
    with store.write_transaction() as connection:
        connection.execute("INSERT INTO doubts VALUES (3, 1, 0.25)")
    store.close()
    with ecrf.Database(path) as db:
        db.add(cited(21), listed_by=HEADER)


@pytest.fixture(params=["version 1", "new"])
def store(request, tmp_path):
    if request.param == "new":
        fill(tmp_path / "a.db")
    else:
        shutil.copy(Path(__file__).with_name("version1.db"), tmp_path / "a.db")
    return Store(tmp_path / "a.db", create=False)


def test_it_opens_whole(store):
    *every, citing, work = queries.iter_objects(store, PAPER)
    assert {each.id: [MENTIONS.index(mention) for mention in each.mentions] for each in every} == {
        1: [0, 4],
        2: [1, 2],
        4: [3],
        5: [5],
    }
    assert store.read_records([1, 3]) == {1: RECORDS[0], 3: every[1].record}
    assert queries.list_near_misses(store, PAPER, 9) == [(every[0], every[1], 0.25)]
    assert [link.record["name"] for link in citing.links["authors"]] == [["Ann Reed"], ["Bo Lind"]]
    assert citing.links["cites"] == ((9, "paper", paper(21)),)
    assert work.links == {"cited by": ((6, "paper", citing.record),)}


def test_its_hashes_are_those_of_this_code(store):
    assert store.find_similar(PAPER, [fold(RECORDS[1]["title"])], 1) == [[(2, 1.0)]]
    by_keys = [{"DOI": "10.1000/xyz", "author": paper(1)["author"]}, paper(1, title=None)]
    assert store.match_records(PAPER, by_keys, candidates=[[], []]) == [1, 1]
    assert store.count_terms(PAPER, terms.make_term_keys(PAPER, RECORDS)).all()
    assert [added.new_mentions for added in store.add_batches(PAPER, MENTIONS)] == [0]


def test_it_can_be_added_to(store):
    store.add(PAPER, [imported(paper(4), "g"), imported(paper(3), "h"), imported(paper(9), "i")])
    found = sources(store)
    assert (found.pop(4), found.pop(5)) in [(["d", "g"], ["f"]), (["d"], ["f", "g"])]
    assert found == {1: ["a", "e"], 2: ["b", "c", "h"], 6: ["20.pdf"], 9: ["1.pdf"], 10: ["i"]}


def test_its_people_are_found_again(store):
    with ecrf.Database(store.path) as db:
        db.add_many([HEADER, header(22, HEADER.record["author"][:1]), header(23, HEADER.record["author"][1:])])
        assert {each.id: len(each.mentions) for each in db.objects(kind="person")} == {7: 2, 8: 2}
