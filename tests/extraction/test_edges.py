import pytest

from ecrf.extraction.edges import widen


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
def test_what_a_span_takes_along(span, rest, taken):
    text = f"({span}{rest}"
    assert text[1 : widen(text, 1, 1 + len(span))] == span + taken
