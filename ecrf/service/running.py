"""Opens the port and runs the server, until a signal has it finish the requests in hand."""

import asyncio
import ctypes
import ipaddress
import os
import signal
import socket
import sys
import time
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, nullcontext, suppress
from types import FrameType

import uvicorn
from starlette.types import ASGIApp

from ecrf.errors import EcrfError
from ecrf.limits import MAX_SILENT_SECONDS

_M_MMAP_THRESHOLD, _M_ARENA_MAX = -3, -8  # of glibc's malloc.h
_WATCH_SECONDS = 0.2


def listen(host: str, port: int) -> socket.socket:
    """Open a listening socket. Port 0 takes any free one."""
    try:
        addresses = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        family, _, protocol, _, address = min(addresses, key=lambda found: found[0] != socket.AF_INET)
        # Only if a socket names its protocol does asyncio send small answers without delay.
        return socket.socket(family, proto=protocol, fileno=socket.create_server(address, family=family).detach())
    except (socket.gaierror, UnicodeError):
        raise EcrfError(f"there is no host {host!r}: give an address of this machine, such as 127.0.0.1") from None
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else error
        raise EcrfError(f"cannot listen on {host}, port {port} ({cause}): give another --port or --host") from None


def is_loopback(listener: socket.socket) -> bool:
    """Whether only this machine can connect to a socket."""
    return ipaddress.ip_address(listener.getsockname()[0]).is_loopback


def make_url(listener: socket.socket) -> str:
    """Return the address at which a browser reaches a socket. One that takes all addresses is named by the machine."""
    host, port = listener.getsockname()[:2]
    if ipaddress.ip_address(host).is_unspecified:
        host = socket.gethostname()
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def keep_heap_small() -> None:
    """Have glibc use one heap for all threads, and keep large buffers out of it. Call it before any thread starts.

    By default each thread keeps what its largest request took, and uploads leave holes that small objects pin down.
    """
    if sys.platform == "linux" and (set_option := getattr(ctypes.CDLL(None), "mallopt", None)):
        set_option(_M_ARENA_MAX, 1)
        set_option(_M_MMAP_THRESHOLD, 1 << 18)


def run_server(
    app: ASGIApp, listener: socket.socket, stop_work: Callable[[], None], say: Callable[[str], None]
) -> None:
    """Serve until a signal, and then until the requests in hand are answered.

    Ctrl-C during that wait closes their connections and calls `stop_work`. One more ends the process.
    """
    config = uvicorn.Config(
        app, log_config=None, access_log=False, server_header=False, proxy_headers=False, lifespan="off", ws="none"
    )
    server, signals = _Server(config, stop_work, say), [signal.SIGINT, signal.SIGTERM]
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # as it is under nohup
        signals.append(signal.SIGHUP)
    for number in signals:  # They stay, so that a late signal cannot interrupt the clearing up.
        signal.signal(number, server.handle_exit)
    server.run([listener])


class _Server(uvicorn.Server):
    """uvicorn's server would wait for ever for a client that does not read, and cancel routes whose threads go on."""

    def __init__(self, config: uvicorn.Config, stop_work: Callable[[], None], say: Callable[[str], None]) -> None:
        super().__init__(config)
        self._stop_work, self._say, self._is_hurried = stop_work, say, False

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        if self.should_exit and sig == signal.SIGINT:
            self._is_hurried = True
            signal.signal(signal.SIGINT, signal.SIG_DFL)
        self.should_exit = True

    def capture_signals(self) -> AbstractContextManager[None]:  # type: ignore[override]
        return nullcontext()

    async def serve(self, sockets: list[socket.socket] | None = None) -> None:
        watching = asyncio.create_task(self._watch())
        try:
            await super().serve(sockets)
        finally:
            watching.cancel()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        if count := len(self.server_state.tasks):
            with suppress(OSError):  # The terminal may have been closed.
                self._say(f"ecrf: finishing {count} request{'s' * (count > 1)} (Ctrl-C stops at once)")
        await super().shutdown(sockets)

    async def _watch(self) -> None:
        """Drop the clients that have stopped reading, or all of them once Ctrl-C is pressed again."""
        unread = UnreadAnswers()
        while True:
            await asyncio.sleep(_WATCH_SECONDS)
            transports = [connection.transport for connection in self.server_state.connections]
            for transport in transports if self._is_hurried else unread.find_stalled(transports, time.monotonic()):
                transport.abort()
            if self._is_hurried:
                self._stop_work()


class UnreadAnswers:
    """Remembers how much of each connection's answer is still to be sent, and since when."""

    def __init__(self) -> None:
        self._since: dict[tuple[asyncio.Transport, int], float] = {}

    def find_stalled(self, transports: Iterable[asyncio.Transport], now: float) -> list[asyncio.Transport]:
        """List the connections whose clients have taken nothing for `MAX_SILENT_SECONDS`."""
        waiting = ((each, size) for each in transports if (size := each.get_write_buffer_size()))
        self._since = {state: self._since.get(state, now) for state in waiting}
        return [transport for (transport, _), since in self._since.items() if now - since >= MAX_SILENT_SECONDS]
