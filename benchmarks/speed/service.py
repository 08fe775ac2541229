"""What HTTP adds to parsing citations: the time of one a request, and the rate of a thousand.

All sides take turns, so that a change in the machine's load affects them alike. The server and the library in this
process read the same references in the same order, so their caches are equally warm.
"""

import json
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from functools import partial
from http.client import HTTPConnection
from itertools import cycle, islice, product
from random import Random
from statistics import median, quantiles
from typing import NamedTuple
from urllib.parse import urlencode

import ecrf
from benchmarks.service import Server, run_server
from benchmarks.speed import inputs
from benchmarks.speed.timing import call_timer, ratio
from benchmarks.suite.setting import Setting, SkipJob
from benchmarks.suite.tables import Table

MOST_TIMES_EMPTY, LEAST_PERCENT_OF_LIBRARY = 2.5, 80  # the targets
_TIMEOUT_SECONDS = 120
_TURN = 10  # requests of one sort in a row, as a client that works through a list sends them


class Request(NamedTuple):
    path: str
    body: bytes | None = None  # A request with a body is a POST.
    headers: Mapping[str, str] = {}


Client = Callable[[Request], tuple[int, bytes]]  # gives the status and the whole answer
Route = Callable[[list[str]], Request]  # makes the request for some references

EMPTY = Request("/api/isalive")


def ask_ecrf(texts: list[str]) -> Request:
    return Request("/v1/extract/citation", json.dumps({"texts": texts}).encode(), {"Content-Type": "application/json"})


def ask_grobid(route: str, texts: list[str]) -> Request:
    headers = {"Content-Type": "application/x-www-form-urlencoded", "Accept": "application/xml"}
    return Request(f"/api/{route}", urlencode({"citations": texts}, doseq=True).encode(), headers)


ROUTES_FOR_ONE = {"/v1/extract/citation": ask_ecrf, "processCitation": partial(ask_grobid, "processCitation")}
ROUTES_FOR_MANY = {"/v1/extract/citation": ask_ecrf, "processCitationList": partial(ask_grobid, "processCitationList")}


def time_service(setting: Setting) -> Iterator[Table]:
    if not all(setting.has_peer(name, 'run `pip install ".[serve]" requests`') for name in ("uvicorn", "requests")):
        raise SkipJob("it needs the server and its client")
    data, references = inputs.load_references(setting)
    Random(0).shuffle(references)
    texts, extractor, size = cycle(references), ecrf.load("citation"), setting.size(1000, 10)
    with run_server() as server, connect_clients(server) as clients:
        for route in ROUTES_FOR_MANY.values():  # loads all that is loaded on first use
            warm_up = list(islice(texts, size // 2))
            list(extractor.extract_many(warm_up))
            _time_request(clients["requests"], route, warm_up)
        yield _time_one_a_request(clients, extractor, texts, setting.size(50), data)
        yield _time_many_a_request(clients, extractor, texts, size, data)


@contextmanager
def connect_clients(server: Server) -> Iterator[dict[str, Client]]:
    """Yield a common client and a lean one, each with a connection that is kept alive."""
    import requests

    connection = HTTPConnection("127.0.0.1", server.port, timeout=_TIMEOUT_SECONDS)
    with closing(connection), requests.Session() as session:
        session.trust_env = False  # No proxy is asked, and none is looked for at each request.

        def send_by_requests(request: Request) -> tuple[int, bytes]:
            method, url = "POST" if request.body else "GET", server.url + request.path
            answer = session.request(method, url, data=request.body, headers=request.headers, timeout=_TIMEOUT_SECONDS)
            return answer.status_code, answer.content

        def send_by_http_client(request: Request) -> tuple[int, bytes]:
            connection.request("POST" if request.body else "GET", *request)
            answer = connection.getresponse()
            return answer.status, answer.read()

        yield {"requests": send_by_requests, "http.client": send_by_http_client}


def _time_one_a_request(
    clients: Mapping[str, Client], extractor: ecrf.Extractor, texts: Iterator[str], turns: int, data: str
) -> Table:
    """Time empty requests, citations and the library's own calls by turns, for each route and client."""
    seconds: defaultdict[str, list[tuple[float, float, float]]] = defaultdict(list)
    for _, name, (client_name, client) in product(range(turns), ROUTES_FOR_ONE, clients.items()):
        turn = list(islice(texts, _TURN))
        library = [call_timer(partial(extractor.extract, text), time.perf_counter)() for text in turn]
        empty = [_time_request(client, lambda _: EMPTY, []) for _ in turn]
        served = [_time_request(client, ROUTES_FOR_ONE[name], [text]) for text in turn]
        seconds[f"{name}, by {client_name}"] += zip(served, empty, library, strict=True)
    rows = {}
    for name, rounds in seconds.items():
        served, empty, library = zip(*rounds, strict=True)
        rows[name] = {
            "times the empty one": ratio(median(served), median(empty)),
            "target": MOST_TIMES_EMPTY,
            "ms": 1000 * median(served),
            "90th percentile ms": 1000 * quantiles(served, n=10)[-1],
            "empty ms": 1000 * median(empty),
            "library ms": 1000 * median(library),
            "data": data,
        }
    note = f"Medians of the time on the clock. The empty request is {EMPTY.path}, by the same client."
    return Table("One citation a request", rows, note)


def _time_many_a_request(
    clients: Mapping[str, Client], extractor: ecrf.Extractor, texts: Iterator[str], size: int, data: str
) -> Table:
    """Time three requests of `size` references for each route and client, each beside `extract_many` of the same."""
    seconds: defaultdict[str, list[tuple[float, float]]] = defaultdict(list)
    for _, name, (client_name, client) in product(range(3), ROUTES_FOR_MANY, clients.items()):
        batch = list(islice(texts, size))
        library = call_timer(partial(list, extractor.extract_many(batch)), time.perf_counter)()
        seconds[f"{name}, by {client_name}"].append((_time_request(client, ROUTES_FOR_MANY[name], batch), library))
    rows = {
        name: {
            "% of the library's rate": 100 * median(ratio(library, served) for served, library in rounds),
            "target": LEAST_PERCENT_OF_LIBRARY,
            "a second": ratio(size, median(served for served, _ in rounds)),
            "library a second": ratio(size, median(library for _, library in rounds)),
            "data": data,
        }
        for name, rounds in seconds.items()
    }
    note = "Medians of the time on the clock. The library only makes results; the server also writes JSON or TEI."
    return Table(f"{size:,} citations a request", rows, note)


def _time_request(client: Client, route: Route, texts: list[str]) -> float:
    """Return the seconds from before a request is encoded until its whole answer is read."""
    start = time.perf_counter()
    status, answer = client(request := route(texts))
    seconds = time.perf_counter() - start
    if status not in (200, 204):  # 204 is GROBID's answer to a text in which nothing is found
        raise RuntimeError(f"{request.path} answered {status}: {answer[:200]!r}")
    return seconds
