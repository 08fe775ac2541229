import multiprocessing
import os
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import ecrf
from ecrf.forks import cached_property

TEXT = "A. Lee and B. Ray. Tides at the station. Ocean Science, 4(2):10-19, 2001."


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning")
def test_a_process_forked_while_the_caches_are_in_use_still_extracts():
    parser = ecrf.load("citation")
    expected, model = parser.extract(TEXT), parser._model
    child = multiprocessing.get_context("fork").Process(target=lambda: os._exit(parser.extract(TEXT) != expected))
    with model.featuriser._elements._lock, model.featuriser._gaps._lock, model._scorer._lock:
        child.start()
    child.join(60)
    child.kill()
    assert child.exitcode == 0


def test_a_cached_property_holds_no_lock_and_is_computed_once():
    together = threading.Barrier(2, timeout=60)

    class Thing:
        @cached_property
        def place(self):
            return together.wait()

    things = Thing(), Thing()
    with ThreadPoolExecutor(2) as threads:
        places = list(threads.map(lambda thing: thing.place, things))
    assert [thing.place for thing in things] == places
    assert sorted(places) == [0, 1]
