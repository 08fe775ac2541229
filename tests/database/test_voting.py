from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ecrf.database.voting import vote
from ecrf.formats.items import OTHERS
from ecrf.object_types import Original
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


def test_the_last_version_that_format_1_kept_of_an_entry_has_its_vote():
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


@pytest.mark.parametrize(("own", "wins"), [("The Journal of Ecology", True), ("Journal of Ecology Research", False)])
def test_a_first_pages_full_venue_beats_its_abbreviation_in_references(own, wins):
    mentions = [parsed({"container-title": name}) for name in ("J. Ecol.", "J Ecol", "J. Ecol.", own)]
    assert vote(PAPER, mentions)[0] == {"container-title": own if wins else "J. Ecol."}


def names(*families, cut=False):
    return {"author": [{"family": family} for family in families]} | ({"custom": {"et-al": "author"}} if cut else {})


def vote_on(*records):
    return vote(PAPER, [imported(record, f"file {at}") for at, record in enumerate(records)])[0]


def test_a_cut_list_never_outvotes_a_fuller_one():
    cut, full = names("Reed", cut=True), names("Reed", "Baines", "Lind")
    assert vote(PAPER, [imported(cut), imported(cut, "b.bib"), parsed(full)]) == (full, {"author": (3,)})
    assert vote_on(cut, cut, longer := names("Reed", "Baines", cut=True)) == longer


def test_a_list_stays_cut_only_if_those_who_won_say_so():
    cut, whole = names("Reed", cut=True), names("Reed")
    assert vote(PAPER, [parsed(cut), imported(whole)])[0] == whole
    assert vote_on(cut, whole) == cut


def test_a_parse_of_format_1_is_cut_if_its_text_says_so():
    short = replace(parsed(names("Reed")), text="Reed A, et al. Peat.")
    assert vote(PAPER, [short, short, parsed(names("Reed", "Lind"))])[0] == names("Reed", "Lind")


@pytest.mark.parametrize(
    ("key", "malformed", "sound"),
    [
        ("DOI", "10.1000/xyz LK - https://example.org", "10.1000/xyz"),
        ("DOI", "10.1016/j.", "10.1016/j.soil.1"),
        ("PMID", "1.23E+07", "12345678"),
        ("PMCID", "none", "PMC1234567"),
        ("ISBN", "978-0-306-40615-8", "978-0-306-40615-7"),
        ("ISBN", "0-306-40615", "0-306-40615-2"),
        ("ISSN", "0317-8472", "0317-8471 (Print)"),
    ],
)
def test_a_malformed_identifier_never_outvotes_a_sound_one(key, malformed, sound):
    mentions = [imported({key: malformed}), imported({key: malformed}, "b.bib"), parsed({key: sound})]
    assert vote(PAPER, mentions)[0] == {key: sound}
    assert vote(PAPER, mentions[:2])[0] == {key: malformed}


def test_what_belongs_to_a_user_or_a_source_is_united():
    first = {"keyword": "mills, Water", "note": "Read it", "URL": "https://a.example/long", "custom": {"file": "a.pdf"}}
    second = {
        "keyword": "water; Ovens, Communal",
        "note": "Lent",
        "URL": "https://b.example",
        "custom": {"file": "b.pdf"},
    }
    assert vote_on(first, second, first) == {
        "keyword": "mills; Water; Ovens, Communal",
        "note": "Read it; Lent",
        "URL": "https://a.example/long",
        "custom": {"file": "a.pdf; b.pdf", "urls": "https://b.example"},
    }
    assert vote_on(first, first) == first


def test_facts_under_custom_and_parsed_notes_are_not_united():
    assert vote_on(*({"custom": {"crossref": key}} for key in "aab")) == {"custom": {"crossref": "a"}}
    assert vote(PAPER, [imported({"note": "Mine"}), parsed({"note": "in press"})])[0] == {"note": "Mine"}


def test_two_entries_of_a_file_with_one_key_both_count():
    original = Original("bibtex", "book", "key", ())
    mentions = [replace(imported({"note": note}), original=original) for note in "ab"]
    assert vote(PAPER, mentions)[0] == {"note": "a; b"}


def test_a_correction_outvotes_parses_and_silences_those_of_its_text():
    wrong, other = parsed({"title": "Peat", "volume": "33", "note": "x"}), parsed({"volume": "33"})
    mended = replace(wrong, record={"title": "Peat", "volume": "3"}, corrected=True)
    assert vote(PAPER, [wrong, other, other, mended])[0] == mended.record


def test_edits_outrank_every_mention():
    mention = imported(names("Reed", cut=True) | {"volume": "3", "note": "x"})
    edits = {"volume": "4", "note": None, "author": [{"family": "Lind"}], "custom.shelf": "A"}
    record, provenance = vote(PAPER, [mention], edits)
    assert record == names("Lind") | {"volume": "4", "custom": {"shelf": "A"}}
    assert set(provenance.values()) == {()}
    assert vote(PAPER, [imported({})], {"author": [{"family": "Lind"}, OTHERS]})[0] == names("Lind", cut=True)


def test_full_names_beat_the_initials_of_any_number_of_references():
    full, short = ({"author": [{"family": "Reed", "given": given}]} for given in ("Ann", "A."))
    assert vote(PAPER, [parsed(short), parsed(short), parsed(full)])[0] == full
