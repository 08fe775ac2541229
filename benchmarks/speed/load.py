"""The service under load: many clients at once, with damaged PDFs among their requests, and workers that are killed."""

import os
import signal
import statistics
import sys
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import ecrf
from benchmarks.generated import papers
from benchmarks.generated.words import invent_words
from benchmarks.service import Server, run_server
from benchmarks.speed import inputs
from benchmarks.suite.setting import Setting, SkipJob
from benchmarks.suite.tables import Cells, Table

_CLIENTS, _SECONDS = 32, 60
_KILLS = (0.3, 0.6)  # when a worker is killed, as shares of the run
_BUSY_PAUSE = 0.2  # a client's wait after a 503, in seconds


class Material(NamedTuple):
    """What the clients send."""

    references: list[str]
    pdfs: list[bytes]


class Sample(NamedTuple):
    """The resident memory at one moment, in MB."""

    server: float
    workers: float


class Client:
    """Sends a random mixture of requests, and notes each answer and each write that was acknowledged."""

    def __init__(self, url: str, number: int, material: Material) -> None:
        import requests

        self._session, self._url, self._material = requests.Session(), url, material
        self._session.trust_env = False  # A proxy must not come between.
        self._number, self._random = number, Random(number)
        self.answers: list[tuple[str, int, float]] = []  # each request's name, its status (0 for none) and its seconds
        self.notes: dict[str, str | None] = {}  # the DOI of each stored book, with the note that was last set on it

    def run(self, stop: threading.Event) -> None:
        actions: dict[str, tuple[int, Callable[[], int]]] = {
            "one citation": (6, self._read_citation),
            "a list of 30": (2, self._read_list),
            "a PDF": (2, lambda: self._read_pdf(self._random.choice(self._material.pdfs))),
            "a damaged PDF": (2, lambda: self._read_pdf(self._damage(self._random.choice(self._material.pdfs)))),
            "an import": (2, self._import_book),
            "a search and an edit": (2, self._edit_book),
        }
        while not stop.is_set():
            [name] = self._random.choices(list(actions), [weight for weight, _ in actions.values()])
            start, status = time.perf_counter(), 0
            with suppress(OSError):  # as the errors of `requests` are
                status = actions[name][1]()
            self.answers.append((name, status, time.perf_counter() - start))
            stop.wait(_BUSY_PAUSE if status == 503 else 0)

    def _send(self, method: str, path: str, **content: Any) -> Any:
        return self._session.request(method, self._url + path, timeout=180, **content)

    def _read_citation(self) -> int:
        text = self._random.choice(self._material.references)
        return self._send("POST", "/api/processCitation", data={"citations": text}).status_code

    def _read_list(self) -> int:
        texts = self._random.choices(self._material.references, k=30)
        return self._send("POST", "/v1/extract/citation", json={"texts": texts}).status_code

    def _read_pdf(self, pdf: bytes) -> int:
        route = self._random.choice(["processHeaderDocument", "processReferences"])
        return self._send("POST", f"/api/{route}", files={"input": ("paper.pdf", pdf)}).status_code

    def _damage(self, pdf: bytes) -> bytes:
        """Cut a file short, overwrite one stretch of it, or change bytes all over it."""
        damaged, place = bytearray(pdf), self._random.randrange(len(pdf))
        match self._random.randrange(3):
            case 0:
                del damaged[place:]
            case 1:
                damaged[place : place + 2000] = self._random.randbytes(2000)
            case _:
                for place in self._random.choices(range(len(pdf)), k=200):
                    damaged[place] = self._random.randrange(256)
        return bytes(damaged)

    def _import_book(self) -> int:
        doi = f"10.5555/{self._number}.{len(self.answers)}"
        title = " ".join(invent_words(6, self._random))
        entry = f"@book{{key, author = {{Oake, Ann}}, title = {{{title}}}, year = 1999, doi = {{{doi}}}}}"
        answer = self._send("POST", "/v1/library/files", files={"files": ("export.bib", entry.encode())})
        if answer.ok:
            self.notes[doi] = None
        return answer.status_code

    def _edit_book(self) -> int:
        doi = self._random.choice(list(self.notes) or ["nothing"])
        answer = self._send("GET", "/v1/library/objects", params={"q": doi})
        for found in answer.json().get("objects", []):
            if found["record"].get("DOI") == doi:
                note = f"edit {len(self.answers)}"
                answer = self._send("PATCH", f"/v1/library/objects/{found['object']}", json={"fields": {"note": note}})
                if answer.ok:
                    self.notes[doi] = note
        return answer.status_code


def measure_load(setting: Setting) -> Iterator[Table]:
    """Run the clients, kill the server outright once they have their answers, and look for their writes."""
    if sys.platform != "linux":
        raise SkipJob("it finds the workers and their memory in /proc: run it on Linux")
    if not all(setting.has_peer(name, 'install ".[serve,benchmarks]"') for name in ("fastapi", "requests")):
        return
    data, material = _load_material(setting)
    path, seconds, stop = setting.folder("load") / "library.db", setting.size(_SECONDS, 3), threading.Event()
    with run_server("--db", path, "-j", 2) as server, ThreadPoolExecutor(_CLIENTS) as threads:
        clients = [Client(server.url, number, material) for number in range(_CLIENTS)]
        running = [threads.submit(client.run, stop) for client in clients]
        try:
            samples, killed = _watch(server, seconds)
        finally:
            stop.set()
        for future in running:
            future.result()
        server.process.kill()
        tracebacks = server.log.read_text("utf-8").count("Traceback")
    note = f"{_CLIENTS} clients for {seconds} s, on {data}. Status 0 is a request that got no answer."
    yield Table("The service under load", _tabulate_answers(clients), note)
    counts = _check_writes(path, clients) | {"workers killed": killed, "tracebacks logged": tracebacks}
    yield Table("Writes under load", {"the library": counts})
    yield Table("Memory under load, MB", _tabulate_memory(samples), "The median of each quarter of the run.", 0)


def _load_material(setting: Setting) -> tuple[str, Material]:
    data, references = inputs.load_references(setting)
    if setting.has("articles/pdf"):
        pdfs = [path.read_bytes() for path in sorted((setting.data / "articles/pdf").glob("*.pdf"))]
        return f"{data} and {len(pdfs)} real PDFs", Material(references, pdfs)
    return f"{data} and generated PDFs", Material(references, list(papers.invent_pdfs(3, pages=3, cited=20)))


def _watch(server: Server, seconds: int) -> tuple[list[Sample], int]:
    """Sample the memory four times a second, and kill workers. Return the samples, and how many were killed."""
    samples, start, killed = [], time.monotonic(), 0
    while (share := (time.monotonic() - start) / seconds) < 1 or len(samples) < 4:
        workers = _find_workers(server.process.pid)
        samples.append(Sample(_read_megabytes(server.process.pid), sum(map(_read_megabytes, workers))))
        if workers and killed < sum(share >= due for due in _KILLS):
            with suppress(ProcessLookupError):
                os.kill(workers[0], signal.SIGKILL)
                killed += 1
        time.sleep(0.25)
    return samples, killed


def _find_workers(parent: int) -> list[int]:
    workers = []
    for folder in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):  # It has ended meanwhile.
            is_child = int((folder / "stat").read_text().rpartition(")")[2].split()[1]) == parent
            if is_child and b"spawn_main" in (folder / "cmdline").read_bytes():
                workers.append(int(folder.name))
    return workers


def _read_megabytes(process: int) -> float:
    try:
        return int(Path(f"/proc/{process}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20
    except OSError:
        return 0


def _tabulate_answers(clients: list[Client]) -> dict[str, Cells]:
    statuses, times = defaultdict(Counter), defaultdict(list)
    for name, status, seconds in sorted(answer for client in clients for answer in client.answers):
        statuses[name][f"status {status}"] += 1
        times[name].append(seconds)
    return {name: {"median ms": 1000 * statistics.median(times[name]), **statuses[name]} for name in statuses}


def _check_writes(path: Path, clients: list[Client]) -> Cells:
    written = {doi: note for client in clients for doi, note in client.notes.items()}
    with ecrf.Database(path, create=False) as library:
        stored = {each.record.get("DOI"): each.record.get("note") for each in library}
    return {
        "books acknowledged": len(written),
        "edited": sum(note is not None for note in written.values()),
        "missing or stale": len(written.items() - stored.items()),
    }


def _tabulate_memory(samples: list[Sample]) -> dict[str, Cells]:
    quarters = [samples[len(samples) * index // 4 : len(samples) * (index + 1) // 4] for index in range(4)]
    return {
        name: {str(index): statistics.median(each[column] for each in part) for index, part in enumerate(quarters, 1)}
        for column, name in enumerate(Sample._fields)
    }
