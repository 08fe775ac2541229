from dataclasses import replace

import pytest

import ecrf
from ecrf.extraction.evidence.parses import choose_independent, is_near_copy, pool_readings
from ecrf.object_types import Mention
from ecrf.schemas.paper import PAPER

TITLE = "peat cutting northern isles"
BARE = f"oake lindqvist {TITLE} marine studies 1999"
CITED = "C. Oake and B. Lindqvist. Peat Cutting, Northern Isles. Journal of Marine Studies, 12(3):40-55, 1999."
OTHER_STYLE = (
    "Oake, Cara; Lindqvist, Bo (1999): “Peat cutting, northern isles”, Journal of Marine Studies 12, pp. 40–55"
)


def parse_after_saving(text, *saved, parser="citation"):
    with ecrf.Database(":memory:") as database:
        database.add_many([replace(result, source=f"{number}.txt") for number, result in enumerate(saved)])
        return ecrf.load(parser, database=database).extract(text)


def reading(text, title=TITLE, confidence=1.0):
    return Mention({"title": title}, "list.txt", 1, True, text, confidence)


@pytest.mark.parametrize("saved", [BARE, BARE.replace("marine", "marin"), f"3 {BARE}"])
def test_a_parse_is_no_witness_for_its_copy(saved):
    parser = ecrf.load("citation")
    result = parse_after_saving(BARE, *[replace(parser.extract(saved), confidence=1.0)] * 3)
    assert (result.spans, result.evidence) == (parser.extract(BARE).spans, ())


def test_a_copy_still_finds_its_object():
    assert parse_after_saving(CITED, ecrf.load("citation").extract(CITED)).object == 1


def test_the_copies_of_another_text_count_once():
    mentions = list(map(reading, [BARE, CITED, f"[7] {CITED}", OTHER_STYLE]))
    assert [each.text for each in choose_independent(BARE, mentions)] == [CITED, OTHER_STYLE]


def test_sure_readings_that_agree_weigh_most():
    sure, unsure, other = reading(CITED), reading(CITED, confidence=0.25), reading(CITED, "Peat", 0.5)
    weights = [pool_readings(PAPER, some, 0.2).weight for some in ([unsure], [other, sure], [sure], [sure] * 3)]
    assert weights == pytest.approx([0.2, 0.4, 0.5, 0.75])
    assert pool_readings(PAPER, [unsure], 0.3) is None


def test_what_an_earlier_model_made_of_a_text_does_not_count():
    right = ecrf.load("citation").extract(CITED)
    wrong = replace(right, record=right.record | {"title": f"{TITLE} marine studies"}, confidence=1.0)
    after_wrong, after_right = (parse_after_saving(BARE, saved) for saved in (wrong, right))
    assert (after_wrong.spans, after_wrong.evidence) == (after_right.spans, ("record",))


def test_stored_parses_do_not_overrule_a_model_that_was_trained_to_differ(labelled):
    text, spans = labelled(
        "{author Voss, Anna} {date 2011}: {title A Long Dry Spring}, {container Fen Post}, {date 9.4.2011}."
    )
    model = ecrf.train("citation", [ecrf.Example(text, spans)], base="citation")
    saved = ecrf.load("citation").extract_many([text, "Voss, A. (2011). A Long Dry Spring. Fen Post, 9(4), 1-2."])
    result = parse_after_saving(text, *saved, parser=model)
    assert [span[:3] for span in result.spans] == [span[:3] for span in spans]


def test_punctuation_and_case_make_a_text_independent():
    assert is_near_copy(CITED, f"[7] {CITED}")
    assert not is_near_copy(CITED, CITED.upper())
    assert not is_near_copy(CITED, OTHER_STYLE)
