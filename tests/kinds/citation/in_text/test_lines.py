import random

from ecrf.kinds.citation.in_text import lines
from ecrf.kinds.citation.in_text.words import LINK_LABELS


def test_no_part_of_an_address_is_passed_over():
    rng = random.Random(0)
    pieces = [*"./:-a7", "http", "www", "doi", "10", "pdf", "org"]
    words = ["".join(rng.choices(pieces, k=rng.randrange(5))) for _ in range(5000)]
    expected = [bool(lines._ADDRESS_PART.search(word)) for word in words]
    assert any(expected)
    assert list(map(lines._has_address_part, words)) == expected


def test_each_link_label_is_known_before_other_text():
    assert {lines._classify_link(f"[{label.title()}] | 12") for label in LINK_LABELS} == {2}
