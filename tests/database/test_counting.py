import os
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import ecrf
from ecrf.database.search import terms
from ecrf.database.store import Store
from ecrf.schemas.paper import PAPER
from tests.database.invented import cited, imported, paper, parsed


def count_title(store, title):
    """Return how often a whole title is counted."""
    return store.count_terms(PAPER, terms.make_term_keys(PAPER, [{"title": title}]))[-1]


def test_a_parse_is_not_counted_and_does_not_hide_a_later_import():
    store = Store(":memory:")
    title = paper(1)["title"]
    store.add(PAPER, [parsed(paper(1)), parsed(paper(1), "other.txt")])
    assert count_title(store, title) == 0
    assert store.add(PAPER, [imported(paper(1))]) == [1]
    assert count_title(store, title) == 1
    store.remove([], ["a.bib"], lambda name: PAPER)
    assert count_title(store, title) == 0


def test_a_parse_is_counted_once_a_user_confirms_it_unchanged():
    with ecrf.Database(":memory:") as db:
        db.add(cited(1))
        for _ in range(2):
            db.add(replace(cited(1), corrected=True))
            assert count_title(db._store, paper(1)["title"]) == 1


def test_a_value_is_counted_while_it_is_set():
    with ecrf.Database(":memory:") as db:
        db.add(cited(1))
        for title in "Fen drainage", "Bog oak":
            db.set(1, title=title)
        assert [count_title(db._store, title) for title in ("Fen drainage", "Bog oak")] == [0, 1]
        db.remove(1)
        assert count_title(db._store, "Bog oak") == 0


@pytest.mark.parametrize("is_written", [False, True])
def test_the_parses_of_format_1_are_not_counted(tmp_path, is_written):
    path = shutil.copy(Path(__file__).with_name("version1.db"), tmp_path)
    os.chmod(path, 0o644 if is_written else 0o444)
    store = Store(path, create=False)
    for number in (8, 9) if is_written else ():
        store.add(PAPER, [imported(paper(number), id_=str(number))])
    # The third was merged away, the fourth has a parse that was split off, and the last two were only parsed.
    assert [count_title(store, paper(number)["title"]) for number in (1, 3, 4, 20, 21)] == [1, 1, 1, 0, 0]
