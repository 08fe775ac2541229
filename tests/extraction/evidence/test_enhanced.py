import pickle
from dataclasses import replace
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ecrf

# No punctuation tells where the fields end.
BARE = "oake lindqvist peat its cutting and drying in the northern isles marine studies 12 1999"
CITED = "C. Oake and B. Lindqvist. Peat, its cuting and drying in the northern isles. J. Mar. Stud., 12, 1999."


def test_a_match_mends_the_labels(database_of, peat):
    title = "peat its cutting and drying in the northern isles"
    assert ecrf.load("citation").extract(BARE).record.get("title") != title
    assert ecrf.load("citation", database=database_of(peat)).extract(BARE).record["title"] == title


def test_a_match_names_its_object_and_leaves_the_text_as_it_is(database_of, peat):
    database = database_of(peat)
    result = ecrf.load("citation", database=database).extract(CITED)
    assert result.record == ecrf.load("citation").extract(CITED).record
    assert "cuting" in result.record["title"]
    assert "page" not in result.record
    assert (result.object, result.evidence) == (next(iter(database)).id, ("emission", "attribute", "record"))


def test_an_empty_database_changes_nothing(database_of):
    alone, attached = ecrf.load("citation"), ecrf.load("citation", database=database_of())
    for text in BARE, CITED, "":
        result = attached.extract(text)
        assert (result.spans, result.object, result.evidence) == (alone.extract(text).spans, None, ())


def test_what_is_saved_guides_the_next_extraction(database_of):
    database = database_of()
    parser = ecrf.load("citation", database=database)
    saved = database.add(parser.extract(CITED))
    assert "record" in parser.extract(BARE).evidence
    assert parser.extract(CITED.replace("cuting", "cutting")).object == saved


def test_it_pickles_with_its_database(database_of, peat):
    parser = ecrf.load("citation", database=database_of(peat))
    assert pickle.loads(pickle.dumps(parser)).extract(CITED) == parser.extract(CITED)


def test_a_text_is_read_alike_in_any_batch(database_of, peat):
    parser = ecrf.load("citation", database=database_of(peat))

    @given(st.lists(st.sampled_from([BARE, CITED, "", "Peat"]) | st.text(max_size=30), max_size=4))
    def check(texts):
        assert [r.spans for r in parser.extract_many(texts)] == [parser.extract(text).spans for text in texts]

    check()


def test_training_with_a_database_learns_to_use_it_and_to_do_without(database_of, labelled):
    """Titles and venues are invented words in either order, so only the database can tell them apart."""
    words = [f"{a}{b}{c}" for a in ("bal", "cor", "dun", "fen") for b in "aeiou" for c in ("mic", "nor", "tal", "vex")]
    Random(0).shuffle(words)
    pairs = list(zip(words[::2], words[1::2], strict=True))
    database = database_of(*({"title": title, "container-title": venue} for title, venue in pairs))
    examples = []
    for number, (title, venue) in enumerate(pairs):
        fields = [f"{{title {title}}}", f"{{container {venue}}}"][:: 1 if number % 3 else -1]
        examples.append(ecrf.Example(*labelled(f"{{author A. Voss}}. {'. '.join(fields)}. {{date 2004}}.")))
    informed = ecrf.train("citation", examples[:28], database=database)
    assert ecrf.evaluate(informed, examples[28:]).field_f1 == 1
    assert 0.5 < ecrf.evaluate(ecrf.load(informed), examples[28:]).field_f1 < 1


@pytest.mark.parametrize("tau", [0.2, 1.5, "high", float("nan")])
def test_a_tau_that_is_no_confidence_is_refused(tau):
    with pytest.raises(ecrf.EcrfError, match=r"from 0\.5 to 1"):
        ecrf.load("citation", tau=tau)


def test_a_mistyped_database_is_not_made(tmp_path):
    with pytest.raises(ecrf.EcrfError, match=r"libary\.db"):
        ecrf.load("citation", database=tmp_path / "libary.db")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("way", ["parsed", "corrected", "imported"])
@pytest.mark.parametrize(
    "text",
    [
        "A. Voss. Kelp farming at sea. Technical Report 12, Department of Marine Studies, Skerry University, 2004.",
        "Voss, A. (2004). Kelp farming at sea. PhD thesis, University of the Northern Isles, Kirkwall.",
        "A. Voss. Kelp at sea. In B. Lind, editor, Sea Crops, volume 7 of Lecture Notes in Botany. Springer, 2004.",
        "Lind, B. (Ed.). (2004). Sea crops of the northern isles. Kirkwall, UK: Skerry Press.",
    ],
)
def test_evidence_returns_under_the_label_that_it_was_read_with(database_of, text, way):
    alone = ecrf.load("citation").extract(text)
    database = database_of(*[alone.record] * (way == "imported"))
    if way != "imported":
        database.add(replace(alone, corrected=way == "corrected"))
    attached = ecrf.load("citation", database=database).extract(text)
    assert [span[:3] for span in attached.spans] == [span[:3] for span in alone.spans]
    assert attached.object == 1
