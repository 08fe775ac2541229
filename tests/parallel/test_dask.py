"""A real Dask cluster on 127.0.0.1, whose workers cannot open the caller's files."""

import logging
import os
import shutil
import signal
import socket
import sys
import threading
import time
from dataclasses import replace
from pathlib import Path

import pytest

import ecrf
from ecrf.api import batches, files
from ecrf.cli import run
from ecrf.extraction.model import Model
from ecrf.parallel import runner
from tests.api.libraries import read_tables, small_pieces, write_library
from tests.parallel import loopback

dask, distributed = pytest.importorskip("dask"), pytest.importorskip("distributed")
pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs signals")

EXAMPLES = Path(__file__).parents[2] / "examples"
MANY = [f"A. Lee and B. Ray. Tides at station {n}. Ocean Science, {n}(2):10-19, 2001." for n in range(300)]
PINNED = {"host": "127.0.0.1", "protocol": "tcp://"}
PINNED |= dict.fromkeys(("dashboard_address", "worker_dashboard_address"), "127.0.0.1:0")


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    """The caller's folder, and the hook's log."""
    site, folder = tmp_path_factory.mktemp("site"), tmp_path_factory.mktemp("caller")
    shutil.copy(loopback.__file__, site / "sitecustomize.py")
    shutil.copytree(EXAMPLES, folder, dirs_exist_ok=True)
    (log := site / "log").touch()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(site), prepend=os.pathsep)
        patch.setenv("LOOPBACK_LOG", str(log))
        patch.setenv("CALLERS_FOLDER", str(folder))
        yield folder, log
    assert "refused" not in log.read_text()


@pytest.fixture(scope="module")
def cluster(guarded, tmp_path_factory):
    options = {"n_workers": 2, "threads_per_worker": 2, "silence_logs": logging.CRITICAL, "memory_limit": 0}
    settings = {
        "distributed.scheduler.allowed-failures": 1,
        "temporary-directory": str(tmp_path_factory.mktemp("dask")),
    }
    with dask.config.set(settings), distributed.LocalCluster(**PINNED, **options) as cluster:
        yield cluster


@pytest.fixture
def client(cluster):
    with distributed.Client(cluster.scheduler_address, set_as_default=False) as client:
        client.wait_for_workers(2, timeout=120)
        yield client


@pytest.fixture(autouse=True)
def in_the_callers_folder(guarded, request, monkeypatch):
    if "cluster" in request.fixturenames:
        request.getfixturevalue("cluster")  # first, so that its workers start in another folder
    monkeypatch.chdir(guarded[0])
    monkeypatch.setattr(batches, "BATCH_CHARACTERS", 1000)
    monkeypatch.setattr(files, "_WHOLE_TEXT_BYTES", 5000)
    Path("many.txt").write_text("\n".join(MANY))


@pytest.fixture
def command(capsys):
    def command(line):
        return run(line.split()), *capsys.readouterr()

    return command


def test_the_hook_guards_every_process(client, guarded):
    assert loopback.verdict("socket.connect", (None, ("elsewhere.invalid", 80))).startswith("refused")
    assert loopback.verdict("socket.bind", (None, ("", 0))).startswith("refused")
    watched = {int(line.split()[0]) for line in guarded[1].read_text().splitlines()}
    assert watched >= {os.getpid(), *client.run(os.getpid).values()}
    with pytest.raises(FileNotFoundError):
        client.submit(Path("many.txt").absolute().read_text).result()


@pytest.mark.parametrize(
    "line",
    [
        "extract citation references.txt absent.txt many.txt paper.pdf",
        "extract homepage styled/page.html paper.pdf --runs",
        "mine shops styled/page.html absent.html --lexicon camera",
        "mine catalogue --products --background styled -f csv",
    ],
)
def test_the_command_gives_the_serial_output(command, cluster, line):
    Path("styled/page files").mkdir(parents=True, exist_ok=True)
    Path("styled/page files/a.css").write_text("p { color: #123456 }")
    Path("styled/page.html").write_text('<link rel=stylesheet href="page%20files/a.css?1"><p>Ann Oake</p>Weight: 2 kg')
    for name in "ab":
        shutil.copytree("shops", f"catalogue/{name}", dirs_exist_ok=True)
    Path("catalogue/b/empty.html").touch()
    status, out, err = serial = command(line)
    assert (status, err.count("\n"), out.count("\n") > 0) == (1, 1 + ("references" in line), True)
    assert "homepage" not in line or str(0x123456) in out
    assert command(f"{line} --scheduler {cluster.scheduler_address}") == serial


def test_one_writer_saves_what_a_serial_run_does(command, cluster):
    line = "extract citation references.txt paper.pdf references.txt homepage.html paper.pdf --save --db"
    for name in "serial", "cluster", "jobs":
        command(f"db import {name}.db library.bib")
    status, out, _ = serial = command(f"{line} serial.db")
    assert (status, '"evidence": ["' in out) == (0, True)  # The database guided the results.
    assert command(f"{line} cluster.db --scheduler {cluster.scheduler_address}") == serial
    assert command(f"{line} jobs.db -j 2") == serial
    with ecrf.Database("serial.db") as one, ecrf.Database("cluster.db") as other:
        assert one.stats()["mentions"] == other.stats()["mentions"] > 11 + 13


def test_libraries_are_imported_and_deduplicated_as_in_a_serial_run(command, cluster):
    write_library(Path("a.jsonl"), range(70))
    write_library(Path("b.csv"), range(40, 110))
    with small_pieces(16):
        for line in "dedupe a.jsonl b.csv", "db import {}.db a.jsonl b.csv":
            status, _, err = serial = command(line.format("alone"))
            assert (status, err.count("error")) == (1, 9)
            assert command(f"{line.format('shared')} --scheduler {cluster.scheduler_address}") == serial
    assert read_tables("shared.db") == read_tables("alone.db")


def test_a_worker_loads_a_model_once_even_one_with_a_lambda(client, tmp_path):
    class Noted:
        def __call__(self, word):
            return len(word)

        def __reduce__(self):
            return lambda: (open(tmp_path / "loads", "a").write("."), lambda word: len(word))[1], ()

    kind = ecrf.Kind(name="a", attributes={"thing": {"role": "key"}}, templates={"size": Noted()})
    parser = ecrf.train(kind, [ecrf.Example("one cat", (ecrf.Span("thing", 4, 7),))])
    texts = ["one cat"] * 500  # in equal batches, but for their numbers
    assert list(parser.extract_many(texts, executor=client)) == list(parser.extract_many(texts))
    assert (tmp_path / "loads").read_text() in (".", "..")


def test_a_worker_killed_midway_changes_nothing(client, cluster):
    parser, (address, victim) = ecrf.load("citation"), min(client.run(os.getpid).items())
    state, killed = cluster.scheduler.workers[address], []

    def texts():
        """It is halted until it has a task in hand, and then killed."""
        for place, text in enumerate(MANY):
            if place == 100:
                os.kill(victim, signal.SIGSTOP)
                halted.set()
            yield text

    def kill():
        deadline = halted.wait(60) and time.monotonic() + 60
        while not state.processing and time.monotonic() < deadline:
            time.sleep(0.01)
        killed.append(len(state.processing))
        os.kill(victim, signal.SIGKILL)

    halted, killer = threading.Event(), threading.Thread(target=kill)
    killer.start()
    results = list(
        parser.extract_many(texts(), executor=client.get_executor(workers=address, allow_other_workers=True))
    )
    killer.join()
    assert killed[0] > 0
    assert results == list(parser.extract_many(MANY))


def test_a_file_that_hangs_worker_after_worker_costs_only_itself(client, monkeypatch):
    def hang(content, source):
        time.sleep(600 * (source == "bad.pdf"))
        return [ecrf.Block(MANY[0], source)]

    model, errors = ecrf.load("citation")._model, []
    kind = replace(model.kind, finders_by_file_type={"pdf": hang})
    parser = ecrf.Extractor(Model(kind, model.chain, model.featuriser.windows, model.featuriser.lexicon))
    shutil.copy("paper.pdf", "bad.pdf")
    monkeypatch.setattr(runner, "MAX_DOCUMENT_SECONDS", 1)
    names = ["paper.pdf", "bad.pdf", "paper.pdf"]
    results = parser.extract_files(names, executor=client.get_executor(), isolate=True, on_error=errors.append)
    assert [result.source for result in results] == ["paper.pdf"] * 2
    assert [str(error)[:45] for error in errors] == ["bad.pdf: the process that read it was stopped"]


def test_a_scheduler_without_workers_that_then_goes_away(command, monkeypatch):
    from ecrf.parallel.dask import Cluster

    with distributed.LocalCluster(**PINNED, n_workers=0, silence_logs=logging.CRITICAL) as empty:
        result = Cluster.result
        monkeypatch.setattr(Cluster, "result", lambda *given: (empty.close(), result(*given))[1])
        Path("out.bib").write_text("earlier")
        status, _, err = command(f"extract citation many.txt -o out.bib --scheduler {empty.scheduler_address}")
    warning, error = (line for line in err.splitlines() if line.startswith("ecrf: "))
    assert (status, Path("out.bib").read_text()) == (1, "earlier")
    assert "has no workers" in warning
    assert "scheduler was lost" in error


@pytest.mark.parametrize("listens", [False, True])
def test_no_scheduler_answers(command, listens):
    with socket.socket() as held, dask.config.set({"distributed.comm.timeouts.connect": "0.3s"}):
        held.bind(("127.0.0.1", 0))
        if listens:
            held.listen()
        status, out, err = command(f"mine shops --scheduler 127.0.0.1:{held.getsockname()[1]}")
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert "no Dask scheduler answers at 127.0.0.1:" in err


def test_the_extra_is_missing(command, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        done = command(f"extract citation many.txt --scheduler 127.0.0.1:{held.getsockname()[1]}")
    assert done == (1, "", "ecrf: error: --scheduler needs Dask; install it with: pip install 'ecrf[dask]'\n")


@pytest.mark.parametrize("wrong", ["=", "=:8786", "=127.0.0.1", "=inproc://a:1", "=127.0.0.1:0", "=127.0.0.1:1 -j 2"])
def test_wrong_usage_connects_to_nothing(command, monkeypatch, wrong):
    monkeypatch.setattr(distributed, "Client", pytest.fail)
    status, _, err = command(f"extract citation many.txt --scheduler{wrong}")
    assert (status, err.count("\n")) == (2, 1)
