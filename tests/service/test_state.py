import shutil
import sys

import pytest

from ecrf.errors import StoreError

SUGAR = {"text": "Jones, A. (1999). Sugar. Fen Press."}


@pytest.mark.skipif(sys.platform == "win32", reason="Windows keeps an open file in its place")
@pytest.mark.parametrize("is_replaced", [False, True])
def test_no_write_is_acknowledged_once_the_librarys_file_is_gone(client, library, tmp_path, is_replaced):
    assert client.post("/v1/library/text", json=SUGAR).status_code == 200
    shutil.move(library.path, tmp_path / "old.db")
    if is_replaced:
        shutil.copy(tmp_path / "old.db", library.path)
    answer = client.patch("/v1/library/objects/1", json={"fields": {"year": "2001"}})
    assert (answer.status_code, "moved, replaced or deleted" in answer.text) == (500, True)


def test_a_workers_error_does_not_show_the_librarys_path(client, library):
    error = StoreError(f"on a worker, {library.path}: no such database")
    assert client.service.describe(error) == "on a worker, no such database"
