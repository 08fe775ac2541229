import logging
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import ecrf

ROOT = Path(__file__).resolve().parents[1]
REFERENCE = "A. Oake. Counting moths. Moth Journal, 1999.\n"


def test_steps_are_logged_with_their_counts_and_without_the_text(tmp_path, monkeypatch, caplog):
    parser = ecrf.load("citation")
    monkeypatch.chdir(tmp_path)
    Path("a.txt").write_text(REFERENCE * 3)
    shutil.copy(ROOT / "tests/database/version1.db", "a.db")
    caplog.set_level(logging.DEBUG, "ecrf")
    results = list(parser.extract_file("a.txt", one_per_line=True))
    list(parser.extract_files(["absent.txt"], on_error=lambda error: None))
    ecrf.write(results[:1], "a.bib")
    with ecrf.Database("a.db") as database:
        database.import_file("a.bib")
    ecrf.train("citation", results, max_iterations=2).save("a.ecrf")
    ecrf.load("a.ecrf")
    assert [record.getMessage() for record in caplog.records if record.levelname == "INFO"] == [
        "read 'a.txt': 3 results, 0 errors",
        "read 'absent.txt': 0 results, 1 errors",
        "migrating the database 'a.db' to format 2",
        "imported 'a.bib': 1 entries, 1 new mentions, 1 new objects, 0 damaged",
        "training a model of the kind citation on 3 examples",
        "trained a model of the kind citation",
        "saved a model of the kind citation to 'a.ecrf'",
        "loaded a model of the kind citation from 'a.ecrf'",
    ]
    assert {record.levelname for record in caplog.records} == {"INFO", "DEBUG"}
    assert "oake" not in caplog.text.lower()
    assert (caplog.records[0].name, caplog.records[0].filename) == ("ecrf.api.files", "files.py")


@pytest.mark.parametrize(
    ("before", "after", "lines"),
    [
        ("", "assert not {'logging', 'ecrf.record_types', 'ecrf.dict_types'} & set(sys.modules)", 0),
        ("import logging", "assert type(logging.getLogger('ecrf').handlers[0]) is logging.NullHandler", 0),
        ("import logging; logging.basicConfig(level='INFO')", "", 1),
    ],
)
def test_a_program_pays_and_prints_only_if_it_asks(before, after, lines):
    program = f"import sys, ecrf\n{before}\necrf.load('citation').extract({REFERENCE!r}).to_dict()\n{after}"
    done = subprocess.run([sys.executable, "-c", program], cwd=ROOT, capture_output=True, text=True)
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (0, "", lines), done.stderr
