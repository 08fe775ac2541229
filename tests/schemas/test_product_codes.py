"""Model codes and GTINs."""

import pytest

from ecrf.schemas.product_codes import Likeness, compare_codes, read_code, read_gtin


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("TR-420", "tr420", Likeness.SAME),
        ("DMX-TR42", "TR42", Likeness.SAME),
        ("TR420", "TR420K", Likeness.EXTENDED),
        ("HK9350", "HK9350/90", Likeness.EXTENDED),
        ("TR420K", "TR420R", Likeness.OTHER_ENDING),
        ("537111-090", "537111-204", Likeness.OTHER_ENDING),
        ("TR420", "TR4200", Likeness.RIVAL),
        ("A7", "J7", Likeness.RIVAL),
        ("TR420", "5510B001", Likeness.NONE),
    ],
)
def test_codes_are_compared(first, second, expected):
    a, b = read_code(first), read_code(second)
    assert compare_codes(a, b) is compare_codes(b, a) is expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("4012345987652", "04012345987652"),
        ("0 36000 29145 2", "00036000291452"),
        ("0-8044-2957-x", "09780804429573"),
        ("4012345987653", ""),  # a wrong check digit
        ("2012345987658", ""),  # for use within a shop
        *((text, "") for text in ("0000000000000", "9999999999994", "1234567890128", "0000000000017", "n/a", "")),
    ],
)
def test_only_a_sound_gtin_is_read(text, expected):
    assert read_gtin(text) == expected
