import gzip
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

import ecrf
from ecrf import limits
from ecrf.formats.corpora import read_corpus
from ecrf.formats.readers import read_library

ROOT = Path(__file__).resolve().parents[1]
CONSTANTS = {name: value for name, value in vars(limits).items() if name.isupper()}


def number(shown):
    if shown.startswith("2") and not shown.isascii():
        return 2 ** int(shown[1:].translate(str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")))
    digits, _, unit = shown.partition(" ")
    return float(digits.replace(",", "")) * {"": 1, "MiB": 1 << 20, "GiB": 1 << 30}[unit]


def test_the_page_states_every_limit():
    page = (ROOT / "docs/formats.md").read_text(encoding="utf-8").partition("\n## Limits\n")[2]
    assert {name: number(shown) for shown, name in re.findall(r"\| ([^|]+) \| `(\w+)` \|", page)} == CONSTANTS


def test_every_limit_is_used():
    sources = [path for suffix in ("py", "pyx") for path in (ROOT / "ecrf").rglob(f"*.{suffix}")]
    code = "".join(path.read_text(encoding="utf-8") for path in sources if path.name != "limits.py")
    assert [name for name in CONSTANTS if name not in code] == []


@pytest.mark.skipif(sys.platform == "win32", reason="the caps on memory and time need Unix")
def test_input_is_taken_up_to_a_limit_and_not_past_it():
    from tests.fuzz.limits import LARGE, QUICK, TRIALS

    command = [sys.executable, "-m", "tests.fuzz.limits", *QUICK, *(f"{name}+" for name in LARGE)]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=600)
    rows = list(map(json.loads, done.stdout.splitlines()))
    assert len(rows) == 2 * len(QUICK) + len(LARGE), done.stderr
    for row in rows:
        assert ((TRIALS[row["name"]][1] or "left out") if row["past"] else "done") in row["outcome"], row
        assert row["LimitError"] == (row["outcome"] not in ("done", "left out")), row


@pytest.mark.parametrize(("depth", "is_read"), [(101, True), (100_000, False)])
def test_nesting_of_json_and_toml(tmp_path, depth, is_read):
    value, path = "[" * depth + "]" * depth, tmp_path / "a.jsonl"
    path.write_text(f'{{"title": "a", "text": "a", "spans": [], "b": {value}}}')
    assert [hasattr(entry, "record") for entry in read_library(path)] == [is_read]
    if is_read:
        assert len(read_corpus(path)) == 1
    else:
        with pytest.raises(ecrf.EcrfError, match="malformed JSON"):
            read_corpus(path)
    (tmp_path / "a.toml").write_text(f"b = {value}")
    with pytest.raises(ecrf.EcrfError, match="no entry 'b'" if is_read else "malformed TOML"):
        ecrf.train(tmp_path / "a.toml", [])
    (tmp_path / "a.html").write_text(f'<script type="application/ld+json">{value}</script><p>Ann Oake')
    assert next(ecrf.load("homepage").extract_file(tmp_path / "a.html")).text == "Ann Oake"


def test_a_library_cannot_unpack_without_bound(tmp_path, monkeypatch):
    monkeypatch.setattr("ecrf.document.compressed.UNPACKED_ALLOWANCE", 1000)
    (tmp_path / "a.gz").write_bytes(gzip.compress(b'{"title": "a"}\n' * 20_000))
    with pytest.raises(ecrf.EcrfError, match="unpacks to over 100 times its size"):
        list(read_library(tmp_path / "a.gz"))


def test_a_model_past_the_limit_is_neither_written_nor_read(tmp_path, monkeypatch):
    model = ecrf.CRF().fit([[{"word": "a"}]], [["x"]])
    model.save(tmp_path / "a")
    monkeypatch.setattr("ecrf.crf.model_file.MAX_MODEL_BYTES", 100)
    with pytest.raises(ecrf.EcrfError, match="over the limit of 100"):
        model.save(tmp_path / "b")
    with pytest.raises(ecrf.EcrfError, match="too many for a model"):
        ecrf.CRF.load(tmp_path / "a")
