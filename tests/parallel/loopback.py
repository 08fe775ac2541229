"""An audit hook that refuses every address but loopback. As `sitecustomize` it also guards a cluster's workers.

It acts while $LOOPBACK_LOG names a file, where it notes what it allows and refuses, as Dask swallows some errors.
A worker may not open anything under $CALLERS_FOLDER either, as if that were on another machine.
"""

import os
import sys

_WITH_ADDRESS = ("socket.connect", "socket.bind", "socket.sendto", "socket.sendmsg")
_LOOK_UPS = ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr")


def verdict(event, arguments):
    """None for an event that names no host."""
    if event in _WITH_ADDRESS and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    elif event in _LOOK_UPS:
        host = arguments[0]
    else:
        return None
    return "allowed" if host == "127.0.0.1" else f"refused {event} {host!r}"


def watch(event, arguments):
    if event == "open" and __name__ == "sitecustomize":
        if str(arguments[0]).startswith(os.environ["CALLERS_FOLDER"]):
            raise FileNotFoundError(arguments[0])
    elif (
        event.startswith("socket.") and (log := os.environ.get("LOOPBACK_LOG")) and (said := verdict(event, arguments))
    ):
        with open(log, "a") as file:
            print(os.getpid(), said, file=file)
        if said != "allowed":
            raise RuntimeError(said)


sys.addaudithook(watch)
