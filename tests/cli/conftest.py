import io
import json
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from ecrf.cli import run

REFERENCES = """\
Smith, J. (2001). A study of plain references. Journal of Testing, 12(3), 45-67.
Müller, K. (1999). Learning from examples. Machine Learning, 4(1), 1-20.
"""
CORPUS = """\
<author> Smith, J. </author> <date> (2001). </date> <title> A study of plain references. </title> \
<journal> Journal of Testing, </journal> <volume> 12, </volume> <pages> 45-67. </pages>
<author> Brown, K. </author> <date> (1999). </date> <title> Learning from examples. </title> \
<journal> Machine Learning, </journal> <volume> 4, </volume> <pages> 1-20. </pages>
"""


@dataclass
class Outcome:
    status: int
    out: str
    errors: list[str]  # the lines of standard error

    @property
    def rows(self):
        return [json.loads(line) for line in self.out.splitlines()]

    def failed(self, status, *words):
        """Whether it ended with this status and one error that has all these words."""
        [line] = self.errors
        return self.status == status and line.startswith("ecrf: error: ") and all(word in line for word in words)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Each test runs in a folder with refs.txt and corpus.txt."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    Path("refs.txt").write_text(REFERENCES, "utf-8")
    Path("corpus.txt").write_text(CORPUS, "utf-8")
    return tmp_path


@pytest.fixture
def ecrf(capsys, monkeypatch):
    """Runs a command line in this process."""

    def ecrf(line, *arguments, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        status = run([*line.split(), *arguments])
        out, err = capsys.readouterr()
        return Outcome(status, out, err.splitlines())

    return ecrf
