"""Workers change nothing in what an import or `dedupe` gives."""

import multiprocessing
import os
import signal
import warnings
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ecrf
from ecrf.api import pieces, searches
from ecrf.cli import run
from ecrf.database.matching.schema import Schema
from ecrf.formats.readers import read_library
from ecrf.parallel.runner import TaskRunner
from tests.api.libraries import read_tables, small_pieces, write_library
from tests.formats.readers.test_read_library import SAMPLES

forks = pytest.mark.skipif(multiprocessing.get_start_method() != "fork", reason="workers must inherit the patches")


def listen(act):
    """Return what `act(on_error)` returns or raises, and its errors and warnings in their order."""
    with warnings.catch_warnings(record=True, action="always", category=ecrf.EcrfWarning) as heard:
        try:
            value = act(lambda error: warnings.warn(f"error: {error}", ecrf.EcrfWarning, stacklevel=1))
        except ecrf.EcrfError as error:
            value = str(error)
    return value, [str(each.message) for each in heard]


def import_all(path, files, executor, **options):
    with ecrf.Database(path) as database:
        told = [
            listen(lambda tell: database.import_file(file, executor=executor, on_error=tell, **options).to_dict())  # noqa: B023
            for file in files
        ]
    return told, read_tables(path)


def dedupe(files, executor):
    return listen(lambda tell: ecrf.dedupe(files, executor=executor, on_error=tell).to_dict(details=True))


@pytest.fixture
def files(tmp_path):
    return [write_library(tmp_path / "a.jsonl", range(70)), write_library(tmp_path / "b.csv", range(40, 110))]


@settings(max_examples=8)
@given(st.permutations(range(111)), st.integers(0, 111), st.integers(3, 90), st.integers(1, 30), st.integers(1, 5))
def test_any_order_and_sizes_give_the_serial_result(tmp_path_factory, order, cut, batch, piece, workers):
    folder = tmp_path_factory.mktemp("sizes")
    files = [write_library(folder / "a.csv", order[:cut]), write_library(folder / "b.jsonl", order[cut - 9 :])]
    with small_pieces(batch, piece), ThreadPoolExecutor(workers) as threads:
        assert import_all(folder / "shared.db", files, threads) == import_all(folder / "alone.db", files, None)
        assert dedupe(files, threads) == dedupe(files, None)


@pytest.mark.parametrize("jobs", [2, 4])
def test_processes_give_the_serial_result(files, tmp_path, jobs):
    with small_pieces(16):
        told, tables = serial = import_all(tmp_path / "alone.db", files, None)
        assert import_all(tmp_path / "shared.db", files, jobs) == serial
        assert dedupe(files, jobs) == dedupe(files, None)
    assert tables["doubts"]
    assert [message.startswith("error") for message in told[1][1]] == [True] * 5 + [False] * 2


@pytest.mark.parametrize("format", SAMPLES)
def test_every_reader_can_be_shared(tmp_path, format):
    (path := tmp_path / "library").write_text(SAMPLES[format], encoding="utf-8")
    with small_pieces(1), TaskRunner(1, None) as runner:
        builder = pieces.PieceBuilder(pieces.Plan(runner, lambda: searches._prepare, 1))
        assert list(read_library(path, builder=builder)) == list(read_library(path))
    assert [len(each.keys) for each in builder.take_prepared()] == [1]


@forks
def test_the_writer_is_left_few_pairs_to_score(files, tmp_path, monkeypatch):
    calls, log_odds = [], Schema.log_odds
    monkeypatch.setattr(Schema, "log_odds", lambda *given: (calls.append(1), log_odds(*given))[1])

    def count(act, *arguments):
        calls.clear()
        act(*arguments)
        return len(calls)

    with small_pieces(32):
        alone, two, four = (count(import_all, tmp_path / f"{jobs}.db", files, jobs) for jobs in (None, 2, 4))
        assert alone > two > 3 * four
        assert count(dedupe, files, None) > 2 * count(dedupe, files, 2)


@forks
@pytest.mark.parametrize("deaths", [1, 99])
def test_killed_workers_change_nothing(files, tmp_path, monkeypatch, deaths):
    caller, log_odds, noted = os.getpid(), Schema.log_odds, tmp_path / "deaths"

    def die_or_score(*given):
        if os.getpid() != caller and noted.stat().st_size < deaths:
            with noted.open("a") as file:
                file.write(".")
            os.kill(os.getpid(), signal.SIGKILL)
        return log_odds(*given)

    monkeypatch.setattr(Schema, "log_odds", die_or_score)
    with small_pieces(32):
        for act in (
            lambda jobs: import_all(tmp_path / f"{jobs}.db", files[:1], jobs),
            lambda jobs: dedupe(files, jobs),
        ):
            noted.write_text("")
            assert act(2) == act(None)
            assert noted.read_text()


def test_a_fault_of_the_file_comes_after_the_entries_before_it(tmp_path, monkeypatch):
    path = write_library(tmp_path / "a.jsonl", range(50))
    path.write_text(f"{path.read_text()}\n{'x' * (1 << 21)}")
    monkeypatch.setattr("ecrf.formats.readers.source.MAX_ENTRY_CHARACTERS", 1 << 20)
    with small_pieces(16):
        [(error, _)], tables = serial = import_all(tmp_path / "alone.db", [path], None)
        assert import_all(tmp_path / "shared.db", [path], 2) == serial
    assert ("an entry is longer" in error, len(tables["mentions"])) == (True, 48)


def test_an_item_too_deep_to_send_is_read_by_the_caller(tmp_path):
    deep = '{"title": "Eels", "nest": %s}' % ("[" * 600 + "]" * 600)
    (path := tmp_path / "a.json").write_text(f'[{{"title": "Peat"}}, {deep}, {{"title": "Silt"}}]')
    with small_pieces(16, 1):
        shared, alone = (
            listen(lambda tell, n=n: ecrf.dedupe(path, executor=n, on_error=tell).sources) for n in (2, None)
        )
    assert shared == alone


def test_an_interrupted_import_keeps_whole_batches_and_can_be_resumed(files, tmp_path):
    def interrupt(done):
        if done > 20:
            signal.raise_signal(signal.SIGINT)

    others, path = set(multiprocessing.active_children()), tmp_path / "shared.db"
    with small_pieces(16):
        with pytest.raises(KeyboardInterrupt):
            import_all(path, files[:1], 2, progress=interrupt)
        assert (len(read_tables(path)["mentions"]), set(multiprocessing.active_children())) == (31, others)
        assert import_all(path, files[:1], 2)[1] == import_all(tmp_path / "alone.db", files[:1], None)[1]


def test_a_small_library_starts_no_worker(files, tmp_path, monkeypatch):
    monkeypatch.setattr(TaskRunner, "_connect", lambda _: pytest.fail("workers were started"))
    assert import_all(tmp_path / "a.db", files[:1], 2)[1]["mentions"]
    assert dedupe(files[:1], 2)[0]["works"]


def test_a_file_is_read_only_a_few_pieces_ahead():
    read = []

    def list_parts():
        for number in range(1000):
            read.append(number)
            yield (number,)

    with small_pieces(10), ThreadPoolExecutor(2) as threads, TaskRunner(threads, None) as runner:
        builder = pieces.PieceBuilder(pieces.Plan(runner, lambda: None, 10, ahead=2))
        source = pieces.Source("a", None)
        assert max(len(read) - number for number in builder(source, lambda _, number: [number], list_parts())) == 30


class LostWorkers(ThreadPoolExecutor):
    """Fails at every task, as a cluster does that has lost its scheduler."""

    def submit(self, *_):
        raise ecrf.EcrfError("the cluster was lost")


def test_lost_workers_are_no_fault_of_a_file_so_dedupe_gives_no_partial_result(files):
    with small_pieces(16), LostWorkers(1) as lost:
        assert dedupe(files[:1], lost) == ("the cluster was lost", [])


def test_lost_workers_stop_the_import_of_several_files(files, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("ecrf.cli.db.filling.choose_executor", lambda *_: LostWorkers(1))
    with small_pieces(16):
        assert run(["db", "import", str(tmp_path / "a.db"), *map(str, files)]) == 1
    assert capsys.readouterr().err.count("the cluster was lost") == 1
