import os
import signal
import time
import warnings
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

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


@pytest.mark.skipif(os.name != "posix", reason="Windows has no such groups")
def test_a_signal_to_the_callers_group_would_miss_a_worker(workers):
    assert run(workers, "__import__('os').getpgrp()") != os.getpgrp()


def test_a_worker_keeps_nothing_of_a_large_task(workers):
    cycle = "(lambda held: held.append(held))([type('Held', (), {})()])"
    workers.run(eval, f"__import__('gc').disable(), {cycle}", {"file": bytes(20 << 20)}, name="")
    assert not run(workers, "any(type(each).__name__ == 'Held' for each in __import__('gc').get_objects())")


@pytest.mark.parametrize("crashes", [0, 1])
def test_work_that_is_stopped_is_not_run_again(tmp_path, crashes):
    code = "import os, time; (folder / str(os.getpid())).touch(); len(os.listdir(folder)) > crashes or os._exit(1)"
    with closing(Workers(1)) as workers, ThreadPoolExecutor(1) as thread:
        names = {"folder": tmp_path, "crashes": crashes}
        work = thread.submit(workers.run, exec, f"{code}; time.sleep(60)", names, name="")
        while not work.done() and len(os.listdir(tmp_path)) <= crashes:
            time.sleep(0.02)
        workers.stop()
        for attempt in work.result, lambda: run(workers, "1"):
            with pytest.raises(EcrfError, match="stopped before its end"):
                attempt()
    assert len(os.listdir(tmp_path)) == crashes + 1
