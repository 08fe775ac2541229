import multiprocessing
import os
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from ecrf.errors import WorkerCrashed
from ecrf.parallel.runner import Task, TaskRunner

forks = pytest.mark.skipif(multiprocessing.get_all_start_methods()[0] != "fork", reason="workers must inherit it")
EXECUTORS = [lambda: None, lambda: ThreadPoolExecutor(2), pytest.param(lambda: 2, marks=forks)]


def scale(factor, number):
    if number < 0:
        os.kill(os.getpid(), signal.SIGKILL)
    return factor * number


def process_id(model, item):
    return os.getpid()


@pytest.mark.parametrize("executor", EXECUTORS)
def test_values_come_in_order_and_before_a_fault_of_the_source(executor):
    def tasks():
        yield from map(Task, range(20))
        raise OSError("the line went down")

    done = []
    with TaskRunner(executor(), 3) as runner, pytest.raises(OSError, match="went down"):
        done.extend(runner.map(scale, tasks()))
    assert done == [(number, 3 * number) for number in range(20)]


@forks
@pytest.mark.parametrize("executor", [None, 2])
def test_only_the_task_that_kills_its_process_is_lost(executor):
    with TaskRunner(executor, 3, isolate=True) as runner:
        values = [value for _, value in runner.map(scale, [Task(number, documents=1) for number in (1, -1, 2)])]
    assert (values[0], type(values[1]), values[2]) == (3, WorkerCrashed, 6)
    assert not multiprocessing.active_children()


@forks
@pytest.mark.parametrize(
    ("executor", "isolate", "task", "runs_here"),
    [
        (None, False, Task(0, documents=1), True),
        (None, True, Task(0), True),
        (None, True, Task(0, documents=1), False),
        (2, False, Task(0), False),
        (2, True, Task(0, local=True), True),
    ],
)
def test_where_a_task_runs(executor, isolate, task, runs_here):
    with TaskRunner(executor, None, isolate=isolate) as runner:
        [(_, pid)] = runner.map(process_id, [task])
    assert (pid == os.getpid()) == runs_here
