from contextlib import ExitStack

import pytest
from fastapi.testclient import TestClient

import ecrf
from benchmarks.service import run_server
from ecrf.api.correcting.learning import Learner
from ecrf.api.workers import Workers
from ecrf.service.app import create_app
from ecrf.service.state import Service


@pytest.fixture(scope="session")
def workers():
    """One worker for all the services in this process, since it takes a second to start."""
    workers = Workers(1)
    yield workers
    workers.close()


@pytest.fixture
def make_client(workers):
    """Makes a client of a service in this process, which opens no socket. Its `service` is that service."""

    def make_client(database=None, models=(), token=None):
        service = Service(database, models)
        service.workers, service.learner = workers, Learner(workers, database)
        stack.callback(service.threads.shutdown)
        client = stack.enter_context(TestClient(create_app(service, token), base_url="http://127.0.0.1:8070"))
        client.service = service
        return client

    with ExitStack() as stack:
        yield make_client


@pytest.fixture
def library(tmp_path):
    with ecrf.Database(tmp_path / "library.db") as database:
        yield database


@pytest.fixture
def client(library, make_client):
    """A client of a service whose library is `library`, empty at first."""
    return make_client(library)


@pytest.fixture(scope="module")
def start_server():
    """Starts the real command with some options, until the module ends. It must log no traceback."""

    def start_server(*options, **settings):
        servers.append(stack.enter_context(run_server("-j", 1, *options, **settings)))
        return servers[-1]

    servers = []
    with ExitStack() as stack:
        yield start_server
        assert [log for server in servers if "Traceback" in (log := server.log.read_text("utf-8"))] == []


@pytest.fixture
def page(browser):
    """A tab with storage of its own. It must report no error but failed requests, and ask the loopback alone."""
    from playwright.sync_api import expect

    faults = []

    def check_message(message):
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            faults.append(message.text)

    def check_request(request):
        if not request.url.removeprefix("blob:").startswith("http://127.0.0.1:"):
            faults.append(request.url)

    with browser.new_context(viewport={"width": 1280, "height": 800}) as context:
        context.set_default_timeout(30_000)
        expect.set_options(timeout=30_000)
        context.on("console", check_message)
        context.on("request", check_request)
        context.on("weberror", lambda fault: faults.append(fault.error))
        page = context.new_page()
        page.route("**/nothing", lambda route: route.abort())  # A first route, if added later, may miss a request.
        yield page
    assert faults == []
