import io
from copy import deepcopy

import pytest

import ecrf
from benchmarks.generated.papers import invent_pdfs
from ecrf.api.serving import intake
from ecrf.api.serving.intake import store_uploads
from tests.api.libraries import small_pieces, write_library


def test_a_paper_without_references_is_still_added():
    [pdf] = invent_pdfs(1, pages=1, cited=0)
    [header] = ecrf.load("header").extract_file(io.BytesIO(pdf))
    with ecrf.Database(":memory:") as database:
        with pytest.warns(ecrf.EcrfWarning, match="only the paper was added"):
            first, again = store_uploads(database, ecrf.load("citation"), [(io.BytesIO(pdf), "a.pdf") for _ in "12"])
        assert [stored.record["title"] for stored in database] == [header.record["title"]]
    assert (first.new, first.errors, again.known) == (1, [], 1)


def test_an_import_that_is_run_again_counts_its_first_attempt(tmp_path, monkeypatch):
    def die(done):
        raise KeyboardInterrupt

    def attempt_twice(database, workers, work, task, progress, name):
        with pytest.raises(KeyboardInterrupt):
            work(database, deepcopy(task), die)
        return work(database, task, progress)

    def upload():
        with ecrf.Database(":memory:") as database, small_pieces(50):
            return store_uploads(database, ecrf.load("citation"), [(io.BytesIO(content), "a.jsonl")])

    content = write_library(tmp_path / "a.jsonl", range(70)).read_bytes()
    [expected] = upload()
    monkeypatch.setattr(intake, "offload", attempt_twice)
    assert upload() == [expected]
    assert (expected.known, expected.joined > 0) == (0, True)
