import json
import lzma
import sqlite3
from contextlib import closing
from itertools import islice
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.speed.lookup import add_typos, format_reference
from ecrf.database.search import _postings
from ecrf.database.search.held import search_texts
from ecrf.database.search.index import TextIndex
from ecrf.database.search.segments import create_tables
from ecrf.text.folding import fold

TITLES = ["bread and ovens in northern towns", "mills of the north", "tides", "a history of rope and twine", "q"]


@pytest.fixture
def index():
    with closing(sqlite3.connect(":memory:")) as connection:
        create_tables(connection)
        yield TextIndex(connection, "titles")


def ids(index, query, limit=1):
    return [id for id, _ in index.search([query], limit)[0]]


def test_each_addition_is_found_at_once_and_after_merges(index):
    for id, title in enumerate(TITLES):
        index.add([id], [title])
        assert index.search(TITLES[: id + 1], 1) == [[(earlier, 1)] for earlier in range(id + 1)]


@pytest.mark.parametrize(
    ("title", "query"),
    [
        ("Salt marshes of the Wash", "Slat marshes of teh Wash"),
        ("Salt marshes of the Wash", "Salt marshes of"),
        ("Salt marshes of the Wash", "Adler, R. (2001). Salt marshes of the Wash. Coastal History, 3(1), 1-20."),
        ("Granaries", "Granares"),
        ("Salt", "Adler, R. (2001). Salt. York: Ouse Press, second edition."),
        ("Мерзлые грунты и фундаменты", "Иванов И. И. Мёрзлые грунты и фундаметы // Вестник. 2012."),
        ("城市雨水管网的优化设计", "王小明. 城市雨水管网的优化设计研究[J]. 给水排水, 2018."),
    ],
)
def test_a_title_is_found_from_a_likeness_or_a_reference(index, title, query):
    index.add(range(len(TITLES) + 1), [fold(title), *TITLES])
    assert ids(index, fold(query)) == [0]


def test_nothing_matches_nothing(index):
    assert index.search(["tides"], 3) == [[]]
    index.add([1, 2], ["", "tides"])
    assert index.search(["", "zebra", "tides"], 3) == [[], [], [(2, 1)]]
    assert index.search(["tides"], 0) == [[]]
    assert index.search([], 3) == []


def test_an_id_is_listed_once_however_many_texts_it_has(index):
    index.add([2**63 - 1] * 300 + [-5], [*(f"mills of the north {n}" for n in range(300)), "old mills of the south"])
    assert ids(index, "mills of the north", 10**12) == [2**63 - 1, -5]
    assert ids(index, "mills of the north", 2) == [2**63 - 1, -5]


def test_equal_texts_are_listed_by_id(index):
    index.add(range(3000, 0, -1), ["editorial"] * 3000)
    index.add([0], ["editorial"])
    assert ids(index, "editorial", 2000) == list(range(2000))


def test_long_texts_and_queries(index):
    long = " ".join(map(str, range(50_000)))
    index.add([1, 2], [long, TITLES[0]])
    assert ids(index, long[:1000]) == [1]
    assert 2 in ids(index, f"{long} {TITLES[0]}", 2)


def test_more_texts_than_a_segment_holds(index, monkeypatch):
    monkeypatch.setattr(_postings, "MAX_TEXTS", 2)
    index.add(range(5), TITLES)
    assert [segment.items for segment in index._segments.refresh()] == [2, 2, 1]
    assert [ids(index, title) for title in TITLES] == [[id] for id in range(5)]


def test_recall_on_real_titles(index, data):
    with lzma.open(data / "references" / "dblp.jsonl.xz", "rt", encoding="utf-8") as lines:
        papers = list(map(json.loads, islice(lines, 40_000)))
    titles, random = [fold(paper["title"]) for paper in papers], Random(0)
    index.add(range(len(titles)), titles)
    chosen = random.sample(range(len(titles)), 1000)
    for queries, limit in (
        ([add_typos(titles[place], 0.05, random) for place in chosen], 10),
        ([format_reference(papers[place]) for place in chosen], 3),
    ):
        found = [{titles[id] for id, _ in hits} for hits in index.search(queries, limit)]
        assert sum(titles[place] in texts for place, texts in zip(chosen, found, strict=True)) >= 990


@given(st.lists(st.lists(st.integers(0, 30), min_size=1), min_size=1, max_size=5), st.sets(st.integers(0, 30)))
def test_an_index_that_texts_were_removed_from_equals_one_that_never_had_them(batches, removed):
    texts = [f"study {'abcdefgh'[n % 8] * 4} of {n}" for n in range(31)]
    results = []
    for left_out in (set(), removed):
        connection = sqlite3.connect(":memory:")
        create_tables(connection)
        index = TextIndex(connection, "titles")
        for batch in batches:
            index.add(ids := [n for n in batch if n not in left_out], [texts[n] for n in ids])
        index.remove(lambda entries: np.isin(entries, list(removed)))
        results.append(
            [hits[:1] for text, hits in zip(texts, index.search(texts, 1), strict=True) if hits and hits[0][1] == 1]
        )
        assert not removed & {id_ for hits in index.search(texts, 99) for id_, _ in hits}
        connection.close()
    assert results[0] == results[1] == [[(n, 1.0)] for n in sorted(set().union(*batches) - removed)]


@pytest.mark.parametrize("indexed", [[], [""], ["", *TITLES, TITLES[1]]])
def test_texts_that_are_not_stored_are_searched_as_stored_ones_are(index, indexed):
    index.add(range(len(indexed)), indexed)
    queries = [*TITLES, "mills of teh north", ""]
    assert search_texts(indexed, queries, 3) == index.search(queries, 3)


def test_texts_struck_from_a_large_segment_are_gone_for_every_connection_unless_rolled_back(tmp_path):
    texts = [
        f"study {number // 2} of marsh gas" for number in range(5000)
    ]  # Of two equal ones, the first has postings.
    with closing(sqlite3.connect(tmp_path / "a")) as writer, closing(sqlite3.connect(tmp_path / "a")) as reader:
        create_tables(writer)
        indexes = [TextIndex(connection, "titles") for connection in (writer, reader)]
        indexes[0].add(range(len(texts)), texts)
        writer.commit()

        def find():
            for index in indexes:
                index.refresh()
            return [index.search([texts[14]], 1) for index in indexes]

        for end, found in (writer.rollback, 14), (writer.commit, 15):
            find()
            indexes[0].remove(lambda ids: ids == 14)
            end()
            assert find() == [[[(found, 1.0)]]] * 2
        assert writer.execute("SELECT items FROM segments").fetchall() == [(5000,)]
        indexes[0].add(range(5000, 8000), [f"other {number}" for number in range(3000)])
        assert writer.execute("SELECT items FROM segments").fetchall() == [(7999,)]
