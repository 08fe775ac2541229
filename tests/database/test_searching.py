import pytest

from ecrf.database.searching import search
from ecrf.database.store import Store
from ecrf.kinds.citation.schema import PAPER
from tests.database.invented import imported, paper


@pytest.fixture(scope="module")
def store():
    records = [
        paper(1, title="Drainage of upland peat bogs", author=[{"family": "Müller", "given": "Eva"}]),
        paper(2, title="Mosses", author=[{"family": "Peat", "given": "Eva"}], DOI="10.1000/a_b"),
        paper(3, title="Repeated measures", custom={"shelf": "QX 12"}),
        paper(4, title="泥炭地の排水について"),
    ]
    store = Store(":memory:")
    store.add(PAPER, map(imported, records))
    return store


@pytest.mark.parametrize(
    ("text", "where", "expected"),
    [
        ("drainge of uplnd peat bog", {}, [1]),
        ("PEAT", {}, [1, 2]),
        ("muller 1951", {}, [1]),
        ("10.1000/a_b", {}, [2]),
        ("排水", {}, [4]),
        ("", {"author": "eva"}, [1, 2]),
        ("", {"author": "Eva MÜLLER"}, [1]),
        ("peat", {"issued": "1952"}, [2]),
        ("", {"custom.shelf": "qx"}, [3]),
        ("", {"DOI": ""}, [2]),
        ("drainage of upland peat bogs", {"author": "Lind"}, []),
        ("zzz' OR 1=1 --", {}, []),
        ("word " * 3000, {}, []),
    ],
    ids=lambda value: str(value)[:20],
)
def test_search(store, text, where, expected):
    assert search(store, PAPER, text, where, 10) == expected


def test_limit(store):
    assert search(store, PAPER, "eva", {}, 1) == [1]
