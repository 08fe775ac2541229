import pytest

from ecrf.datatypes import Block, Span
from ecrf.kinds.homepage.record import build_record


def values(label, *printed, confidences=None):
    text, spans = "", []
    for value, confidence in zip(printed, confidences or [1.0] * len(printed), strict=True):
        spans.append(Span(label, len(text), len(text) + len(value), confidence))
        text += value + "\n"
    return build_record(Block(text), spans).get(label, [])


@pytest.mark.parametrize(
    ("label", "printed", "expected"),
    [
        ("name", "Prof. Dr. Ann  Reed, Ph.D.", "Ann Reed"),
        ("name", "Ann Reed's", "Ann Reed"),
        ("name", "Drew Mills Jr.", "Drew Mills Jr."),
        ("affiliation", "Mill University.", "Mill University"),
        ("affiliation", "Vision Lab (VL", "Vision Lab (VL)"),
        ("address", "1 Mill Lane,\nNorthwick", "1 Mill Lane, Northwick"),
        ("phone", "Tel: (555) 010-2000.", "(555) 010-2000"),
        ("phone", "555) 010-2000", "(555) 010-2000"),
        ("email", "ann AT cs DOT mill DOT example", "ann@cs.mill.example"),
        ("email", "ann(at)mill(period)example", "ann@mill.example"),
        ("email", "<kat.dot @ mill.example>", "kat.dot@mill.example"),
        ("email", "mailto:ann%40mill.example?subject=Hi", "ann@mill.example"),
        ("email", "ann (domain: mill.example)", "ann (domain: mill.example)"),
        ("email", "my first name at mill.example", "my first name at mill.example"),
        ("url", "<http://mill.example/~ann/>.", "http://mill.example/~ann/"),
    ],
)
def test_a_value_is_tidied(label, printed, expected):
    assert values(label, printed) == [expected]


@pytest.mark.parametrize(
    ("label", "short", "full"),
    [
        ("affiliation", "CS Dept.", "Department of Computer Science"),
        ("affiliation", "MIT", "Massachusetts Institute of Technology"),
        ("affiliation", "Georgia Tech", "Georgia Institute of Technology"),
        ("affiliation", "University of Texas", "University of Texas at Austin"),
        ("affiliation", "Vision Center", "Vision (VC) Center"),
        ("designation", "Assoc. Prof.", "Associate Professor"),
        ("phone", "01632 960418", "+44 (0)1632 960 418"),
        ("address", "Northwick NW1", "1 Mill Lane, Northwick NW1"),
        ("office", "MB 214", "Mill Building, Room 214"),
        ("url", "mill.example/ann", "https://www.mill.example/ann/"),
    ],
)
def test_two_forms_are_one_fact(label, short, full):
    assert values(label, short, full) == values(label, full, short) == [full]


@pytest.mark.parametrize(
    ("label", "first", "second"),
    [
        ("affiliation", "Miami University", "University of Miami"),
        ("affiliation", "Washington University", "Washington State University"),
        ("affiliation", "Mill University", "Mill University Press"),
        ("designation", "Professor", "Adjunct Professor"),
        ("phone", "555-010-2000", "555-010-2001"),
        ("office", "Room 21", "Room 214"),
        ("education", "B.S., Mill University, 1990", "M.S., Mill University, 1992"),
    ],
)
def test_two_facts_stay_two(label, first, second):
    assert values(label, first, second) == [first, second]


def test_the_best_supported_name_is_the_owners():
    assert values("name", "Bo Lund", "ANN REED", "Ann Reed", confidences=[0.9, 0.7, 0.6]) == ["Ann Reed"]


def test_punctuation_is_no_value():
    assert build_record(Block("--"), [Span("name", 0, 2)]) == {}
