import json
import os
import pkgutil
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import ecrf
from benchmarks import __main__ as command
from benchmarks.jobs import JOBS
from benchmarks.suite.environment import ROOT
from benchmarks.suite.running import Job

TRIAL_JOBS = """
import os
from benchmarks.suite.tables import Table

def raising(setting):
    yield Table("Shared", {"first": {"ratio": 2.5, "memory": float("nan")}})
    raise ValueError("no luck")

def dying(setting):
    os._exit(7)

def lonely(setting):
    setting.has_peer("no_such_peer")
    yield Table("Shared", {"a | b": {"ratio": 1234.5, "threads": os.environ["OPENBLAS_NUM_THREADS"]}})

def hungry(setting):
    setting.need("citations/parscit/cora.tagged.txt")
"""


def test_no_job_loses_the_others(tmp_path, monkeypatch):
    (tmp_path / "trial_jobs.py").write_text(TRIAL_JOBS)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "4")
    names = "raising", "dying", "lonely", "hungry"
    monkeypatch.setattr(command, "JOBS", [Job(f"trial.{name}", f"trial_jobs:{name}", "") for name in names])
    assert command.main(["-o", str(tmp_path / "out")]) == 1

    results = json.loads((tmp_path / "out/results.json").read_text(encoding="utf-8"))
    assert results["versions"]["ecrf"] == ecrf.__version__
    assert results["machine"]["kernels"]
    assert [job["status"] for job in results["jobs"]] == ["failed", "failed", "partly skipped", "skipped"]
    for job, words in zip(results["jobs"], ("no luck", "status 7", "pip install", "--download"), strict=True):
        assert words in job["reasons"][0]
    assert results["jobs"][0]["tables"][0]["rows"] == {"first": {"ratio": 2.5}}
    page = re.sub(" +", " ", (tmp_path / "out/results.md").read_text(encoding="utf-8"))
    assert "| first | 2.50 | | |\n| a \\| b | 1,234 | | 1 |" in page


def test_jobs_are_chosen_by_name_or_part(capsys):
    assert command.main(["--list", "papers.cora", "growth", "growth.mining"]) == 0
    names = [line.split()[0] for line in capsys.readouterr().out.splitlines()]
    assert names == ["papers.cora", *(job.name for job in JOBS if job.name.startswith("growth."))]


def test_a_long_job_runs_only_if_it_is_named():
    for names in [], ["growth"], ["growth", "growth.millions"]:
        assert any(job.is_long for job in command.select_jobs(names)) == ("growth.millions" in names)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["speed.light"], "no job or part 'speed.light'"),
        (["--download"], "needs --data"),
        (["--data", "no/such/folder"], "is no folder"),
        (["--baseline", "no/such/ecrf"], "is no program"),
        (["--scale", "0"], "above 0"),
        (["--db", "no/such/folder/dblp.db"], "is no folder"),
        (["-o", __file__], "exists"),
    ],
)
def test_wrong_usage_is_named(arguments, message, capsys):
    with pytest.raises(SystemExit, match="2"):
        command.main(arguments)
    assert message in capsys.readouterr().err


def test_every_job_exists_and_is_documented():
    page = (ROOT / "docs/benchmarks.md").read_text(encoding="utf-8")
    assert all(callable(pkgutil.resolve_name(job.function)) for job in JOBS)
    assert [job.name for job in JOBS if f"`{job.name}`" not in page] == []


def test_the_docs_quote_only_jobs_that_exist():
    pages = " ".join(page.read_text(encoding="utf-8") for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")])
    quoted = " ".join(re.findall(r"python -m benchmarks((?: [a-z][a-z.-]*)+)", pages)).split()
    assert len(command.select_jobs(quoted)) > 20
    assert "python -m benchmarks." not in pages


@pytest.mark.skipif(sys.platform == "win32", reason="commands are timed on POSIX only")
def test_a_checkout_that_was_not_built_does_not_shadow_the_installed_package(tmp_path):
    shutil.copytree(ROOT / "benchmarks", tmp_path / "benchmarks")
    (tmp_path / "ecrf").mkdir()
    (tmp_path / "ecrf/__init__.py").write_text("raise SystemExit('the checkout was imported')")
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(Path(ecrf.__file__).parents[1]), str(ROOT)])}
    arguments = [sys.executable, "-m", "benchmarks", "speed.start", "--scale", "0.01"]
    done = subprocess.run(arguments, cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    assert "one citation from a cold start" in (tmp_path / "build/benchmarks/results.md").read_text(encoding="utf-8")
