"""Runs the examples of docs/service.md against the real command."""

import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
ADDRESS = "http://127.0.0.1:8070"
EXPECTED = ['"title": "Sugar"', "@article{shannon1948", "TY  - JOUR", '"format": "bibtex"', '"family": "Shannon"']


@pytest.mark.skipif(not shutil.which("curl"), reason="curl is not installed")
def test_the_curl_examples_work(start_server, tmp_path):
    server = start_server("--db", tmp_path / "library.db")
    examples = re.findall(r"^curl (.*)", (ROOT / "docs/service.md").read_text("utf-8"), re.MULTILINE)
    for example, expected in zip(examples, EXPECTED, strict=True):
        assert re.findall(r"\w+://[^/]*", example) == [ADDRESS]
        command = ["curl", "-q", "-fsS", "--noproxy", "*", *shlex.split(example.replace(ADDRESS, server.url))]
        assert expected in subprocess.check_output(command, cwd=ROOT, encoding="utf-8", timeout=60)
