"""Opens the port and runs the server, until a signal has it finish the requests in hand."""

import ctypes
import ipaddress
import os
import signal
import socket
import sys
from contextlib import suppress

import uvicorn
from starlette.types import ASGIApp

from ecrf.errors import EcrfError

_M_ARENA_MAX = -8  # of glibc's malloc.h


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


def share_one_heap() -> None:
    """Have glibc use one heap for all threads. Call it before any starts.

    By default each thread gets its own, and keeps what its largest request took. With the GIL, they gain no speed.
    """
    if sys.platform == "linux" and (set_option := getattr(ctypes.CDLL(None), "mallopt", None)):
        set_option(_M_ARENA_MAX, 1)


def run_server(app: ASGIApp, listener: socket.socket) -> None:
    """Serve until SIGTERM or Ctrl-C, and then until the requests in hand are answered or Ctrl-C is pressed again."""
    config = uvicorn.Config(
        app, log_config=None, access_log=False, server_header=False, proxy_headers=False, lifespan="off", ws="none"
    )
    # uvicorn sends itself the signal again when it is done. To be stopped is no failure of a server.
    usual = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])
    finally:
        signal.signal(signal.SIGTERM, usual)
