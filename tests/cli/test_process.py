"""What only a real process shows: pipes, signals, terminals, workers and imports."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

import ecrf as package

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs signals and pseudo-terminals")


def start(line, *, python=(), environment=None, **options):
    variables = {"PYTHONPATH": str(Path(package.__file__).parents[1]), "TERM": "xterm", "NO_COLOR": ""}
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    command = [sys.executable, *python, "-m", "ecrf", *line.split()]
    return subprocess.Popen(command, env=os.environ | variables | (environment or {}), **pipes | options)


def finish(process):
    out, err = process.communicate(timeout=120)
    return process.returncode, out, err


def on_terminal(line, typed=b""):
    ours, theirs = os.openpty()
    process = start(line, stdin=theirs, stdout=theirs, stderr=theirs)
    os.close(theirs)
    os.write(ours, typed)
    screen = b""
    with suppress(OSError):  # how Linux ends a terminal's output
        while chunk := os.read(ours, 4096):
            screen += chunk
    os.close(ours)
    return process.wait(timeout=120), screen.decode()


@pytest.fixture
def many():
    Path("many.txt").write_text("".join(f"Smith, J. (2001). Study {n}. Nature, 5, 1-9.\n" for n in range(3000)))
    return "extract citation many.txt --one-per-line"


def test_workers_give_the_same_output(ecrf, many):
    assert finish(start(f"{many} -j 2")) == (0, ecrf(many).out.encode(), b"")


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_closed_pipe_ends_quietly(many, jobs):
    with start(f"{many} -j {jobs}") as process:
        assert process.stdout.readline().startswith(b"{")
        process.stdout.close()
        assert (process.stderr.read(), process.wait(timeout=120)) == (b"", 141)


def test_workers_end_with_a_killed_parent(many):
    process = start(f"{many} -j 2")
    process.stdout.readline()
    process.kill()
    assert finish(process)[::2] == (-signal.SIGKILL, b"")  # a live worker would hold the pipes open


@pytest.mark.parametrize(("sent", "jobs"), [(signal.SIGINT, 1), (signal.SIGINT, 2), (signal.SIGTERM, 2)])
def test_an_interruption_is_quiet_and_keeps_the_earlier_output(many, sent, jobs):
    Path("out.bib").write_text("good")
    process = start(
        f"extract citation --one-per-line -o out.bib -j {jobs}",
        stdin=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job inherits it ignored
    )
    deadline = time.monotonic() + 120
    while not any(path.stat().st_size for path in Path().glob(".ecrf-*")) and time.monotonic() < deadline:
        process.stdin.write(Path("many.txt").read_bytes())
    os.killpg(process.pid, sent)
    assert finish(process) == (128 + sent, b"", b"")
    assert Path("out.bib").read_text() == "good"
    assert not list(Path().glob(".ecrf-*"))


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_disk_is_one_line():
    with open("/dev/full", "wb") as full:
        status, _, err = finish(start("extract citation refs.txt", stdout=full, environment={"PYTHONUNBUFFERED": ""}))
    assert (status, err.count(b"\n")) == (1, 1)
    assert b"No space left" in err


def test_redirections_cannot_join_input_and_output():
    before = Path("refs.txt").read_bytes()
    with open("refs.txt", "rb") as reading, open("refs.txt", "ab") as appending:
        assert finish(start("extract citation -o refs.txt", stdin=reading))[0] == 2
        assert finish(start("extract citation refs.txt", stdout=appending))[0] == 2
    assert Path("refs.txt").read_bytes() == before


def test_output_is_utf8_in_any_locale_and_parsing_imports_nothing_heavy():
    process = start("extract citation refs.txt", python=["-X", "importtime"], environment={"PYTHONIOENCODING": "ascii"})
    _, out, err = finish(process)
    assert "Müller".encode() in out
    imported = {line.split("|")[-1].strip().split(".")[0] for line in err.decode().splitlines()}
    assert "numpy" in imported
    assert not imported & {"scipy", "rich", "multiprocessing"}


def test_pasting_into_a_terminal_gives_the_coloured_view():
    status, screen = on_terminal("extract citation", Path("refs.txt").read_bytes() + b"\x04")
    assert status == 0
    assert "Ctrl-D" in screen
    assert "\x1b[32mLearning from examples\x1b[0m" in screen


def test_training_draws_a_bar_on_a_terminal():
    status, screen = on_terminal("train citation corpus.txt -o my.ecrf --max-iterations 3")
    assert status == 0
    assert "training" in screen
    assert "━" in screen
