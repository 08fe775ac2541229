import os
import signal
import time
import warnings
from concurrent.futures import ThreadPoolExecutor

import pytest

from ecrf.api.workers import Workers, collect_warnings
from ecrf.errors import EcrfError, EcrfWarning


@pytest.fixture(scope="module")
def workers():
    workers = Workers(1)
    yield workers
    workers.close()


def run(workers, code):
    return workers.run(eval, code, {}, name="a.pdf")


def test_threads_share_one_process_and_each_gets_its_own_warnings(workers):
    def warn(number):
        with collect_warnings() as caught:
            workers.run(warnings.warn, str(number), EcrfWarning, name="")
        return list(map(str, caught)), run(workers, "__import__('os').getpid()")

    with ThreadPoolExecutor(8) as threads:
        caught, processes = zip(*threads.map(warn, range(40)), strict=True)
    assert list(caught) == [[str(number)] for number in range(40)]
    assert len(set(processes) - {os.getpid()}) == 1


def test_a_killed_worker_is_replaced(workers):
    killed = run(workers, "__import__('os').getpid()")
    os.kill(killed, signal.SIGTERM)
    time.sleep(0.1)
    assert run(workers, "__import__('os').getpid()") not in (killed, os.getpid())


def test_work_that_always_crashes_gets_an_error_of_its_own(workers):
    with ThreadPoolExecutor(4) as threads:
        crashing, *others = (threads.submit(run, workers, code) for code in ["__import__('os')._exit(1)", *"123"])
    with pytest.raises(EcrfError, match=r"a\.pdf: the process that read it crashed"):
        crashing.result()
    assert [future.result() for future in others] == [1, 2, 3]
