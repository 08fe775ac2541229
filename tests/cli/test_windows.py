from pathlib import Path

import pytest

from ecrf.cli.windows import expand_wildcards


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["extract", "*.pdf", "-o", "out.bib"], ["extract", "[1] c.pdf", "a.pdf", "b.pdf", "-o", "out.bib"]),
        (["?.pdf"], ["a.pdf", "b.pdf"]),
        (["[1]*"], ["[1] c.pdf"]),
        (["[ab].pdf", "*.absent", "-", ""], ["[ab].pdf", "*.absent", "-", ""]),
        (["--text", "*"], ["--text", "*"]),
    ],
)
def test_wildcards_are_expanded(arguments, expected, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("b.pdf", "a.pdf", "[1] c.pdf"):
        Path(name).touch()
    assert list(expand_wildcards(arguments)) == expected
