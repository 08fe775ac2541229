"""Paging, searching and counting, which must give the same with the index of words and without it."""

import io
import json
import random
import shutil
from pathlib import Path

import pytest

import ecrf
from ecrf.api.serving import browsing
from ecrf.api.serving.browsing import Browser, Query
from ecrf.database import words
from ecrf.database.browsing import Condition, make_year_terms
from ecrf.errors import ConflictError, InputError, NotFoundError
from tests.database.invented import paper

WORKS = {
    "tides": paper(1, title="Tides of the inner harbour", DOI="10.1234/tide.7"),
    "tidewater": paper(22, title="Tidewater glaciers in retreat", type="book"),
    "tide": paper(43, title="A tide table for the São Tomé coast", issued=None),
    "ebb1988": paper(44, title='潮汐の観測 and \ud800 AND NOT "ebb"*'),
}


def store(database, works, name="a.json"):
    content = json.dumps([record | {"id": key} for key, record in works.items()]).encode()
    return database.import_file((io.BytesIO(content), name))


def index(database, count=1 << 30):
    with database._store.write_transaction() as connection:
        words.extend(connection, count)


def list_all(browser, query, limit):
    pages = [browser.list_page(query, limit=limit)]
    while pages[-1].next:
        pages.append(browser.list_page(query, after=pages[-1].next, limit=limit))
    return [stored.id for page in pages for stored in page.objects]


@pytest.fixture(params=["scanned", "indexed"])
def database(request):
    with ecrf.Database(":memory:") as opened:
        if request.param == "indexed":
            index(opened)
        store(opened, WORKS)
        yield opened


@pytest.mark.parametrize(
    ("query", "ids"),
    [
        (Query(), [4, 3, 2, 1]),
        (Query(text="?!"), [4, 3, 2, 1]),
        (Query(text="tide"), [3, 1, 2]),  # The DOI of the first has the whole word.
        (Query(text="tide "), [3, 1]),
        (Query(text="SAO tom"), [3]),
        (Query(text="https://doi.org/10.1234/TIDE.7"), [1]),
        (Query(text="ebb1988"), [4]),
        (Query(text='NOT "ebb" AND'), [4]),
        (Query(text="汐の観"), [4]),
        (Query(text="観"), [4]),
        (Query(years="1951"), [1]),
        (Query(years="1952-"), [4, 2]),
        (Query(years="-1990", text="tide"), [1, 2]),
        (Query(type="book"), [2]),
        (Query(type="b"), []),
        (Query(is_imported=True, text="glaciers"), [2]),
        (Query(sources=["a.json"], text="glacier"), [2]),
        (Query(kind="people"), []),
    ],
)
def test_a_query_finds_its_objects_in_order_at_any_page_size(database, query, ids):
    browser = Browser(database)
    assert [list_all(browser, query, limit) for limit in (1, 2, 50)] == [ids] * 3
    assert (browser.list_page(query, limit=1).total, browser.find_ids(query)) == (len(ids), sorted(ids))


def test_the_title_that_was_typed_comes_before_newer_records_with_its_words(database):
    store(database, {"b": paper(5, note="On the tides of the inner harbour")}, "b.json")
    assert list_all(Browser(database), Query(text="tides of the inner harbour"), 1) == [1, 5]


def test_a_misspelt_title_is_found_and_said_to_be_approximate(database):
    page = Browser(database).list_page(Query(text="tidewatter glaceirs in retreat"))
    assert ([stored.id for stored in page.objects], page.is_approximate) == ([2], True)
    assert Browser(database).list_page(Query(text="tidewatter glaceirs in retreat", years="1951")).objects == []


def test_the_survey_counts_objects_and_not_mentions(database):
    store(database, {"x": WORKS["tides"], "y": WORKS["tides"]}, "/home/ada/b.json")
    survey = Browser(database).survey()
    assert (survey["kinds"], survey["types"]) == ({"paper": 4}, {"article-journal": 3, "book": 1})
    assert survey["years"] == {"1951": 1, "1972": 1, "1994": 1}
    assert [(name.rpartition("/")[2], size) for name, size in survey["sources"].items()] == [
        ("a.json", 4),
        ("b.json", 1),
    ]
    assert "ada" not in str(survey)


def test_a_write_between_two_pages_hides_and_repeats_nothing(database):
    browser = Browser(database)
    first = browser.list_page(Query(), limit=2)
    database.remove(3)
    store(database, {"b": paper(5)}, "b.json")
    assert [stored.id for stored in browser.list_page(Query(), after=first.next).objects] == [2, 1]


@pytest.mark.parametrize(
    ("query", "error"),
    [
        (Query(kind="examples/kind.toml"), NotFoundError),
        (Query(sources=["/"]), NotFoundError),
        (Query(years="soon"), InputError),
        (Query(kind="person", type="book"), InputError),
    ],
)
def test_a_wrong_query_is_refused(database, query, error):
    with pytest.raises(error):
        Browser(database).list_page(query)


@pytest.mark.parametrize("seed", range(4))
def test_the_index_follows_every_change_even_while_it_is_built(seed):
    rng = random.Random(seed)
    with ecrf.Database(":memory:") as database:
        for step in range(30):
            ids = [stored.id for stored in database]
            large = [stored.id for stored in database if len(stored.mentions) > 1]
            match rng.choice(["import", "import", "set", "merge", "split", "undo", "remove", "index"] if ids else [""]):
                case "set":
                    database.set(rng.choice(ids), title=f"Edit {step}", year=2000 + step)
                case "merge":
                    database.merge(rng.choice(ids), rng.choice(ids))
                case "split" if large:
                    database.split(rng.choice(large), [1])
                case "undo" if any(each.can_undo for each in database.decisions(limit=1)):
                    database.undo()
                case "remove":
                    Browser(database).remove(sources=[rng.choice(database.stats()["sources"])["source"]])
                case "index":
                    index(database, 5)
                case _:
                    works = {f"k{n}": paper(n, note=f"step{step}") for n in rng.sample(range(12), 4)}
                    store(database, works, f"{rng.randrange(4)}.json")
        index(database)
        with database._store.read_transaction() as connection:
            expected = {id_: words.list_terms(*row) for id_, *row in connection.execute(words.SELECT_INDEXED)}
            assert dict(connection.execute("SELECT rowid, terms FROM words")) == expected


def test_the_terms_of_a_range_cover_exactly_its_years():
    rng = random.Random(0)
    for _ in range(40):
        first, last = sorted(rng.choice([0, 9999, rng.randrange(1780, 2220)]) for _ in range(2))
        condition = Condition("paper").add(*make_year_terms("paper", first, last))
        for year in {0, 476, 1899, 1900, 2099, 2100, 9999, first, last, max(first - 1, 0), min(last + 1, 9999)}:
            terms = words.list_terms("paper", json.dumps({"issued": {"date-parts": [[year]]}}), "[]")
            assert condition.holds(terms) == (first <= year <= last)


def test_only_the_search_of_a_large_database_makes_the_index(tmp_path, monkeypatch):
    monkeypatch.setattr(browsing, "_MAX_SCANNED", 3)
    monkeypatch.setattr(browsing, "_INDEXED_TOGETHER", 3)
    with ecrf.Database(tmp_path / "a.db") as database:
        store(database, WORKS)
        browser = Browser(database)
        assert (browser.list_page(Query()).total, browser.survey()["needs_index"]) == (4, True)
        assert (browser.list_page(Query(text="tide"), limit=1).total, browser.survey()["needs_index"]) == (3, False)


def test_a_key_is_kept_unique_through_the_index(database):
    database.set(1, key="harbour")
    for key in ("EBB1988", "harbour"):
        with pytest.raises(InputError, match="has the key"):
            database.set(2, key=key)
    assert database.set(2, key="glaciers")[0].new == "glaciers"


def test_a_file_of_format_1_is_migrated_by_indexing_and_never_by_looking(tmp_path, monkeypatch):
    monkeypatch.setattr(browsing, "_MAX_SCANNED", 1)
    path = Path(shutil.copy(Path(__file__).parents[2] / "database/version1.db", tmp_path))
    before = path.read_bytes()
    with ecrf.Database(path) as database:
        browser, first = Browser(database), database.get(1)
        survey, query = browser.survey(), Query(text=first.record["title"])
        assert survey["kinds"]["paper"] == len(database)
        assert (survey["needs_index"], survey["has_older_format"]) == (True, True)
        assert browser.list_page(query).objects[0].id == first.id
        assert first.id in browser.find_ids(query)
    assert path.read_bytes() == before
    with ecrf.Database(path) as database:
        Browser(database).build_index()
        assert Browser(database).survey() == survey | {"needs_index": False, "has_older_format": False}


def test_an_object_that_has_gained_mentions_is_not_removed_unseen(database):
    browser = Browser(database)
    database.merge(1, 2)
    for ids in [1], [2], [3, 1 << 70]:
        with pytest.raises(ConflictError, match="nothing was removed"):
            browser.remove(ids, mentions=len(ids))
    assert browser.remove([1, 3], mentions=3) == (2, 3)


@pytest.mark.parametrize("text", ["obrien", "O'Brien", "o’brien covid", "covid19", "COVID-19"])
def test_a_word_with_an_apostrophe_or_a_number_may_be_typed_joined(database, text):
    store(database, {"a": paper(60, title="Sleep after COVID-19", author=[{"family": "O’Brien"}])}, "b.json")
    page = Browser(database).list_page(Query(None, text))
    assert ([each.record["title"] for each in page.objects], page.is_approximate) == (["Sleep after COVID-19"], False)
