import random

from ecrf.kinds.citation.in_text import lines
from ecrf.kinds.citation.in_text._scanning import WordTable
from ecrf.kinds.citation.in_text.words import LINK_LABELS


def test_no_part_of_an_address_is_passed_over():
    rng = random.Random(0)
    pieces = [*"./:-a7", "http", "www", "doi", "10", "pdf", "org", "com", "htm", "php", "asp"]
    words = ["".join(rng.choices(pieces, k=rng.randrange(5))) for _ in range(5000)]
    expected = [bool(lines._ADDRESS_PART.search(word)) for word in words]
    assert any(expected)
    assert list(map(lines._has_address_part, words)) == expected


def measure(texts):
    return lines.measure_lines([lines.Line(1, text, 0) for text in texts], WordTable({}))


def test_each_link_label_is_known_before_other_text():
    assert set(measure(f"| [{label.title()}] | 12" for label in LINK_LABELS)["link"]) == {2}


def test_each_way_of_giving_no_date_counts_as_a_date():
    phrases = [
        "n.d.",
        "n. d.",
        "s.d.",
        "s. f.",
        "s.f.",
        "o.J.",
        "o. J.",
        "no date",
        "In Press",
        "forthcoming",
        "to appear",
        "im Druck",
        "pressed",
    ]
    assert measure(f"Oake, R. ({phrase})" for phrase in phrases)["dated"].tolist() == [1] * 12 + [0]
