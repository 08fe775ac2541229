"""A cap on CPU time, which a loaded machine does not use up as it would a cap on wall time."""

import signal
from contextlib import contextmanager

HAS_TIMER = hasattr(signal, "setitimer")  # Windows has none


class TooSlow(BaseException):
    """Not an Exception, so that the code under test cannot swallow it."""


def _stop(*_):
    raise TooSlow


if HAS_TIMER:
    signal.signal(signal.SIGVTALRM, _stop)


@contextmanager
def cpu_limit(seconds):
    if HAS_TIMER:
        signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        if HAS_TIMER:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
