import re

import pytest

from ecrf.text.patterns import lazy


def test_a_lazy_pattern_matches_like_any_other():
    assert lazy(r"\d+").findall("12 a 3") == ["12", "3"]


def test_it_is_compiled_at_its_first_use():
    pattern = lazy("(")
    with pytest.raises(re.error):
        pattern.search("")
