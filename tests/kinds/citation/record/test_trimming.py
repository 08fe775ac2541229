import pytest

from ecrf.kinds.citation.record.trimming import trim


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (". “Peat,” ", "Peat"),
        ("(« Peat »).", "Peat"),
        ("„Torf“", "Torf"),
        ("Peat)", "Peat"),
        ("‘The miners’ library’", "The miners’ library"),
        ("“Tuning the “best” queue”", "Tuning the “best” queue"),
        ("(Re)reading (again)", "(Re)reading (again)"),
        ("“Peat” and “moss”", "“Peat” and “moss”"),
        ("‘Peat’ and ‘moss’", "‘Peat’ and ‘moss’"),
        ("Why peat?", "Why peat?"),
        (" .,() ", ""),
    ],
)
def test_trim(value, expected):
    assert trim(value) == expected
