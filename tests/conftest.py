import os
import re
import signal
from pathlib import Path

import pytest
from hypothesis import settings

from ecrf.datatypes import Span

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")
# A shell's background job starts with Ctrl-C ignored, and several tests send it.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_addoption(parser):
    parser.addoption("--compiled", action="store_true", help="only tests/crf, and test__NAME.py for each _NAME.pyx")


def pytest_ignore_collect(collection_path, config):
    if config.getoption("compiled") and collection_path.is_file():
        is_engine = Path(__file__).with_name("crf") in collection_path.parents
        return None if is_engine or collection_path.name.startswith("test__") else True
    return None


@pytest.fixture(scope="session")
def data():
    """The folder of labelled corpora, which is not part of the repository."""
    folder = Path(os.environ.get("ECRF_DATA", Path(__file__).resolve().parents[2] / "shared" / "data"))
    if not folder.is_dir():
        if os.environ.get("ECRF_REQUIRE_DATA"):
            pytest.fail(f"ECRF_REQUIRE_DATA is set, but {folder} does not exist")
        pytest.skip("the labelled corpora are absent: set ECRF_DATA to their folder")
    return folder


@pytest.fixture(scope="module")
def browser():
    """The system's Chromium. While Playwright runs, this thread can start no event loop, so it ends with the module."""
    from benchmarks.service import find_chromium, open_browser

    if not find_chromium():
        (pytest.fail if os.environ.get("ECRF_REQUIRE_DATA") else pytest.skip)("chromium is not installed")
    with open_browser() as browser:
        yield browser


@pytest.fixture(scope="session")
def labelled():
    """Turns "{author A. Oake}, {date 1999}" into a text and its spans."""

    def read(marked):
        text, spans = "", []
        for index, piece in enumerate(re.split(r"\{(.*?)\}", marked)):
            if index % 2:
                label, piece = piece.split(" ", 1)
                spans.append(Span(label, len(text), len(text) + len(piece)))
            text += piece
        return text, spans

    return read
