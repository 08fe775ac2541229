"""Models in other threads and processes: what travels, and that the results are those of one thread."""

import itertools
import multiprocessing
import os
import pickle
import sys
import threading
import time
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from pathlib import Path

import pytest

import ecrf
from ecrf import version
from ecrf.api import batches
from ecrf.kinds import registry
from ecrf.parallel import connection, worker

EXAMPLES = Path(__file__).parents[2] / "examples"
MANY = [f"A. Lee and B. Ray{n}. Tides at station {n}. Ocean Science, {n}(2):10-19, 2001." for n in range(60)]
X, Y = [[{"word": "a"}, {"word": "b"}], [{"word": "b"}]], [["A", "B"], ["B"]]


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(batches, "BATCH_CHARACTERS", 500)


@pytest.fixture(scope="module")
def jobs(tmp_path_factory):
    """Each sort of extractor, with files for it."""
    folder = tmp_path_factory.mktemp("models")
    ecrf.load("header").save(folder / "header.ecrf")
    offers = ecrf.train(EXAMPLES / "offers/offer.toml", EXAMPLES / "offers/labelled.txt", max_iterations=10)
    with ecrf.Database(folder / "library.db") as on_disk, ecrf.Database(":memory:") as in_memory:
        for database in on_disk, in_memory:
            database.import_file(EXAMPLES / "library.bib")
        in_memory.add_many(offers.extract_file(EXAMPLES / "offers/new.txt"))
        yield [
            (ecrf.load("citation"), ["references.txt", "paper.pdf"]),
            (ecrf.load("citation", database=on_disk), ["references.txt"]),
            (ecrf.load("citation", database=in_memory), ["references.txt"]),
            (ecrf.load("header"), ["paper.pdf"]),
            (ecrf.load(folder / "header.ecrf", database=on_disk), ["paper.pdf"]),
            (ecrf.load("homepage"), ["homepage.html"]),
            (ecrf.load(offers, database=in_memory), ["offers/new.txt", "offers/shop.html"]),
        ]


def read(job, executor=None):
    extractor, names = job
    return list(extractor.extract_files([EXAMPLES / name for name in names], executor=executor, on_error=pytest.fail))


@pytest.mark.filterwarnings("ignore::ecrf.EcrfWarning")
def test_every_extractor_works_in_a_spawned_process(jobs):
    parser, crf = ecrf.load("citation"), ecrf.CRF().fit(X, Y)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        for job in jobs:
            assert read(job, pool) == read(job) != []
        assert list(parser.extract_many(MANY, executor=pool)) == list(parser.extract_many(MANY))
        assert pool.submit(crf.predict, X).result() == Y
        assert pool.submit(chain_graph().max_product).result().states.all()
        assert ecrf.mine(EXAMPLES / "shops", executor=pool) == ecrf.mine(EXAMPLES / "shops")


@pytest.fixture
def restless():
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    with ThreadPoolExecutor(4) as threads:
        yield threads
    sys.setswitchinterval(interval)


@pytest.mark.filterwarnings("ignore::ecrf.EcrfWarning")
def test_threads_share_every_extractor(jobs, restless):
    for job in jobs:
        shared = list(restless.map(read, [job] * 4))
        assert shared == [read(pickle.loads(pickle.dumps(job)))] * 4


def test_threads_share_caches_that_fill_and_empty(restless, monkeypatch, tmp_path):
    expected = list(ecrf.load("citation").extract_many(MANY))
    monkeypatch.setattr("ecrf.extraction.features.templates.CACHED_STRINGS", 20)
    ecrf.load("citation").save(tmp_path / "cold.ecrf")
    assert list(ecrf.load(tmp_path / "cold.ecrf").extract_many(MANY, executor=restless)) == expected


def test_threads_read_a_database_that_another_writes(restless):
    with ecrf.Database(":memory:") as database:
        results = ecrf.load("citation", database=database).extract_many(MANY, executor=restless)
        assert len([database.add(result) for result in results]) == database.stats()["mentions"] == len(MANY)


def test_threads_share_a_crf_and_its_pickle(restless):
    crf = ecrf.CRF().fit(X, Y)
    expected = pickle.loads(pickle.dumps(crf)).predict_marginals(X * 50)
    assert list(restless.map(crf.predict_marginals, [X * 50] * 8)) == [expected] * 8


def chain_graph(length=2000):
    graph = ecrf.FactorGraph([1.0, 2.0])
    variables = graph.add_variables(length, states=2)
    graph.add_unary(variables[::7], 1, 0)
    graph.add_factors(list(itertools.pairwise(variables)), [[1, -1], [-1, 1]])
    return graph


def expected_counts(graph):
    return graph.expected_counts(graph.sum_product()).tolist()


def test_threads_share_a_graph_from_its_first_solution(restless, monkeypatch):
    expected = expected_counts(pickle.loads(pickle.dumps(chain_graph())))
    graph, together, layout = chain_graph(), threading.Barrier(4, timeout=60), ecrf.crf.graph.model.Layout

    def laid_out(*arguments):
        time.sleep(0.02 * together.wait())  # All find it missing, and then each ends after another has solved.
        return layout(*arguments)

    monkeypatch.setattr(ecrf.crf.graph.model, "Layout", laid_out)
    solutions = list(restless.map(lambda _: graph.sum_product(), range(4)))
    assert [graph.expected_counts(solution).tolist() for solution in solutions] == [expected] * 4


@pytest.mark.parametrize("kind", registry.KINDS)
def test_a_shipped_model_is_pickled_by_name_and_checked(kind, monkeypatch):
    pickled = pickle.dumps(ecrf.load(kind))
    assert len(pickled) < 300
    assert pickle.loads(pickled)._model is ecrf.load(kind)._model
    monkeypatch.setattr(registry, "_checksum", lambda name: 0)
    with pytest.raises(ecrf.EcrfError, match="differs from the one that was pickled"):
        pickle.loads(pickled)


class Elsewhere(Executor):
    """It runs each task at once, and notes its size."""

    def __init__(self, count=2):
        self.num_workers, self.sizes = count, []

    def submit(self, function, version, request):
        self.sizes.append(len(request))
        future = Future()
        try:
            future.set_result(function(version, request))
        except Exception as error:
            future.set_exception(error)
        return future


def test_another_version_is_refused(jobs, monkeypatch):
    pickled = pickle.dumps(jobs[-1][0])
    monkeypatch.setattr(version, "__version__", "99.0")
    for attempt in (
        partial(pickle.loads, pickled),
        partial(read, jobs[0], Elsewhere()),
        partial(ecrf.mine, EXAMPLES / "shops", executor=Elsewhere()),
    ):
        with pytest.raises(ecrf.EcrfError, match=f"ecrf 99.0 got a task or a pickle from ecrf {ecrf.__version__}"):
            attempt()


@pytest.mark.parametrize("count", [1, 40])
def test_the_tasks_in_flight_follow_the_executors_size(count):
    executor = Elsewhere(count)
    assert next(ecrf.load("citation").extract_many(itertools.repeat("a" * 500), executor=executor)).number == 1
    assert len(executor.sizes) == 2 * count + 2


def test_a_large_model_is_loaded_once_and_not_sent_again(tmp_path, monkeypatch):
    ecrf.load("header").save(tmp_path / "model")
    parser, executor, loads = ecrf.load(tmp_path / "model"), Elsewhere(), []
    monkeypatch.setattr(worker, "_models", type(worker._models)())
    monkeypatch.setattr(worker, "_load_model", lambda pickled: loads.append(1) or pickle.loads(pickled))
    for _ in range(2):
        assert len(list(parser.extract_many(MANY, executor=executor))) == len(MANY)
    assert len(loads) == 1
    assert 1 <= sum(size > connection._SMALL_MODEL_BYTES for size in executor.sizes) <= 6 < len(executor.sizes) / 4


def test_a_worker_does_not_keep_an_old_copy_of_a_database():
    with ecrf.Database(":memory:") as database:
        parser = ecrf.load("citation", database=database)
        [before] = parser.extract_many(MANY[:1], executor=Elsewhere())
        saved = database.add(before)
        [after] = parser.extract_many(MANY[:1], executor=Elsewhere())
    assert (before.object, after.object) == (None, saved)


def test_a_worker_without_the_database(tmp_path):
    with ecrf.Database(tmp_path / "library.db") as database:
        parser = ecrf.load("citation", database=database)
    (tmp_path / "library.db").unlink()
    with pytest.raises(ecrf.EcrfError, match=r"on a worker, .*library\.db: no such database; each worker needs"):
        list(parser.extract_many(MANY, executor=Elsewhere()))


def test_a_worker_without_a_module(monkeypatch):
    monkeypatch.setattr(connection, "serve", lambda *_: __import__("no_such_module"))
    with pytest.raises(ecrf.EcrfError, match=r"ModuleNotFoundError.*every worker and scheduler needs ecrf"):
        list(ecrf.load("citation").extract_many(MANY, executor=Elsewhere()))


def test_a_kind_with_a_lambda_runs_in_threads_and_is_refused_elsewhere():
    kind = ecrf.Kind(name="a", attributes={"thing": {"role": "key"}}, templates={"size": lambda word: len(word)})
    parser = ecrf.train(kind, [ecrf.Example("one cat", (ecrf.Span("thing", 4, 7),))])
    with ThreadPoolExecutor(1) as threads:
        assert list(parser.extract_many(["one cat"], executor=threads)) == [parser.extract("one cat")]
    with pytest.raises(ecrf.EcrfError, match="at the top of a module"):
        list(parser.extract_many(["one cat"], executor=Elsewhere()))


@pytest.mark.parametrize("wrong", [-1, True, "tcp://127.0.0.1:8786", ProcessPoolExecutor])
def test_what_is_no_executor(wrong):
    with pytest.raises(ecrf.EcrfError, match="is no executor"):
        list(ecrf.load("citation").extract_many(MANY, executor=wrong))


@pytest.mark.skipif(multiprocessing.get_all_start_methods()[0] != "fork", reason="workers must inherit the patch")
def test_workers_that_cannot_start_are_not_blamed_on_the_texts(monkeypatch):
    monkeypatch.setattr(worker, "_models", type(worker._models)())
    monkeypatch.setattr(worker, "_load_model", lambda pickled: os._exit(1))
    with ProcessPoolExecutor(1) as pool, pytest.raises(ecrf.EcrfError, match="die as they start"):
        list(ecrf.load("citation").extract_many(MANY, executor=pool))
