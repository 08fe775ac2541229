import pytest

from ecrf import Result, Span
from ecrf.kinds.citation.works.screening import may_cite_several


def make_result(fields, confidence):
    spans, text = [], ""
    for label, value in fields:
        if label:
            spans.append(Span(label, len(text), len(text) + len(value)))
        text += value + ". "
    return Result(kind="citation", text=text, spans=tuple(spans), record={}, confidence=confidence)


PLAIN = [("author", "LIMA, B.; PRADO, D"), ("title", "Solos"), ("date", "2004;12")]


@pytest.mark.parametrize(
    ("more", "confidence", "expected"),
    [
        ([], 0.9, False),
        ([("identifier", "doi:10.5555/a"), ("identifier", "PMID 1")], 0.9, False),
        ([], 0.05, True),
        ([], 0.4, False),
        ([("note", "Ibid")], 0.4, True),
        ([("container", "Les ponts de la Loire, 1990")], 0.4, True),
        ([("container", "Les ponts de la Loire, 1990")], 0.9, False),
        ([("author", "Roy L")], 1.0, True),
        ([("", "and the reply to it")], 1.0, True),
        ([("note", "op. cit.; Roy, Ponts")], 1.0, True),
        ([("note", "Roy, Les ponts de la Loire, 1990")], 0.9, True),
    ],
)
def test_only_a_trace_of_a_second_work_calls_for_the_splitter(more, confidence, expected):
    assert may_cite_several(make_result(PLAIN + more, confidence)) is expected
