import os
import sys
from unittest.mock import patch

import pytest

from benchmarks.suite import download
from benchmarks.suite.setting import Setting


@pytest.fixture(autouse=True)
def isolated(monkeypatch):
    """The suite sets variables and the path for its children. No test can reach the real addresses, or a proxy."""
    monkeypatch.setattr(download, "SOURCES", ())
    monkeypatch.setattr(sys, "path", list(sys.path))
    with patch.dict(os.environ, no_proxy="*"):
        yield


@pytest.fixture
def tiny(tmp_path):
    return Setting(scratch=tmp_path, scale=0.01)
