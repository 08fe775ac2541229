import pytest

from training.shared.rendering.pools import is_single_field


@pytest.mark.parametrize(
    ("pool", "value", "expected"),
    [
        ("book", "Tides and tolls, 1680-1720. A history", True),
        ("book", "Tides and tolls. Harbour Studies 12: 33–41", False),
        ("book", "Tides and tolls. Springer, Berlin", False),
        ("publisher", "Ouse Press", True),
        ("publisher", "Ouse Press, New York London", False),
        ("location", "York, England", True),
        ("location", "Harbour Society, York", False),
    ],
)
def test_a_value_that_holds_other_fields_is_not_reused(pool, value, expected):
    assert is_single_field(value, pool) is expected
