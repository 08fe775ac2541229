import pytest

from ecrf import CRF
from tests.crf.reference import toy_corpus


@pytest.fixture(scope="session")
def toy():
    return toy_corpus()


@pytest.fixture(scope="session")
def model(toy):
    return CRF().fit(*toy)
