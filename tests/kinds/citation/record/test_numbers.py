import pytest

from ecrf.kinds.citation.record.numbers import read_edition, read_pages, read_volume


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("Vol. XIV", {"volume": "XIV"}),
        ("V", {"volume": "V"}),
        ("12(3–4)", {"volume": "12", "issue": "3-4"}),
        ("vol. 12, no. 3", {"volume": "12", "issue": "3"}),
        ("12.3", {"volume": "12", "issue": "3"}),
        ("12(3): 45–67", {"volume": "12", "issue": "3", "page": "45-67"}),
        ("no. 3", {"issue": "3"}),
        ("第１８巻", {"volume": "18"}),
        ("3 vols", {"number-of-volumes": "3"}),
    ],
)
def test_volume(value, expected):
    record = {}
    assert (read_volume(value, record), record) == ("", expected)


@pytest.mark.parametrize(
    ("value", "following", "expected"),
    [
        ("pp. 311 – 8", "", {"page": "311-8"}),
        ("530--536", "", {"page": "530-536"}),
        ("S63–S67", "", {"page": "S63-S67"}),
        ("S. 63", "", {"page": "63"}),
        ("P12", "", {"page": "P12"}),
        ("12S", "", {"page": "12S"}),
        ("xii+312 pp", "", {"number-of-pages": "312"}),
        ("312", " p.", {"number-of-pages": "312"}),
        ("312", " p. 4", {"page": "312"}),
    ],
)
def test_pages(value, following, expected):
    record = {}
    assert (read_pages(value, record, following), record) == ("", expected)


@pytest.mark.parametrize("value", ["2nd edn", "Second Edition", "2. Auflage", "2ème éd", "2ª edição", "第2版", "ed. 2"])
def test_an_edition_is_a_bare_number(value):
    record = {}
    assert (read_edition(value, record), record) == ("", {"edition": "2"})


def test_a_second_value_is_handed_back():
    record = {"volume": "1"}
    assert (read_volume("vol. 2", record), record) == ("2", {"volume": "1"})
