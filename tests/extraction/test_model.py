import pytest

from ecrf.extraction.model import extend_span


@pytest.mark.parametrize(
    ("span", "rest", "taken"),
    [
        ("Smith, J", ". (2001)", "."),
        ("A title", ". In", ""),
        ("Does it matter", "?” Next", "?"),
        ("Holloway (Eds", ".), Work", ".)"),
        ("2001", "). Next", ""),
        ("Tuning “best effort", "”, in", "”"),
        ("Programming in C", "++. Addison", "++"),
    ],
)
def test_a_span_takes_in_its_trailing_punctuation(span, rest, taken):
    text = f"({span}{rest}"
    assert text[1 : extend_span(text, 1, 1 + len(span))] == span + taken
