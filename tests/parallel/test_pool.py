import multiprocessing
import os
import signal
import time
from concurrent.futures import BrokenExecutor
from multiprocessing.connection import Connection

import pytest

from ecrf import EcrfError
from ecrf.parallel.pool import ProcessPool

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="the tasks are not importable by a new process")


@pytest.fixture
def pool():
    with ProcessPool(2, multiprocessing.get_context("fork")) as workers:
        yield workers
    assert not multiprocessing.active_children()


def die_halfway_through_the_answer():
    def send_half(connection, data):
        os.write(connection.fileno(), data[: len(data) // 2])
        os.kill(os.getpid(), signal.SIGKILL)

    Connection._send = send_half
    return "an answer" * 20


def sleep_after_touching(path):
    path.touch()
    time.sleep(600)


def start_workers():
    with ProcessPool(1) as workers:
        workers.submit(abs, -1)


def test_a_daemon_process_is_told_that_it_may_start_none():
    with multiprocessing.get_context("fork").Pool(1) as daemons, pytest.raises(EcrfError, match="leave out isolate"):
        daemons.apply(start_workers)


def test_values_and_errors_come_back(pool):
    assert list(pool.map(abs, range(-50, 0))) == list(range(50, 0, -1))
    with pytest.raises(ZeroDivisionError):
        pool.submit(divmod, 1, 0).result()


def test_a_death_halfway_through_an_answer_is_noticed_and_made_good(pool):
    for _ in range(3):
        with pytest.raises(BrokenExecutor):
            pool.submit(die_halfway_through_the_answer).result(timeout=60)
        assert [pool.submit(abs, -1).result(timeout=60) for _ in range(4)] == [1] * 4


def test_no_task_waits_for_ever_when_every_worker_dies(pool):
    futures = [pool.submit(os._exit, 1) for _ in range(10)]
    assert all(isinstance(future.exception(timeout=60), BrokenExecutor) for future in futures)


def test_leaving_stops_a_task_that_is_stuck(pool, tmp_path):
    with pool:
        future = pool.submit(sleep_after_touching, tmp_path / "started")
        while not (tmp_path / "started").exists() and not future.done():
            time.sleep(0.01)
    assert isinstance(future.exception(timeout=0), BrokenExecutor)
