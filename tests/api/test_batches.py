"""Streams of texts: one that is bad, raises or kills its process costs only itself."""

import io
import itertools
import multiprocessing
import os
import pickle
import signal
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import nullcontext
from dataclasses import replace

import pytest

import ecrf
from ecrf.api import batches
from ecrf.extraction.model import Model
from ecrf.formats.writers.table import WRITERS
from ecrf.limits import MAX_BLOCK_CHARACTERS

MANY = [f"A. Lee and B. Ray. Tides at station {n}. Ocean Science, {n}(2):10-19, 2001." for n in range(20)]
forks = pytest.mark.skipif(multiprocessing.get_all_start_methods()[0] != "fork", reason="workers must inherit it")


def obey(block, spans):
    if block.text == "kill":
        os.kill(os.getpid(), signal.SIGKILL)
    return {"title": block.text, "page": str(1 // (block.text != "bug"))}


@pytest.fixture(scope="module")
def parser():
    return ecrf.load("citation")


@pytest.fixture(scope="module")
def obedient(parser):
    model = parser._model
    kind = replace(model.kind, build_record=obey, build_rated_records=None)
    return ecrf.Extractor(Model(kind, model.chain, model.featuriser.windows, model.featuriser.lexicon))


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(batches, "BATCH_CHARACTERS", 500)


@pytest.mark.parametrize(
    "pool", [nullcontext, ThreadPoolExecutor, pytest.param(lambda: ProcessPoolExecutor(2), marks=forks)]
)
def test_each_text_has_its_result_and_each_bad_one_its_error(obedient, pool):
    bad = {
        1: (None, "expected text, but got NoneType"),
        3: (float("nan"), "expected text, but got float"),
        4: ("bug", "reading it failed with ZeroDivisionError"),
        9: ("a" * (MAX_BLOCK_CHARACTERS + 1), "it has 250,001 characters"),
        10: (ecrf.Block("Tides", constraints=[ecrf.Span("price", 0, 5)]), "a constraint has the label 'price'"),
        20: (b"Tides", "expected text, but got bytes"),
    }
    texts, errors = [bad[n][0] if n in bad else text for n, text in enumerate(MANY, 1)], []
    with pool() as executor:
        results = list(obedient.extract_many(texts, executor=executor, on_error=errors.append))
    assert [(result.number, result.record.get("title")) for result in results] == [
        (n, None if n in bad else text) for n, text in enumerate(MANY, 1)
    ]
    for error, (number, (_, cause)) in zip(errors, bad.items(), strict=True):
        assert str(error).startswith(f"text {number}: {cause}")


@forks
def test_a_text_that_kills_its_process(obedient):
    errors = []
    with ProcessPoolExecutor(2) as executor:
        results = list(obedient.extract_many(["a", "kill", *MANY], executor=executor, on_error=errors.append))
    assert [result.text for result in results] == ["a", "", *MANY]
    assert [str(error).partition(";")[0] for error in errors] == [
        "text 2: the process that read it crashed or ran out of memory"
    ]
    assert not multiprocessing.active_children()


def test_many_gaps_give_few_warnings_and_results_that_can_be_written(parser):
    with pytest.warns(ecrf.EcrfWarning) as caught:
        results = list(parser.extract_many([None] * 50))
    assert len(caught) == 11
    assert "give on_error" in str(caught[-1].message)
    assert caught[0].filename == __file__
    for format in set(WRITERS) - {"vcard"}:
        assert ecrf.write(results, io.StringIO(), format=format) == 50
    with ecrf.Database(":memory:") as database:
        assert (database.add_many(results), len(database)) == ([None] * 50, 0)


def test_on_error_may_end_the_stream(parser):
    def stop(error):
        raise error

    results = parser.extract_many([MANY[0], None, MANY[1]], on_error=stop)
    assert next(results).number == 1
    with pytest.raises(ecrf.EcrfError, match=r"^text 2: expected text"):
        next(results)


@pytest.mark.parametrize("pool", [nullcontext, ThreadPoolExecutor])
def test_results_before_a_fault_of_the_source_are_not_lost(parser, pool):
    def texts():
        yield from MANY
        raise OSError("the line went down")

    with pool() as executor:
        results = parser.extract_many(texts(), executor=executor)
        assert [result.text for result in itertools.islice(results, len(MANY))] == MANY
        with pytest.raises(OSError, match="went down"):
            next(results)


def test_a_fault_of_the_database_ends_the_stream():
    with ecrf.Database(":memory:") as database:
        parser = ecrf.load("citation", database=database)
    with pytest.raises(ecrf.EcrfError, match=r"^:memory:: the database has been closed"):
        list(parser.extract_many(MANY))


def test_a_dash_does_not_reach_past_a_text_that_failed(parser):
    texts = ["Ray, B. 1999. Waves. Oslo: Fen Press.", "———. 2001. Tides. Oslo: Fen Press."]
    assert "author" in list(parser.extract_many(texts))[1].record
    assert "author" not in list(parser.extract_many([texts[0], None, texts[1]], on_error=str))[2].record


def test_packing_loses_nothing(parser, request):
    results = [
        *parser.extract_many(["", *MANY[:2]]),
        *parser.extract_file(request.config.rootpath / "examples/paper.pdf"),
    ]
    blocks = [ecrf.Block(result.text, "a", 3, result.runs, result.page_size, result.spans) for result in results]
    for items in results, results[:1], blocks, [], [*blocks, *results]:
        assert repr(pickle.loads(pickle.dumps(batches.Packed(items)))) == repr(items)
