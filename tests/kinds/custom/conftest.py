from pathlib import Path

import pytest

import ecrf


@pytest.fixture(scope="session")
def offers():
    return Path(__file__).parents[3] / "examples" / "offers"


@pytest.fixture(scope="session")
def extractor(offers):
    return ecrf.train(offers / "offer.toml", [offers / "labelled.txt", offers / "labelled.html"])
