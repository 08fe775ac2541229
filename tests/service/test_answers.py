import json
import warnings

import pytest
from fastapi import FastAPI, Request
from fastapi.testclient import TestClient

from ecrf.errors import EcrfWarning, InputError, LimitError, NotFoundError, StoreBusyError, StoreError
from ecrf.service.answers import answer
from ecrf.service.state import Service

STREAM = {"Accept": "application/x-ndjson"}


@pytest.fixture
def run(library):
    """Answers one request with some work."""

    def run(work, headers=None):
        app = FastAPI()

        @app.get("/")
        async def route(request: Request):
            return await answer(request, work)

        with Service(library) as app.state.service:
            return TestClient(app).get("/", headers=headers)

    return run


def raising(error):
    def work(job):
        job.progress("reading", 1, 2)
        raise error

    return work


def test_a_value_is_sent_with_each_of_the_librarys_warnings_once(run):
    def work(job):
        for message in "one", "two", "one":
            warnings.warn(message, EcrfWarning, stacklevel=1)
        warnings.warn("another library's", stacklevel=1)
        return {"text": "é\ud800"}

    assert run(work).text == '{"text": "é\\ud800", "warnings": ["one", "two"]}'


@pytest.mark.parametrize(
    ("type", "status"),
    [(InputError, 400), (NotFoundError, 404), (LimitError, 413), (StoreError, 500), (StoreBusyError, 503)],
)
def test_an_error_has_its_status_and_never_the_librarys_path(run, library, type, status):
    work = raising(type(f"{library.path}: the cause"))
    assert (run(work).status_code, run(work).json()) == (status, {"error": "the cause"})
    assert json.loads(run(work, STREAM).text.splitlines()[-1]) == {"status": status, "answer": {"error": "the cause"}}


def test_a_fault_of_the_program_is_logged_and_not_shown(run, caplog):
    answer = run(raising(KeyError("/home/secret")))
    assert (answer.status_code, "secret" in answer.text, "secret" in caplog.text) == (500, False, True)


def test_progress_reaches_only_a_client_that_asks_for_it(run):
    def work(job):
        for done in range(1, 1001):
            job.progress("reading", done, 1000)
        return {"count": 1000}

    *steps, last = map(json.loads, run(work, STREAM).text.splitlines())
    assert last == {"status": 200, "answer": run(work).json()}
    assert steps[0] == {"progress": {"stage": "reading", "done": 1, "total": 1000}}
    assert steps[-1]["progress"]["done"] == 1000
    assert len(steps) < 100
