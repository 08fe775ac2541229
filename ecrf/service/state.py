"""What all requests share: the extractors, the library, the workers and the threads."""

import os
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Self

from fastapi import Request

from ecrf.api.correcting.learning import Learner
from ecrf.api.database import Database
from ecrf.api.extractor import Extractor
from ecrf.api.models import KINDS, load
from ecrf.api.workers import Workers
from ecrf.errors import InputError, NotFoundError, StoreError
from ecrf.limits import MAX_REQUESTS_IN_HAND, MAX_UPLOADS_IN_HAND

_QUICK_CHARACTERS = 1000  # So many take about a millisecond.


class Service:
    """The state of one server. Each of `models` replaces the shipped model of its kind, or adds a user's own kind."""

    def __init__(self, database: Database | None = None, models: Iterable[Extractor] = (), jobs: int = 1) -> None:
        self._database = database
        self._location = os.path.abspath(database.path) if database else ""
        self._file = _identify_file(self._location)
        self._extractors: dict[str, Extractor] = {}
        for model in models:
            if model.kind in self._extractors:
                raise InputError(f"two of the models read the kind {model.kind}: give one of each kind")
            self._extractors[model.kind] = load(model, database=database)
        self.kinds = tuple(dict.fromkeys([*KINDS, *self._extractors]))
        self.workers = Workers(jobs)
        self.learner = Learner(self.workers, database)
        self.threads = ThreadPoolExecutor(MAX_REQUESTS_IN_HAND + MAX_UPLOADS_IN_HAND)  # Admission is the only queue.

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.workers.close()
        self.threads.shutdown()

    @property
    def has_database(self) -> bool:
        return self._database is not None

    @property
    def database(self) -> Database:
        if self._database is None:
            raise NotFoundError("this server has no library: start it with `ecrf serve --db library.db`")
        if _identify_file(self._location) != self._file:  # SQLite would go on writing to the file that is gone.
            raise StoreError("the library's file has been moved, replaced or deleted: start the server again")
        return self._database

    def extractor(self, kind: str) -> Extractor:
        """Return the extractor of a kind, guided by the library if there is one. A shipped model loads on first use."""
        if kind not in self._extractors:
            if kind not in KINDS:  # `load` would take it for a path.
                raise NotFoundError(f"there is no kind {kind!r:.60}: this server has {', '.join(self.kinds)}")
            self._extractors[kind] = load(kind, database=self._database)
        return self._extractors[kind]

    def is_quick_to_read(self, kind: str, characters: int) -> bool:
        """Whether a text of this length may be read on the event loop, where every other request waits for it.

        A library may be locked, another kind's model may have to be loaded, and a user's kind may have slow patterns.
        """
        return characters <= _QUICK_CHARACTERS and kind == "citation" and not self.has_database

    def describe(self, problem: Exception | str) -> str:
        """Return an error's or a warning's message, as `reword` does, and without the path of the library's file."""
        if self._database is None:
            return reword(problem)
        message = reword(problem).removeprefix(f"{self._database.path}: ")
        for path in os.path.realpath(self._location), self._location:  # as workers know it
            message = message.replace(f"{path}: ", "")
        return message


def reword(problem: object) -> str:
    """Return a message with the fields of a request in place of the command's options."""
    return str(problem).replace("--encoding", "`encoding`").replace("--one-per-line", "`one_per_line`")


def _identify_file(path: str) -> int | None:
    """Return the number that the file system knows a file by, or None if there is no such file."""
    try:
        return os.stat(path).st_ino
    except OSError:
        return None


def get_service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service
