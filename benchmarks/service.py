"""Starts `ecrf serve` on a free port of the loopback, and a browser to drive it. Tests and benchmarks share this."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

_START_SECONDS = _STOP_SECONDS = 60


class Server(NamedTuple):
    """A running `ecrf serve`."""

    url: str  # with no slash at its end
    process: subprocess.Popen[bytes]
    log: Path  # its standard error

    @property
    def port(self) -> int:
        return int(self.url.rpartition(":")[2])

    def stop(self) -> int:
        """Send SIGTERM, and return the exit status."""
        self.process.terminate()
        return self.process.wait(_STOP_SECONDS)


@contextmanager
def run_server(*options: object, folder: Path | None = None, port: int = 0) -> Iterator[Server]:
    """Run the command with these options in `folder`, and yield it once it listens."""
    command = [sys.executable, "-m", "ecrf", "serve", "--host", "127.0.0.1", "--port", str(port), *map(str, options)]
    environment = {name: value for name, value in os.environ.items() if name != "ECRF_TOKEN"}
    with tempfile.TemporaryDirectory() as scratch, (log := Path(scratch, "log")).open("wb") as errors:
        process = subprocess.Popen(command, cwd=folder, env=environment, stderr=errors)
        try:
            deadline = time.monotonic() + _START_SECONDS
            while not (found := re.search(r"serving at (http://127\.0\.0\.1:\d+)/", log.read_text("utf-8"))):
                if process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"the server did not start: {log.read_text('utf-8')}")
                time.sleep(0.02)
            yield Server(found[1], process, log)
            Server(found[1], process, log).stop()
        finally:
            process.kill()
            process.wait()


def find_chromium() -> str | None:
    return shutil.which("chromium") or shutil.which("chromium-browser")


@contextmanager
def open_browser() -> Iterator[Any]:
    """Yield the system's Chromium, in which no name resolves, so that it reaches the loopback alone."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        yield playwright.chromium.launch(executable_path=find_chromium(), args=[offline])
