"""Many files, through a kind whose "PDFs" say what their reader is to do: the kills are real."""

import io
import itertools
import logging
import multiprocessing
import os
import re
import signal
import warnings
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

import pytest

import ecrf
from ecrf.api import files
from ecrf.datatypes import Block
from ecrf.extraction.model import Model
from ecrf.parallel import runner

pytestmark = pytest.mark.skipif(
    multiprocessing.get_all_start_methods()[0] != "fork", reason="workers must inherit this module"
)


def obey(content, source):
    order = (content if isinstance(content, bytes) else content.read_bytes()).decode().removeprefix("%PDF-")
    if order == "once" and not os.path.exists("killed"):
        Path("killed").touch()
        order = "kill"
    if order == "kill":
        os.kill(os.getpid(), signal.SIGKILL)
    if order == "hang":
        re.match("(a+)+b", "a" * 99)  # in compiled code, and with the GIL
    if order == "refuse":
        raise ecrf.EcrfError(f"{source}: refused")
    if order == "bug":
        raise IndexError("oops")
    if order == "warn":
        warnings.warn(f"{source}: no list", ecrf.EcrfWarning, stacklevel=1)
        return []
    return [Block(f"A. Lee. Tides {n}. 2001.", source, n) for n in (1, 2)]


def with_documents(documents):
    model = ecrf.load("citation")._model
    kind = replace(model.kind, finders_by_file_type=documents)
    return ecrf.Extractor(Model(kind, model.chain, model.featuriser.windows, model.featuriser.lexicon))


@pytest.fixture(scope="module")
def parser():
    return with_documents({"pdf": obey})


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def papers(*orders):
    for number, order in enumerate(orders):
        Path(f"{number}.pdf").write_text(f"%PDF-{order}")
    return [f"{number}.pdf" for number in range(len(orders))]


def read(parser, names, **options):
    errors = []
    results = list(parser.extract_files(names, on_error=errors.append, **options))
    return [result.source for result in results if result.number == 1], list(map(str, errors))


POOLS = {"isolated": nullcontext, "ours": lambda: nullcontext(2), "theirs": lambda: ProcessPoolExecutor(2)}


@pytest.mark.parametrize("pool", POOLS)
def test_only_the_files_that_kill_their_worker_are_lost(parser, pool):
    orders = ["kill", "good", "good", "kill", "kill", *["good"] * 9, "once", "good", "kill"]
    names = papers(*orders)
    with POOLS[pool]() as executor:
        sources, errors = read(parser, names, executor=executor, isolate=True)
    assert sources == [name for name, order in zip(names, orders, strict=True) if order != "kill"]
    assert [error.split(":")[0] for error in errors] == ["0.pdf", "3.pdf", "4.pdf", "16.pdf"]
    assert all("crashed" in error for error in errors)
    assert not multiprocessing.active_children()


def test_a_stream_that_kills_its_reader(parser):
    _, [error] = read(parser, [io.BytesIO(b"%PDF-kill"), io.BytesIO(b"%PDF-good")], isolate=True)
    assert "crashed" in error


@pytest.mark.parametrize("pool", [*POOLS.values(), lambda: ThreadPoolExecutor(2)])
def test_workers_give_the_results_errors_and_warnings_of_one_process(parser, pool, monkeypatch):
    monkeypatch.setattr(files, "_WHOLE_TEXT_BYTES", 100)
    Path("short.txt").write_text("B. Ray. Waves. 1999.")
    Path("long.txt").write_text("B. Ray. Waves. 1999.\n" * 10)
    names = [*papers("good", "refuse", "warn", "good"), "absent.pdf", "long.txt", "short.txt", "0.pdf"]

    def run(**options):
        with pytest.warns(ecrf.EcrfWarning) as caught:
            results = list(parser.extract_files(names, one_per_line=True, **options))
        return results, sorted(str(warning.message) for warning in caught if warning.category is ecrf.EcrfWarning)

    results, messages = run()
    assert len(results) == 17
    assert messages == ["1.pdf: refused", "2.pdf: no list", "absent.pdf: no such file; check the path"]
    with pool() as executor:
        assert run(executor=executor, isolate=True) == (results, messages)


def test_an_unforeseen_fault_costs_one_file(parser):
    sources, [error] = read(parser, papers("bug", "good"), isolate=True)
    assert sources == ["1.pdf"]
    assert error.startswith("0.pdf: reading it failed with IndexError('oops')")


@pytest.mark.parametrize("pool", POOLS)
def test_a_file_that_hangs_its_reader_is_given_up(parser, pool, monkeypatch):
    monkeypatch.setattr(runner, "MAX_DOCUMENT_SECONDS", 1)
    with POOLS[pool]() as executor:
        sources, [error] = read(parser, papers("good", "hang", "good"), executor=executor, isolate=True)
    assert sources == ["0.pdf", "2.pdf"]
    assert error.startswith("1.pdf: the process that read it was stopped after 1 seconds")
    assert not multiprocessing.active_children()


def test_a_crash_is_bad_input_and_a_hang_is_past_a_limit_and_both_are_logged(parser, monkeypatch, caplog):
    monkeypatch.setattr(runner, "MAX_DOCUMENT_SECONDS", 1)
    caplog.set_level(logging.INFO, "ecrf.parallel")
    errors = []
    list(parser.extract_files(papers("kill", "hang"), isolate=True, on_error=errors.append))
    assert list(map(type, errors)) == [ecrf.InputError, ecrf.LimitError]
    for words in ("running its task again", "also crashes its process", "ran for over 1 seconds"):
        assert words in caplog.text


def test_few_files_are_read_ahead(parser):
    [name] = papers("good")
    taken = itertools.count()
    with ThreadPoolExecutor(3) as executor:
        results = parser.extract_files((name for _ in taken), executor=executor)
        assert len(list(itertools.islice(results, 40))) == 40
    assert next(taken) == 19 + 2 * 3 + 2


def test_a_dash_repeats_the_authors_once_and_within_its_file(parser, monkeypatch):
    monkeypatch.setattr(files, "_WHOLE_TEXT_BYTES", 150)
    text = "Ray, B. 1999. Waves. Oslo: Fen Press.\n———, and A. Lee. 2001. Tides. Oslo: Fen Press.\n"
    Path("short.txt").write_text(text, "utf-8")
    Path("long.txt").write_text(text.partition("\n")[2] + text * 2, "utf-8")
    names = ["short.txt", "long.txt", "long.txt"]
    expected = [result for name in names for result in parser.extract_file(name, one_per_line=True)]
    assert [author["family"] for author in expected[1].record["author"]] == ["Ray", "Lee"]
    with ThreadPoolExecutor(2) as executor:
        assert list(parser.extract_files(names, one_per_line=True, executor=executor)) == expected


def test_content_outranks_the_name_and_a_named_pdf_is_never_plain_text(parser):
    Path("download").write_text("%PDF-good")
    Path("login.PDF").write_text("refuse")
    assert read(parser, ["download", "login.PDF"]) == (["download"], ["login.PDF: refused"])


def test_a_kind_that_cannot_read_the_sort():
    [error] = read(with_documents({}), papers("good"))[1]
    assert error.startswith("0.pdf: this is a PDF, which the kind citation cannot read")


@pytest.mark.parametrize("one", ["0.pdf", Path("0.pdf"), io.BytesIO(b"text")])
def test_one_file_in_place_of_many(parser, one):
    with pytest.raises(ecrf.EcrfError, match="use extract_file"):
        parser.extract_files(one)


def test_folders_pasted_texts_and_named_streams(parser):
    Path("in").mkdir()
    Path("hollow").mkdir()
    Path("in/a.pdf").write_text("%PDF-good")
    inputs = [Path("in"), "hollow", io.StringIO("B. Ray. Waves. 1999."), (io.BytesIO(b"%PDF-good"), "upload.pdf")]
    sources, [error] = read(parser, inputs)
    assert sources == [os.path.join("in", "a.pdf"), None, "upload.pdf"]
    assert error.startswith("hollow: the folder holds no file that is plain text, a PDF or a manuscript")


def test_progress_counts_the_files_that_are_done_and_those_that_failed(parser):
    counts = []
    read(parser, [*papers("good", "refuse"), io.StringIO(""), "absent.txt"], progress=lambda *both: counts.append(both))
    assert counts == [(1, 0), (2, 1), (3, 1), (4, 2)]
