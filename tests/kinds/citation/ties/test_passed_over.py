import pytest

from ecrf import Result
from ecrf.kinds.citation.ties.forms import read_short_form
from ecrf.kinds.citation.ties.passed_over import PassedOver

TEXTS = [
    "Oake, R. Cutting Peat. 1971.",
    "",
    "ОРЛОВ В. ТОРФ. 1980.",
    "OAKE, R. CUTTING TURF. 1980.",
    "Орлов В. Торф \ud800",
]


@pytest.fixture
def passed_over():
    held = PassedOver()
    results = [Result(kind="citation", text=text, spans=(), record={}, confidence=1, number=7) for text in TEXTS]
    held.add(results[:2], 1)
    held.add(results[2:], 3)
    return held


@pytest.mark.parametrize(
    ("text", "positions"),
    [
        ("Oake, Cutting, 9.", [1, 4]),
        ("Oake 1980, 9.", [4]),
        ("Орлов, Торф, с. 9.", [3, 5]),
        ("Ferro, Cutting, 9.", []),
        ("Supra note 7.", [1, 2, 3, 4, 5]),
    ],
)
def test_the_citations_that_a_form_may_mean_are_taken_once(passed_over, text, positions):
    taken = passed_over.take_possible(read_short_form(text))
    assert [(position, result.text) for position, result in taken] == [(each, TEXTS[each - 1]) for each in positions]
    assert passed_over.take_possible(read_short_form(text)) == []
    assert len(passed_over.take_all()) == len(TEXTS) - len(positions)


def test_no_later_citation_is_forgotten(passed_over):
    passed_over.forget_before(2)
    assert passed_over.list_positions() == [1, 2, 3, 4, 5]
    passed_over.forget_before(3)
    assert passed_over.list_positions() == [3, 4, 5]
