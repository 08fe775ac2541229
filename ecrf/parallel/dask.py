"""What is particular to Dask. It is imported only for a scheduler's address or a Dask executor."""

from __future__ import annotations

import asyncio
import logging
import re
import time
import warnings
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, wait
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

from ecrf.errors import EcrfError, EcrfWarning, InputError

_T = TypeVar("_T")
_CHECK_SECONDS = 1.0  # between two looks at the cluster's size, or at whether it is still there
# Without a host, or with "inproc://", Dask would look for this machine's address by a socket towards the internet.
_ADDRESS = r"(?:(?:tcp|tls)://)?(?:[\w.-]+|\[[\da-fA-F:.]+\]):(\d{1,5})"
_SCHEDULER_LOST = "the Dask scheduler was lost or dropped the tasks; see its log, and run this again"


def check_address(address: str) -> None:
    if not (found := re.fullmatch(_ADDRESS, address)) or not 0 < int(found[1]) < 1 << 16:
        raise InputError(f"{address!r} is no scheduler's address; give a host and a port, as in tcp://10.0.0.5:8786")


@contextmanager
def connect_scheduler(address: str) -> Iterator[Executor]:
    """Yield the executor of the cluster at this address. Dask's log is silenced: each fault is raised instead."""
    try:
        import dask
        from distributed import Client
    except ImportError:
        raise EcrfError("--scheduler needs Dask; install it with: pip install 'ecrf[dask]'") from None
    logging.disable(logging.CRITICAL)
    try:
        # A large PDF is a large task, and the advice that Dask gives for one does not apply.
        with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1TB"}):
            try:
                asyncio.run(_probe(address))
                client: Any = Client(address, set_as_default=False)  # type: ignore[no-untyped-call]
            except Exception as error:
                cause = str(error).partition("\n")[0] or "timed out"
                raise EcrfError(
                    f"no Dask scheduler answers at {address} ({cause:.200}); check the address, and that it runs"
                ) from None
            try:
                if not client.nthreads():
                    warnings.warn(f"the scheduler at {address} has no workers; waiting for one", EcrfWarning, 1)
                yield client.get_executor()
            finally:
                with suppress(OSError):
                    client.close()
    finally:
        logging.disable(logging.NOTSET)


async def _probe(address: str) -> None:
    """Check that a scheduler answers. A client would wait for ever on a port that is open but silent."""
    import dask
    from dask.utils import parse_timedelta
    from distributed import Security, connect

    if dask.config.get("distributed.client.security-loader", None):  # Only a client knows how to use it.
        return
    seconds = parse_timedelta(dask.config.get("distributed.comm.timeouts.connect"))
    options = Security().get_connection_args("client")  # type: ignore[no-untyped-call]
    async with asyncio.timeout(seconds + _CHECK_SECONDS):
        await (await connect(address, seconds, **options)).close()  # type: ignore[no-untyped-call]


class Cluster:
    """A Dask cluster, reached through the client behind `client.get_executor()`."""

    def __init__(self, executor: Any) -> None:
        self._client = executor._client
        self._threads, self._due = 1, 0.0

    def size(self) -> int:
        """Count its threads, which come and go."""
        if time.monotonic() >= self._due:
            with suppress(OSError, RuntimeError):  # Waiting for a task will tell what is wrong.
                if self._client.status == "running":
                    self._threads = sum(self._client.nthreads().values()) or 1
            self._due = time.monotonic() + _CHECK_SECONDS
        return self._threads

    def run_on_each_worker(self, *call: object) -> None:
        """Call a function on every worker. Its arguments are sent once, and are not kept in the scheduler's graph."""
        self._client.run(*call, on_error="ignore")

    def result(self, future: Future[_T]) -> _T:
        """Wait for a task. One whose workers died raises `BrokenExecutor`, as in a pool of processes."""
        from distributed import KilledWorker

        while not wait([future], _CHECK_SECONDS).done:  # A future is never settled if its result is lost on the way.
            self.check_running()
        try:
            return future.result()
        except KilledWorker:
            raise BrokenExecutor from None
        except CancelledError:
            raise EcrfError(_SCHEDULER_LOST) from None

    def check_running(self) -> None:
        if self._client.status != "running":
            raise EcrfError(_SCHEDULER_LOST)
