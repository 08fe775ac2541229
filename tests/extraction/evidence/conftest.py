import pytest

import ecrf
from ecrf.object_types import Mention
from ecrf.schemas.paper import PAPER

PEAT = {
    "type": "article-journal",
    "title": "Peat, its cutting and drying in the northern isles",
    "author": [{"family": "Oake", "given": "Cara"}, {"family": "Lindqvist", "given": "Bo"}],
    "container-title": "Journal of Marine Studies",
    "issued": {"date-parts": [[1999]]},
    "volume": "12",
    "page": "40-55",
}


@pytest.fixture
def peat():
    return dict(PEAT)


@pytest.fixture
def database_of():
    def make(*records):
        database = ecrf.Database(":memory:")
        database._store.add(PAPER, [Mention(record, "library", str(n), False) for n, record in enumerate(records)])
        return database

    return make
