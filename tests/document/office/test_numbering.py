import pytest

from ecrf.document.office.numbering import format_number


@pytest.mark.parametrize(
    ("number", "style", "printed"),
    [(49, "i", "xlix"), (94, "I", "XCIV"), (28, "a", "bb"), (6, "*", "††"), (10**8, "a", "100000000"), (3, "", "")],
)
def test_styles(number, style, printed):
    assert format_number(number, style) == printed
