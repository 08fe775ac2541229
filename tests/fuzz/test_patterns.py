"""Every regular expression takes linear time. ECRF_PATTERN_WIDTH=12 makes a long run."""

import os
import re

import pytest

from tests.fuzz.guard import HAS_TIMER
from tests.fuzz.patterns import package_patterns, slow_text

pytestmark = pytest.mark.skipif(not HAS_TIMER, reason="there is no timer to stop a slow pattern")

# The values of local variables from which patterns are made, by module.
COMPUTED = {
    ("ecrf.extraction.signs", "longest_first"): '[["->", "-", "&"]]',
    ("ecrf.document.unsupported", "start"): "LIBRARY_STARTS.values()",
    ("ecrf.document.detect", "file_type"): "FILE_TYPES",
    ("ecrf.formats.readers.xml", "layout"): "[Layout('dblp', ('book', 'www'))]",
    ("ecrf.formats.readers.xml", "tag"): "['book']",
    ("ecrf.kinds.citation.words", "pattern"): "_ROLE_PATTERNS.values()",
    ("ecrf.kinds.custom.kind_file", "key"): "['name']",
    ("ecrf.mining.candidates.words", "unspaced"): "[['価格', '配送']]",
}


def test_no_pattern_takes_more_than_linear_time():
    patterns, width = package_patterns(COMPUTED), int(os.environ.get("ECRF_PATTERN_WIDTH", "4"))
    assert len(patterns) > 400
    slow = {place: text for (pattern, method), place in patterns.items() if (text := slow_text(pattern, method, width))}
    assert slow == {}


@pytest.mark.parametrize("source", [r"(?m)^\s*,", r"<!--.*?-->", r"^(?:ab|a|b)+c", r"^x-\s*\n\s*y", r"(?:, PhD)+$"])
def test_a_slow_pattern_is_noticed(source):
    assert slow_text(re.compile(source), "search", length=16_000)
