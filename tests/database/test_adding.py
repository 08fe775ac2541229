import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ecrf.database import objects, queries
from ecrf.database import store as store_module
from ecrf.database.store import Store
from ecrf.schemas.paper import PAPER
from tests.database.invented import imported, paper, parsed, sources


@pytest.fixture
def store():
    return Store(":memory:")


@pytest.fixture(params=[1, 4000], ids=["one by one", "together"])
def batches(request, monkeypatch):
    monkeypatch.setattr(store_module, "BATCH_MENTIONS", request.param)


def test_noisy_mentions_of_one_work_join(store, batches):
    misspelt = paper(1)["title"].replace("a", "e", 1).lower()
    mentions = [imported(paper(1)), imported(paper(2)), parsed(paper(1, title=misspelt, volume=None))]
    assert store.add(PAPER, mentions) == [1, 2, 1]


def test_a_mention_is_its_source_its_id_and_its_content(store, batches):
    same = [imported(paper(1)), imported(dict(reversed(paper(1).items())))]
    others = [imported(paper(1), source="b.bib"), imported(paper(1), id_="other"), imported(paper(1, note="read"))]
    assert sum(added.new_mentions for added in store.add_batches(PAPER, same + others + same + others)) == 4
    assert sources(store) == {1: ["a.bib", "b.bib", "a.bib", "a.bib"]}


def test_a_block_is_its_text_however_it_is_parsed(store):
    store.add(PAPER, [parsed(paper(1)), parsed(paper(1, volume=None), confidence=0.5), parsed(paper(1), number=2)])
    assert [mention.id for mention in queries.fetch_objects(store, PAPER, [1])[0].mentions] == [1, 2]


@pytest.mark.parametrize("missing", ["title", "author", "issued"])
def test_a_record_without_a_key_attribute_comes_in(store, missing):
    record = paper(1, **{missing: None})
    assert store.add(PAPER, [imported(record), imported(record, source="b.bib")]) == [1, 1]
    assert store.read_records([1]) == {1: record}


def test_empty_records_join_nothing(store):
    assert store.add(PAPER, [parsed({}), parsed({}, number=2), imported({"type": "book"})]) == [1, 2, 3]


def test_a_record_without_a_title_is_found_by_its_identifier(store, batches):
    bare = paper(1, DOI="10.1000/xyz", title=None, page=None)
    assert store.add(PAPER, [imported(paper(1, DOI="10.1000/xyz")), parsed(bare)]) == [1, 1]


def test_a_full_mention_unites_two_halves(store, batches):
    halves = [imported(paper(1, page=None)), parsed(paper(1, title=None))]
    assert store.add(PAPER, halves) == [1, 2]
    assert store.add(PAPER, [imported(paper(1), source="b.bib")]) == [1]
    assert sources(store) == {1: ["a.bib", "list.txt", "b.bib"]}
    assert store.add(PAPER, halves) == [1, 1]


def test_ids_that_were_merged_away_within_a_call_are_not_returned(store, batches):
    mentions = [imported(paper(1, page=None)), parsed(paper(1, title=None)), imported(paper(1), source="b.bib")]
    assert store.add(PAPER, mentions) == [1, 1, 1]
    assert list(sources(store)) == [1]


def test_a_much_cited_work_keeps_every_mention_but_few_samples(store, batches):
    store.add(PAPER, [parsed(paper(1, note=f"copy {n}"), number=n) for n in range(40)])
    store.add(PAPER, [imported(paper(1))])
    assert list(map(len, sources(store).values())) == [41]
    with store.read_transaction() as connection:
        samples = objects.read_clusters(connection, [1])[1].samples
    assert len(samples) <= objects.MAX_SAMPLES + 1
    assert (paper(1), False) in samples


@settings(max_examples=25)
@given(st.lists(st.integers(0, 5), min_size=1, max_size=12), st.integers(0, 12))
def test_mentions_group_by_work_in_any_order_and_batches(works, cut):
    store = Store(":memory:")
    mentions = [parsed(paper(work), number=at) for at, work in enumerate(works)]
    ids = store.add(PAPER, mentions[:cut]) + store.add(PAPER, mentions[cut:])
    assert ids == [list(dict.fromkeys(works)).index(work) + 1 for work in works]


@pytest.mark.parametrize("mention", [imported, parsed])
def test_a_main_title_without_a_year_finds_the_whole_one(store, batches, mention):
    whole = paper(1, title="Fire and fen: peat loss in the Baltic lowlands since the Bronze Age")
    cut = paper(1, title="Fire and fen", issued=None)
    assert store.add(PAPER, [imported(whole), mention(cut, source="b.csv")]) == [1, 1]


def test_equal_imports_join_however_sparse_but_parsed_scraps_do_not(store, batches):
    titles = ["Salt marshes of the northern coast"] * 3 + ["Peat"] * 2
    mentions = [imported({"title": title}, id_=str(at)) for at, title in enumerate(titles)]
    scraps = [parsed({"title": "Editorial"}, number=number) for number in (1, 2)]
    assert store.add(PAPER, mentions + scraps) == [1, 1, 1, 2, 2, 3, 4]


@pytest.mark.parametrize("word", ["methane", "methanol", "methylene"])
def test_compounds_one_letter_apart_stay_apart(store, word):
    records = [paper(1, title=f"Oxidation of {each} on platinum", page=None, DOI=None) for each in (word, word[1:])]
    assert store.add(PAPER, map(imported, records)) == [1, 2]
