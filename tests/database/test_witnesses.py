from dataclasses import replace

from ecrf.database.store import Store
from ecrf.schemas.paper import PAPER
from tests.database.invented import imported, paper, parsed


def test_only_what_people_gave_is_confirmed():
    store = Store(":memory:")
    guessed = paper(1, publisher="Fen Press")
    corrected = replace(parsed(paper(3)), corrected=True)
    ids = store.add(PAPER, [parsed(guessed), imported(paper(1)), parsed(paper(2)), corrected, parsed(paper(4))])
    store.edit(PAPER, ids[4], {"title": "Bog oak"})
    witnesses = store.read_witnesses(PAPER, ids)
    assert {id_: each.confirmed for id_, each in witnesses.items()} == {
        1: paper(1),
        3: paper(3),
        4: {"title": "Bog oak"},
    }
    assert (witnesses[1].record, witnesses[4].record) == (guessed, paper(4, title="Bog oak"))


def test_the_first_unconfirmed_parses_are_read():
    store = Store(":memory:")
    parses = [parsed(paper(1), f"{number}.txt") for number in range(3)]
    store.add(PAPER, [imported(paper(1)), replace(parsed(paper(1)), corrected=True), *parses, imported(paper(2))])
    assert store.read_parses([1, 2], 2) == {1: parses[:2]}
