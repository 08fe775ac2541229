from hypothesis import given
from hypothesis import strategies as st

from ecrf.database.voting import vote
from ecrf.schemas.paper import PAPER
from tests.database.invented import imported, parsed


def volume(*mentions):
    record, provenance = vote(PAPER, mentions)
    return record["volume"], provenance["volume"]


def test_mentions_fill_each_others_gaps():
    first, second = {"title": "Peat", "custom": {"a": "1"}}, {"volume": "3", "custom": {"b": "2"}}
    record, provenance = vote(PAPER, [imported(first), parsed(second)])
    assert record == {"title": "Peat", "volume": "3", "custom": {"a": "1", "b": "2"}}
    assert provenance == {"title": (1,), "custom.a": (1,), "volume": (2,), "custom.b": (2,)}


def test_an_error_is_outvoted_however_sure():
    right = parsed({"volume": "3"}, confidence=0.4)
    assert volume(parsed({"volume": "33"}, confidence=1.0), right, right) == ("3", (2, 3))


def test_the_surer_of_two_parses_wins():
    assert volume(parsed({"volume": "33"}, confidence=0.6), parsed({"volume": "3"})) == ("3", (2,))


def test_an_import_outweighs_any_number_of_parses():
    assert volume(*[parsed({"volume": "33"})] * 50, imported({"volume": "3"})) == ("3", (51,))


def test_an_edited_entry_replaces_its_earlier_self():
    assert volume(imported({"volume": "33"}), imported({"volume": "3"})) == ("3", (2,))


def test_spellings_of_one_reading_vote_together():
    titles = ["Peat bogs 1999", "Peat bogs 1999", "Peat Bogs", "Peat bogs", "Peat bogs", "peat-bogs"]
    assert vote(PAPER, [parsed({"title": title}) for title in titles]) == ({"title": "Peat bogs"}, {"title": (4, 5)})


@given(st.lists(st.tuples(st.sampled_from(["3", "33", "iv", "IV"]), st.booleans()), min_size=1), st.randoms())
def test_order_does_not_matter(values, rng):
    mentions = [
        (parsed if is_parsed else imported)({"volume": value}, f"file {at}")
        for at, (value, is_parsed) in enumerate(values)
    ]
    value, voters = volume(*mentions)
    assert voters == tuple(number for number, (given, _) in enumerate(values, 1) if given == value)
    rng.shuffle(mentions)
    assert volume(*mentions)[0] == value


def test_parses_do_not_turn_a_tie_of_imports_to_the_abbreviation():
    full = {"author": [{"family": "Reed", "given": "Ann"}], "container-title": "Journal of Ecology", "volume": "12"}
    short = {"author": [{"family": "Reed", "given": "A."}], "container-title": "J. Ecol.", "volume": "1"}
    mentions = [imported(full), imported(short, source="b.csv"), parsed(short)]
    assert vote(PAPER, mentions)[0] == vote(PAPER, mentions[::-1])[0] == full | {"volume": "1"}
    assert vote(PAPER, [*mentions, imported(short, source="c.ris")])[0] == short
