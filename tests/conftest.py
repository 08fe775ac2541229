import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """The folder of labelled corpora, which is not part of the repository."""
    folder = Path(os.environ.get("ECRF_DATA", Path(__file__).resolve().parents[2] / "shared" / "data"))
    if not folder.is_dir():
        if os.environ.get("ECRF_REQUIRE_DATA"):
            pytest.fail(f"ECRF_REQUIRE_DATA is set, but {folder} does not exist")
        pytest.skip("the labelled corpora are absent: set ECRF_DATA to their folder")
    return folder
