import pytest

import ecrf
from ecrf.api.serving.offloading import offload
from ecrf.api.workers import Workers


def test_a_worker_waits_for_other_writers_as_long_as_its_caller_would(tmp_path):
    workers, path = Workers(1), tmp_path / "library.db"
    with ecrf.Database(path, timeout=0.01) as database, ecrf.Database(path) as other:
        [id] = database.add_many([ecrf.load("citation").extract("Jones A. Sugar. Fen Press, 1999.")])
        with other._store.write_transaction(), pytest.raises(ecrf.StoreBusyError):
            offload(database, workers, remove, id, name="the removal")
        assert offload(database, workers, remove, id, name="the removal").objects == 1
    workers.close()


def remove(database, id, progress):
    return database.remove(id)
