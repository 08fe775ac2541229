"""The database as users meet it: kinds by name, libraries in, records out."""

from __future__ import annotations

import os

from ecrf.database.store import Store


class Database:
    def __init__(self, path: str | os.PathLike[str], *, create: bool = True) -> None:
        self._store = Store(path, create=create)

    def close(self) -> None:
        self._store.close()
